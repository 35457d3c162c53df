TEST_BIN := $(BUILD)/testsuite/bin
SANITIZED := $(OBJ)/sanitized
SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

CROSS_TARGETS ?= aarch64-linux-gnu arm-linux-gnueabihf
FUZZ_SEED ?= $(shell date +%s)
FUZZ_ROUNDS ?= 300000

TEST_PROGRAMS := $(addprefix $(TEST_BIN)/,importing match properties)
FUZZERS := $(addprefix $(TEST_BIN)/fuzz-,selection profile)
IMPORTER_SOURCES := $(wildcard cli/base/*.c cli/import/*.c)
PROFILE_READER_SOURCES := $(filter-out cli/main.c cli/commands/% cli/top/%,$(CLI_SOURCES))
RUN_TESTS = BUILD='$(BUILD)' TARGET_CC='$(TARGET_CC)' TEST='$(TEST)' \
	CROSS_TARGETS='$(CROSS_TARGETS)' testsuite/run

.PHONY: check check-cross cross-targets check-torture check-googletest check-limits fuzz test-programs

test-programs: $(TEST_PROGRAMS) $(FUZZERS)

# One after the other and after `all`, as each make would also bring the command up to date.
cross-targets: all
	@for compiler in $(CROSS_TARGETS:%=%-gcc); do \
		[ ! -f "$$($$compiler -print-file-name=plugin 2>/dev/null)/include/gcc-plugin.h" ] || \
		$(MAKE) --no-print-directory --silent TARGET_CC=$$compiler || exit; \
	done

check: $(if $(findstring cross,$(or $(SUITE),cross)),cross-targets)
check: all test-programs ## run the tests; SUITE=selprof.run or TEST='*fork*' picks some
	@$(RUN_TESTS) $(SUITE)

check-cross: cross-targets ## run every case at every level under qemu-user; takes CROSS_TARGETS
	@CROSS_VARIANTS=all $(RUN_TESTS) selprof.cross

check-torture: all ## run all of GCC's own execution tests with every function selected
	@TORTURE_SAMPLE=all $(RUN_TESTS) selprof.torture

check-googletest: all ## run googletest's own tests with every function selected
	@GOOGLETEST=all $(RUN_TESTS) selprof.real/googletest

check-limits: all ## run the tests of limits at full size: a thousand kills, a million threads
	@KILLS=1000 THREADS=1000000 $(RUN_TESTS) selprof.limits

fuzz: all $(FUZZERS) ## fuzz the parsers under sanitizers; takes FUZZ_SEED and FUZZ_ROUNDS
	FUZZ_SEED=$(FUZZ_SEED) FUZZ_ROUNDS=$(FUZZ_ROUNDS) $(RUN_TESTS) selprof.fuzz

$(TEST_PROGRAMS): $(TEST_BIN)/%: $(SANITIZED)/testsuite/programs/%.o
$(FUZZERS): $(TEST_BIN)/fuzz-%: $(SANITIZED)/testsuite/fuzz/%.o $(SANITIZED)/testsuite/fuzz/driver.o

$(TEST_BIN)/fuzz-profile: $(patsubst %.c,$(SANITIZED)/%.o,$(PROFILE_READER_SOURCES))
$(TEST_BIN)/importing: $(patsubst %.c,$(SANITIZED)/%.o,$(IMPORTER_SOURCES))

$(TEST_PROGRAMS) $(FUZZERS): $(SELECTION_SOURCES:%.c=$(SANITIZED)/%.o)
	$(call step,LINK)
	$(CC) $(SANITIZER_FLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBRARIES)

$(SANITIZED)/%.o: %.c
	$(call step,CC,$< (sanitized))
	$(CC) $(COMMON_FLAGS) $(CLI_FLAGS) $(CPPFLAGS) $(SANITIZER_FLAGS) -c -o $@ $<
