set -e
$CC $CFLAGS -fPIC -shared library.c -o library.so
for copy in $(seq 0 39); do cp library.so library-$copy.so; done
$CC -O2 main.c -o prog -pthread -ldl
