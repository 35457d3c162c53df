BENCHMARKS ?= calls options inside metrics values programs suggestions optimiser standby compiling truth overhead fixed servers formats verdicts ranks machines firmware

.PHONY: bench
bench: all ## measure against the peers, on an idle machine; BENCHMARKS=calls picks some
	@for name in $(BENCHMARKS); do \
		BUILD=$(abspath $(BUILD)) TARGET_CC=$(TARGET_CC) bench/$$name.sh || exit; \
	done
