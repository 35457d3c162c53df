.PHONY: demo

demo: all ## profile an example and print its report
	@rm -rf $(BUILD)/demo
	@cp -R examples/dot-product $(BUILD)/demo
	@printf '\nProfiling examples/dot-product with the selection dot.sel:\n\n'
	@$(MAKE) $(if $(filter 1,$(V)),,--silent) --always-make -C $(BUILD)/demo CC='$(TARGET_CC)' \
		SELPROF=../bin/selprof
