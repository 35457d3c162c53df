CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14

files_named = $(sort $(shell find $(filter-out build/ $(BUILD)/,$(wildcard */)) $1))
CODE = $(call files_named,-name '*.[ch]' -o -name '*.cc')
SCRIPTS = .ci/run $(wildcard bench/*.sh) packaging/completion.bash \
	$(call files_named,-type f -perm -u+x ! -path 'bench/*' -exec grep -qIE '^.!/bin/(ba)?sh' {} ';' -print)

# Clang has no nested functions, and the C89 case is about untidy macros.
TIDY_EXCEPTIONS := $(patsubst %,testsuite/selprof.run/cases/%/main.c,\
	nested-functions c89-declaration-macros)
TIDY_TARGETS = $(addprefix tidy/,$(filter-out %.h $(TIDY_EXCEPTIONS),$(CODE)))

# clang-tidy reads each file with its folder's flags. `make tidy/FILE` checks one.
tidy/%: TIDY_FLAGS = -I. -DSELPROF_VERSION='"$(VERSION)"' $(FOLDER_FLAGS)
tidy/cli/% tidy/testsuite/fuzz/%: FOLDER_FLAGS = $(patsubst -I%,-isystem %,$(CLI_FLAGS))
tidy/testsuite/programs/importing.c: FOLDER_FLAGS = $(patsubst -I%,-isystem %,$(CLI_FLAGS))
tidy/testsuite/fuzz/archive.c: FOLDER_FLAGS = $(patsubst -I%,-isystem %,$(CLI_FLAGS)) \
	-Iruntime/hosted -Iruntime/linux -Iruntime/linux/machines/portable
RUNTIME_MOCKS := tidy/testsuite/selprof.metrics/events.c tidy/testsuite/selprof.sampler/suspend.c
tidy/runtime/% $(RUNTIME_MOCKS): FOLDER_FLAGS = \
	-D_GNU_SOURCE -Iruntime/hosted -Iruntime/linux -Iruntime/linux/machines/$(TIDY_MACHINE) \
	-DSELPROF_SHARED --target=$(TIDY_SYSTEM)
tidy/%: TIDY_MACHINE = $(MACHINE)
tidy/%: TIDY_SYSTEM = $(if $(filter portable,$(TIDY_MACHINE)),arm-linux-gnueabihf,$(TIDY_MACHINE)-linux-gnu)
tidy/plugin/%: FOLDER_FLAGS = $(PLUGIN_CXXFLAGS)

# The files for one processor are read as for that processor, whichever this machine has.
tidy/runtime/linux/machines/x86_64/% $(RUNTIME_MOCKS): TIDY_MACHINE = x86_64
tidy/runtime/linux/machines/aarch64/%: TIDY_MACHINE = aarch64
tidy/runtime/linux/machines/portable/%: TIDY_MACHINE = portable
tidy/testsuite/selprof.cross/aarch64/%: FOLDER_FLAGS = --target=aarch64-linux-gnu
tidy/plugin/emit/linux/machines/x86_64.cc: override TARGET_CC = x86_64-linux-gnu-gcc
tidy/plugin/emit/linux/machines/aarch64.cc: override TARGET_CC = aarch64-linux-gnu-gcc

FIRMWARE_CODE := runtime/baremetal/% configs/qemu-cortex-m/% examples/firmware/% \
	testsuite/selprof.firmware/% testsuite/selprof.released/programs/firmware.c \
	bench/programs/firmware.c
$(addprefix tidy/,$(FIRMWARE_CODE)): FOLDER_FLAGS = --target=thumbv7m-none-eabi -ffreestanding \
	-isystem /usr/include/newlib -Iabi -Iruntime/baremetal -Iconfigs/qemu-cortex-m \
	-Wno-unknown-attributes -DCLOCK=SELPROF_SYSTICK -DBYTES=1024 -DHOOK=1 -DLEAVES=1 -DNESTED=1
tidy/plugin/emit/baremetal/%: override TARGET_CC = arm-none-eabi-gcc

tidy/examples/mpi/% tidy/testsuite/selprof.mpi/%: FOLDER_FLAGS = \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags ompi-c))
tidy/testsuite/selprof.options/% tidy/testsuite/selprof.cli/ordered.c: FOLDER_FLAGS = -Iabi
tidy/examples/camera/%: FOLDER_FLAGS = -isystem /usr/include/stb
tidy/testsuite/%.cc: FOLDER_FLAGS = -std=c++20
tidy/bench/%: FOLDER_FLAGS = -Wno-unknown-attributes -isystem /usr/include/eigen3

# The analyser does not know that g_autofree frees a variable's memory.
tidy/cli/%: FOLDER_CHECKS = --checks=-clang-analyzer-unix.Malloc

CROSS_COMPILERS = $(CROSS_TARGETS:%=%-gcc) arm-none-eabi-gcc

# Objects that were built without -Werror prove nothing, so lint then builds in a folder of its own.
STRICT_BUILD = --silent WERROR=-Werror $(if $(WERROR),,BUILD=$(BUILD)/lint)

.PHONY: format lint

format: ## format all C and C++ code
	@$(CLANG_FORMAT) -i $(CODE)

lint: ## check formatting, includes and scripts, run clang-tidy, and build with warnings as errors
	@$(CLANG_FORMAT) --dry-run --Werror $(CODE)
	@tools/check-includes tools/layers.txt
	shellcheck --external-sources $(SCRIPTS)
	@$(MAKE) --silent --keep-going $(TIDY_TARGETS)
	@$(MAKE) $(STRICT_BUILD) all test-programs
	@$(foreach compiler,$(CROSS_COMPILERS),$(MAKE) $(STRICT_BUILD) TARGET_CC=$(compiler) all &&) true

tidy/%: %
	$(if $(announce),@echo "  TIDY   $<")
	$(CLANG_TIDY) --quiet $(FOLDER_CHECKS) $< -- $(TIDY_FLAGS) -fno-caret-diagnostics
