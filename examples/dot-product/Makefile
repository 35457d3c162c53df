SELPROF ?= ../../build/bin/selprof
CFLAGS ?= -O2

.PHONY: report
report: dot
	./dot
	$(SELPROF) report
	$(SELPROF) report --format tree

dot: dot.c dot.sel
	$(CC) $(CFLAGS) $$($(SELPROF) flags --cc $(CC) dot.sel) -o $@ dot.c
