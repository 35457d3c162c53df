set -e
$CC $CFLAGS -c walk.c -DHOST=host_bare -DVISIT=visit_bare -DINNER=visit_bare_inner -o bare.o
$CC $CFLAGS -c walk.c -DHOST=host_clean -DVISIT=visit_clean -DINNER=visit_clean_inner -fexceptions -o clean.o
$CXX -O2 -c catcher.cc
$CXX $CFLAGS main.cc bare.o clean.o catcher.o -o prog
