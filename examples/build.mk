.PHONY: demo

demo: all ## profile an example and print its report
	@rm -rf $(BUILD)/demo
	@cp -R examples/dot-product $(BUILD)/demo
	@$(MAKE) --no-print-directory --always-make -C $(BUILD)/demo CC='$(TARGET_CC)' \
		SELPROF=../bin/selprof
