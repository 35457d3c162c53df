SELPROF ?= ../../build/bin/selprof
MPICC ?= mpicc
MPIRUN ?= mpirun --oversubscribe -n 4
CFLAGS ?= -O2

.PHONY: report
report: primes
	$(MPIRUN) ./primes
	$(SELPROF) report --by process

primes: primes.c primes.sel
	probes=$$($(SELPROF) flags --cc $(MPICC) primes.sel) && \
		$(MPICC) $(CFLAGS) $$probes -o $@ primes.c
