# Completion for selprof. Its commands, options and their values are all read from --help.

# Prints the values that an option's line of help lists, as "=a|b" or as "a (default), b or c".
_selprof_choices() {
    local value=$1 description=${2// (default)/}
    if [[ $value == *'|'* ]]; then
        echo "${value//|/ }"
    elif [[ $description =~ ^[a-z0-9-]+(, [a-z0-9-]+)*\ or\ [a-z0-9-]+$ ]]; then
        description=${description/ or / }
        echo "${description//,/}"
    fi
}

_selprof_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_selprof_value() {
    case $1 in
    FILE) _filedir ;;
    DIR) _filedir -d ;;
    COMPILER)
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -c -- "$cur" |
            grep -E -e '(^|[-/])(gcc|g\+\+|gfortran)(-[0-9.]+)?$' -e /)
        ;;
    *) _selprof_offer "$(_selprof_choices "$@")" ;;
    esac
}

_selprof() {
    # shellcheck disable=SC2034 # _init_completion sets them all.
    local cur prev words cword split
    _init_completion -s || return
    local selprof=${words[0]/#\~\//$HOME/}

    if ((cword == 1)) || [[ ${words[1]} == help ]]; then
        if [[ $cur == -* ]]; then
            _selprof_offer '--help --version'
        else
            _selprof_offer "$("$selprof" --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p')"
        fi
        return
    fi

    local help line name
    local -A values=() descriptions=()
    local options=() option_line='^  ((-.), )?(--[a-z-]+)(=([^ ]+))? +(.*)'
    help=$("$selprof" help "${words[1]}" 2>/dev/null) || return
    while IFS= read -r line; do
        [[ $line =~ $option_line ]] || continue
        options+=("${BASH_REMATCH[3]}")
        for name in ${BASH_REMATCH[2]} "${BASH_REMATCH[3]}"; do
            values[$name]=${BASH_REMATCH[5]}
            descriptions[$name]=${BASH_REMATCH[6]}
        done
    done <<<"$help"

    # From the first operand on, such a line is another command's. In COMP_WORDS, "=" is a word.
    if [[ $help == *'] COMMAND...'* ]]; then
        local index
        for ((index = 2; index <= COMP_CWORD; index++)); do
            name=${COMP_WORDS[index]}
            if [[ $name != -* ]]; then
                _command_offset "$index"
                return
            fi
            [[ ${COMP_WORDS[index + 1]:-} == = ]] && ((index++))
            [[ ${values[$name]:-} ]] && ((index++))
        done
    fi

    if [[ $prev == -* && ${values[$prev]:-} ]]; then
        _selprof_value "${values[$prev]}" "${descriptions[$prev]}"
    elif [[ $cur == -* ]]; then
        _selprof_offer "${options[*]}"
    else
        _filedir
    fi
}

complete -F _selprof selprof
