SELPROF ?= ../../build/bin/selprof
CFLAGS ?= -O2

# The library's objects and the final link take the same flags.
PROBED_CC = probes=$$($(SELPROF) flags --cc '$(CC)' library.sel) && $(CC) $$probes

.PHONY: report
report: workers
	./workers
	$(SELPROF) report --by thread

workers: main.o libchecksum.a
	$(PROBED_CC) $(CFLAGS) -pthread -o $@ $^

libchecksum.a: checksum.o
	$(AR) rcs $@ $^

%.o: %.c checksum.h library.sel
	$(PROBED_CC) $(CFLAGS) -c $<
