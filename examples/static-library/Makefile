SELPROF ?= ../../build/bin/selprof
CFLAGS ?= -O2

# The library's objects and the final link take the same flags.
PROBES = $$($(SELPROF) flags --cc $(CC) library.sel)

.PHONY: report
report: workers
	./workers
	$(SELPROF) report --by thread

workers: main.o libchecksum.a
	$(CC) $(CFLAGS) $(PROBES) -pthread -o $@ $^

libchecksum.a: checksum.o
	$(AR) rcs $@ $^

%.o: %.c checksum.h library.sel
	$(CC) $(CFLAGS) $(PROBES) -c $<
