# Each folder's build.mk adds its own targets. A "## " comment after a target is its help line.
VERSION := 0.1.0
BUILD := build

# Make takes an absolute and a relative path for two files, and would build some things twice.
override BUILD := $(patsubst $(CURDIR)/%,%,$(BUILD))
OBJ := $(BUILD)/obj

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra $(WERROR)
COMMON_FLAGS = -I. -MMD -MP $(WARNINGS) -DSELPROF_VERSION='"$(VERSION)"'

# The compiler whose programs are to be profiled. Each has a folder of its own under lib/.
TARGET_CC ?= gcc

# A recipe starts with $(call step,WORD). That makes the target's folder, and prints WORD and the
# target (or a second argument) unless make has -s. With V=1 the commands are printed instead.
ifneq ($(V),1)
announce := $(if $(findstring s,$(firstword x$(MAKEFLAGS))),,yes)
.SILENT:
endif
step = @$(if $(announce),printf '  %-6s %s\n' $1 '$(or $2,$(@:$(BUILD)/%=%))';) mkdir -p $(@D)

MAKEFLAGS += --no-builtin-rules --no-print-directory

# With `setup` among the goals, this file installs packages and then starts make again for the
# other goals. It is optional, as `selprof setup` builds from an archive that has no tools/.
-include tools/packages.mk
ifeq ($(filter setup,$(MAKECMDGOALS)),)

TARGET_NAME := $(shell $(TARGET_CC) -dumpmachine)-$(shell $(TARGET_CC) -dumpfullversion)
TARGET_LIB := $(BUILD)/lib/selprof/$(TARGET_NAME)
TARGET_OBJ := $(OBJ)/$(TARGET_NAME)

.DELETE_ON_ERROR:
.PHONY: all clean help

all: ## build the command, the plugin and the runtime into build/

include $(wildcard */build.mk)

clean: ## remove build/
	rm -rf $(BUILD)

help: ## list these targets; V=1 makes any of them print its commands
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile */*.mk | sort | expand -t 16

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
endif
