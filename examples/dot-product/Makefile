SELPROF ?= ../../build/bin/selprof
CFLAGS ?= -O2

.PHONY: report
report: dot
	./dot
	$(SELPROF) report
	$(SELPROF) report --format tree

dot: dot.c dot.sel
	probes=$$($(SELPROF) flags --cc '$(CC)' dot.sel) && $(CC) $(CFLAGS) $$probes -o $@ dot.c
