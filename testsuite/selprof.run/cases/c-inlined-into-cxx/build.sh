set -e
$CC $CFLAGS -fchecking=2 -c relay.c
$CXX $CFLAGS -fchecking=2 main.cc relay.o -o prog
