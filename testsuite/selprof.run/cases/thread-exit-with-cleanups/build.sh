set -e
$CC -O2 -c guard.c
$CC $CFLAGS main.c guard.o -o prog -pthread
