$CC $CFLAGS -funwind-tables -fno-lto -c dive.c
$CXX $CFLAGS main.cc dive.o -o prog
