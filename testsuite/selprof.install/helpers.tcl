# Installed copies of selprof, and the ordinary user who tries them.

# How well a copy is optimised does not bear on installing it, and these flags halve its build.
set QUICKLY {CFLAGS=-O0 CXXFLAGS=-O0}

proc make_in {folder args} {
    run_long make -C $folder -j[exec nproc] {*}$args
}

# Make in the checkout under test, whose build is up to date.
proc make_here {args} {
    make_in $::ROOT BUILD=$::BUILD TARGET_CC=$::CC {*}$args
}

proc library_name {compiler} {
    return [exec $compiler -dumpmachine]-[exec $compiler -dumpfullversion]
}

proc files_under {folder} {
    lsort [lines_of [run_ok find $folder ! -type d -printf {%P\n}]]
}

# Runs the body in a folder that any user can reach, as the test's own may lie in root's home.
# It has a folder `home`, which belongs to the user of `as_user`.
proc in_public_folder {body} {
    set outside [pwd]
    set folder [file normalize [exec mktemp -d]]
    try {
        cd $folder
        file attributes . -permissions 0755
        file mkdir home
        if {[exec id -u] == 0} {
            run_ok chown 65534:65534 home
        }
        uplevel 1 $body
    } finally {
        cd $outside
        exec mv $folder public
    }
}

# The command that runs a shell line in ./home, with no privileges and with ./bin on the PATH.
proc as_user {line} {
    set drop [expr {[exec id -u] == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : ""}]
    list {*}$drop env -i -C home HOME=[pwd]/home PATH=[pwd]/bin:$::env(PATH) sh -ec $line
}

proc link_command {prefix} {
    file mkdir bin
    file link -symbolic bin/selprof [file normalize $prefix/bin/selprof]
}

# The user builds and runs examples/cmake, and reads the profile with the installed command.
proc assert_profiles_cmake_project {prefix compiler} {
    require_program cmake
    file delete -force project home/build home/profile
    file copy $::ROOT/examples/cmake project
    run_ok chmod -R a+rX project
    run_long {*}[as_user "cmake -S ../project -B build -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_COMPILER=$compiler '-DCMAKE_PREFIX_PATH=[pwd]/$prefix'; cmake --build build"]
    assert_match "*10,000*is_prime*" \
        [run_ok {*}[as_user "selprof run -o profile build/primes; selprof report profile"]]
    assert_match "*[pwd]/*/libselprof.so*" [run_ok ldd home/build/libdigits.so]
    assert_profile home/profile {
        edge - main 1
        edge main is_prime 10000
        edge main digit_sum 1229
    }
}
