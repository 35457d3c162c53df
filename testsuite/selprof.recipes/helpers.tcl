# Each recipe, applied to the sources of examples/cmake in ./project, with selprof in ./prefix.

# The first indented block under this heading of docs/recipes.md.
proc documented {heading} {
    set page [read_file $::ROOT/docs/recipes.md]
    if {![regexp "\n## $heading\n(?:\[^ #\n\]\[^\n\]*\n|\n)*((?:    \[^\n\]*\n)+)" $page - block]} {
        error "docs/recipes.md has no recipe under '## $heading'"
    }
    regsub -all -line {^    } $block {}
}

# Copies selprof to a new place, which `as_user` then puts on the search paths.
proc relocate_selprof {{folder prefix}} {
    set ::PREFIX [pwd]/$folder
    file mkdir $::PREFIX/lib/selprof
    file copy $::BUILD/bin $::BUILD/include $::BUILD/share $::PREFIX
    file copy $::BUILD/lib/cmake $::BUILD/lib/pkgconfig $::PREFIX/lib
    file copy $::TARGET_LIB $::PREFIX/lib/selprof
}

# Prefixes a command, which may start with more variables, with a user's environment. DejaGnu's own
# turns ccache off.
proc as_user {args} {
    list env -u CCACHE_DISABLE CCACHE_DIR=[pwd]/ccache CCACHE_CONFIGPATH=/dev/null \
        PATH=$::PREFIX/bin:$::env(PATH) PKG_CONFIG_PATH=$::PREFIX/lib/pkgconfig \
        XDG_CACHE_HOME=[pwd]/cache XDG_DATA_HOME=[pwd]/data CC=$::CC CXX=$::CXX FC=$::FC {*}$args
}

proc run_as_user {args} {
    run_ok {*}[as_user {*}$args]
}

proc assert_run {program checks} {
    file delete -force profile
    run_ok env SELPROF_OUT=profile $program
    assert_profile profile $checks
}

# Replaces the plugin with one that differs in a letter of its help, as a package manager would.
proc upgrade_plugin {} {
    set plugin $::PREFIX/lib/selprof/[file tail $::TARGET_LIB]/selprof.so
    set old [read_file $plugin binary]
    set new [string map {"probes the f" "Probes the f" "Probes the f" "probes the f"} $old]
    assert {$new ne $old}
    file delete $plugin
    write_file $plugin $new binary
    return $plugin
}

proc copy_example {} {
    file copy $::ROOT/examples/cmake project
}

# Each of the following configures for a compiler command, and returns the folder to build in and
# the tool to build with.

proc configure_cmake {generator builder compiler} {
    require_program cmake
    require_program $builder
    assert_match "*[documented CMake]*" [read_file project/CMakeLists.txt]
    run_as_user cmake -G $generator -S project -B out -DCMAKE_C_COMPILER=[lindex $compiler end] \
        -DCMAKE_C_COMPILER_LAUNCHER=[lrange $compiler 0 end-1]
    list out $builder
}

proc configure_make {compiler} {
    write_file project/Makefile "CC = $compiler
CFLAGS = -MD -fPIC
OBJECTS = main.o divisors.o digits.o
primes: main.o libdivisors.a libdigits.so ; \$(CC) \$^ -Wl,-rpath,'\$\$ORIGIN' -o \$@
libdivisors.a: divisors.o ; ar rc \$@ \$^
libdigits.so: digits.o ; \$(CC) -shared \$^ -o \$@
[documented Make]"
    list project make
}

proc configure_meson {compiler} {
    require_program meson
    write_file project/meson.build "project('primes', 'c')
[documented Meson]
executable('primes', 'main.c', link_with: \[static_library('divisors', 'divisors.c'),
                                           shared_library('digits', 'digits.c')\])"
    run_as_user CC=$compiler meson setup out project
    list out ninja
}

proc run_autotools {compiler checks makefile} {
    foreach program {autoreconf automake libtoolize} {
        require_program $program
    }
    write_file project/configure.ac "AC_INIT(primes, 1)
AM_INIT_AUTOMAKE(foreign)
AC_PROG_CC
$checks
LT_INIT(disable-static)
AC_OUTPUT(Makefile)\n"
    write_file project/Makefile.am $makefile\n
    run_ok autoreconf --install project
    set recipe [string map [list " gcc\"" " $compiler\"" " g++\"" " $::CXX\""] \
        [documented Autotools]]
    run_as_user sh -c "cd project && $recipe"
    list project make
}

proc configure_autotools {compiler} {
    run_autotools $compiler "" "bin_PROGRAMS = primes
primes_SOURCES = main.c
primes_LDADD = libdivisors.a libdigits.la
primes_LDFLAGS = -no-install
noinst_LIBRARIES = libdivisors.a
libdivisors_a_SOURCES = divisors.c
lib_LTLIBRARIES = libdigits.la
libdigits_la_SOURCES = digits.c"
}
