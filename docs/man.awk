# Reshapes a page of the manual for `lowdown -tman`. The title becomes the NAME section, examples
# are indented, and a table of two columns becomes a list of definitions, which fits a terminal.
/^```/ { fenced = !fenced; print; next }
fenced || (/^    / && section != "Synopsis") { print "    " $0; next }
/^# / { print "## NAME\n\n" substr($0, 3); next }
/^## / { section = $2; print toupper($0); next }
/^\|/ {
    if (++row > 2) {
        split(substr($0, 3, length($0) - 4), cells, / \| /)
        print cells[1] "\n: " cells[2] "\n"
    }
    next
}
{ row = 0; print }
