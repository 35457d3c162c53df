set -e
$CC $CFLAGS -fPIC -shared library.c -o library.so
$CC -O2 main.c -o prog -ldl
