# The groups of tools/packages that the goals need. A goal that is not named here needs none.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
groups_for = $(if $(filter $1,$(or $(GOALS),all)),$2)
PACKAGE_GROUPS := $(call groups_for,all demo check% check fuzz lint bench,build) \
	$(call groups_for,check% check fuzz,check) $(call groups_for,lint format,lint)
OPTIONAL_GROUPS := $(call groups_for,check% check,check-all) $(call groups_for,bench,bench)
PACKAGES = TARGET_CC='$(TARGET_CC)' tools/packages

ifeq ($(filter setup,$(MAKECMDGOALS)),)
MISSING_PACKAGES := $(if $(strip $(PACKAGE_GROUPS)),$(shell $(PACKAGES) missing $(PACKAGE_GROUPS)))
ifneq ($(MISSING_PACKAGES),)
$(error missing packages: $(MISSING_PACKAGES). `make setup $(or $(GOALS),all)` installs them)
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
