set -e
$CC -O2 -c launch.c
$CC $CFLAGS main.c launch.o -o prog
