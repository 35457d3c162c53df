# What other build systems load. Each file finds the rest of selprof from its own place.
CMAKE_PACKAGE := $(BUILD)/lib/cmake/selprof

$(CMAKE_PACKAGE)/selprof-config.cmake: recipes/selprof-config.cmake
	install -D -m 644 $< $@

$(CMAKE_PACKAGE)/selprof-config-version.cmake: recipes/selprof-config-version.cmake.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

all: $(CMAKE_PACKAGE)/selprof-config.cmake $(CMAKE_PACKAGE)/selprof-config-version.cmake
