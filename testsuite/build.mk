TEST_BIN := $(BUILD)/testsuite/bin
RUN_TESTS = BUILD='$(BUILD)' TARGET_CC='$(TARGET_CC)' TEST='$(TEST)' testsuite/run

.PHONY: check

check: all ## run the tests; SUITE=part-of-a-path and TEST='glob on names' pick some
	@$(RUN_TESTS) $(SUITE)
