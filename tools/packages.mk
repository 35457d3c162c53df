# The groups of tools/packages that the goals need. A goal that is not named here needs none.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
groups_for = $(if $(filter $1,$(or $(GOALS),all)),$2)
BUILDING_GOALS := all demo check% check fuzz lint bench install deb
NEEDED_GROUPS := $(strip $(call groups_for,$(BUILDING_GOALS),build) \
	$(call groups_for,check% check fuzz,check) $(call groups_for,lint format,lint) \
	$(call groups_for,deb,deb))

# `make setup` installs these too, but a goal can run without them.
OPTIONAL_GROUPS := $(call groups_for,$(BUILDING_GOALS),man) $(call groups_for,bench,bench) \
	$(call groups_for,check-% fuzz,check-all)

PACKAGES = TARGET_CC='$(TARGET_CC)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' tools/packages
SETUP_COMMAND = make setup $(or $(GOALS),all)$(if $(filter-out gcc,$(TARGET_CC)), \
	TARGET_CC='$(TARGET_CC)')

# This comes first, since the plugin headers of such a compiler would be of no use.
ifneq ($(NEEDED_GROUPS),)
TARGET_VERSION := $(shell $(TARGET_CC) -dumpfullversion 2>/dev/null || true)
ifneq ($(filter 7.% 8.% 9.% 10.%,$(TARGET_VERSION)),)
$(error selprof needs GCC 11 or later, and `$(TARGET_CC)` is $(TARGET_VERSION). Name another with \
	TARGET_CC=, or on RHEL 8 run `source /opt/rh/gcc-toolset-N/enable`)
endif
endif

ifeq ($(filter setup,$(MAKECMDGOALS)),)
# Without gcc itself, it is one of the missing packages.
ifneq ($(and $(NEEDED_GROUPS),$(filter-out gcc,$(TARGET_CC))),)
ifeq ($(findstring COLLECT_GCC=,$(shell $(TARGET_CC) -v 2>&1 || true)),)
$(error TARGET_CC must be a GCC, and `$(TARGET_CC)` is another compiler or is not installed. \
	`$(SETUP_COMMAND)` installs a cross compiler that Debian has)
endif
endif
MISSING := $(if $(NEEDED_GROUPS),$(shell $(PACKAGES) missing $(NEEDED_GROUPS)))
ifneq ($(MISSING),)
$(error missing: $(MISSING). On Debian or Ubuntu, `$(SETUP_COMMAND)` installs what is missing)
endif
else
# Only a make that starts after the installation can ask the compiler about itself. Each goal gets
# its own, in the order given, and on every core unless -j says otherwise.
.PHONY: setup $(GOALS)
setup: ## install the missing packages for the goals after it; alone, for the build and `check`
	@$(PACKAGES) install $(if $(GOALS),$(NEEDED_GROUPS) $(OPTIONAL_GROUPS),build man check)
	@$(foreach goal,$(GOALS),$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(goal) &&) true
$(GOALS): setup
	@:
endif
