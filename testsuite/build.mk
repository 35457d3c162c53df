TEST_BIN := $(BUILD)/testsuite/bin
SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

CROSS_TARGETS ?= aarch64-linux-gnu arm-linux-gnueabihf
FUZZ_CC ?= clang-14
FUZZ_SEED := $(or $(FUZZ_SEED),$(shell date +%s))
FUZZ_SECONDS ?= 300

RUN_TESTS = BUILD='$(BUILD)' TARGET_CC='$(TARGET_CC)' TEST='$(TEST)' \
	CROSS_TARGETS='$(CROSS_TARGETS)' testsuite/run

.PHONY: check check-all check-cross check-torture check-googletest check-limits fuzz
.PHONY: test-programs fuzzers

# A test that is asked for by name runs even if it is one of check-all's.
check: all test-programs ## run the native tests; SUITE=selprof.run or TEST='*fork*' picks any
	@NATIVE=$(if $(SUITE)$(TEST),,yes) $(RUN_TESTS) $(SUITE)

check-all: all test-programs ## also run those of other machines, compilers, tools and installing
	@$(RUN_TESTS) $(SUITE)

check-cross: all ## run every case at every level under qemu-user; takes CROSS_TARGETS
	@CROSS_VARIANTS=all $(RUN_TESTS) selprof.cross

check-torture: all ## run all of GCC's own execution tests with every function selected
	@TORTURE_SAMPLE=all $(RUN_TESTS) selprof.torture

check-googletest: all ## run googletest's own tests with every function selected
	@GOOGLETEST=all $(RUN_TESTS) selprof.real/googletest

check-limits: all ## run the tests of limits at full size: a thousand kills, a million threads
	@KILLS=1000 SWITCHES=10000 THREADS=1000000 LIVE_THREADS=10000 ARCHIVED_CASES=all \
		$(RUN_TESTS) selprof.limits

fuzz: all fuzzers ## fuzz the parsers with libFuzzer; takes FUZZ_SEED and FUZZ_SECONDS
	@echo "Fuzzing with FUZZ_SEED=$(FUZZ_SEED)"
	@FUZZ_SEED=$(FUZZ_SEED) FUZZ_SECONDS=$(FUZZ_SECONDS) $(RUN_TESTS) selprof.fuzz

# The programs that drive the matcher and the importer directly, under the sanitizers.
TEST_PROGRAMS := $(addprefix $(TEST_BIN)/,importing match properties)
sanitized = $(patsubst %.c,$(OBJ)/sanitized/%.o,$1)

test-programs: $(TEST_PROGRAMS)

$(TEST_BIN)/importing: $(call sanitized,$(wildcard cli/base/*.c cli/import/*.c))

$(TEST_PROGRAMS): $(TEST_BIN)/%: $(call sanitized,testsuite/programs/%.c $(SELECTION_SOURCES))
	$(call step,LINK)
	$(CC) $(SANITIZER_FLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBRARIES)

$(OBJ)/sanitized/%.o: %.c
	$(call step,CC,$< (sanitized))
	$(CC) $(COMMON_FLAGS) $(CLI_FLAGS) $(CPPFLAGS) $(SANITIZER_FLAGS) -c -o $@ $<

# libFuzzer comes with Clang. The code is held to GCC's warnings, so Clang's are off.
FUZZERS := $(addprefix $(TEST_BIN)/fuzz-,selection profile archive)
fuzzed = $(patsubst %.c,$(OBJ)/fuzzed/%.o,$1)

fuzzers: $(FUZZERS)

$(TEST_BIN)/fuzz-profile: $(call fuzzed,$(filter-out cli/main.c cli/commands/% cli/top/%,$(CLI_SOURCES)))

FUZZED_RUNTIME := $(call fuzzed,$(wildcard runtime/archive/*.c) runtime/hosted/memory.c)
$(TEST_BIN)/fuzz-archive: $(FUZZED_RUNTIME) \
	$(call fuzzed,testsuite/fuzz/readable.c $(wildcard cli/base/*.c cli/read/*.c))
$(FUZZED_RUNTIME) $(call fuzzed,testsuite/fuzz/archive.c): CPPFLAGS += \
	-Iruntime/hosted -Iruntime/linux -Iruntime/linux/machines/portable

$(FUZZERS): $(TEST_BIN)/fuzz-%: \
		$(call fuzzed,testsuite/fuzz/%.c testsuite/fuzz/entry.c $(SELECTION_SOURCES))
	$(call step,LINK)
	$(FUZZ_CC) $(SANITIZER_FLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(CLI_LIBRARIES)

$(OBJ)/fuzzed/%.o: %.c
	$(call step,CLANG,$<)
	$(FUZZ_CC) $(COMMON_FLAGS) -w $(CLI_FLAGS) $(CPPFLAGS) $(SANITIZER_FLAGS) \
		-fsanitize=fuzzer-no-link -c -o $@ $<
