# The groups of tools/packages that the goals need. A goal that is not named here needs none.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
groups_for = $(if $(filter $1,$(or $(GOALS),all)),$2)
PACKAGE_GROUPS := $(call groups_for,all demo check% check fuzz lint bench install deb,build) \
	$(call groups_for,check% check fuzz,check) $(call groups_for,lint format,lint) \
	$(call groups_for,deb,deb)
OPTIONAL_GROUPS := $(call groups_for,check% check,check-all) $(call groups_for,bench,bench)
PACKAGES = TARGET_CC='$(TARGET_CC)' tools/packages
SETUP_COMMAND = make setup $(or $(GOALS),all)$(if $(filter-out gcc,$(TARGET_CC)), \
	TARGET_CC='$(TARGET_CC)')

ifeq ($(filter setup,$(MAKECMDGOALS)),)
# Without gcc itself, it is one of the missing packages.
ifneq ($(and $(strip $(PACKAGE_GROUPS)),$(filter-out gcc,$(TARGET_CC))),)
ifeq ($(findstring COLLECT_GCC=,$(shell $(TARGET_CC) -v 2>&1 || true)),)
$(error TARGET_CC must be a GCC, and `$(TARGET_CC)` is another compiler or is not installed. \
	`$(SETUP_COMMAND)` installs a cross compiler that Debian has)
endif
endif
MISSING_PACKAGES := $(if $(strip $(PACKAGE_GROUPS)),$(shell $(PACKAGES) missing $(PACKAGE_GROUPS)))
ifneq ($(MISSING_PACKAGES),)
$(error missing packages: $(MISSING_PACKAGES). `$(SETUP_COMMAND)` installs them)
endif
else
# Only a make that starts after the installation can ask the compiler about itself.
.PHONY: setup $(GOALS)
setup: ## install the missing packages for the goals after it; alone, for the build and the tests
	@$(PACKAGES) install $(if $(GOALS),$(PACKAGE_GROUPS) $(OPTIONAL_GROUPS),build check check-all)
	@$(if $(GOALS),$(MAKE) --no-print-directory $(GOALS))
$(GOALS): setup
	@:
endif
