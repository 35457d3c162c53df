# What other build systems use. Each file finds the rest of selprof relative to its own path.
CMAKE_PACKAGE := $(BUILD)/lib/cmake/selprof

$(BUILD)/bin/selprof-cc: recipes/selprof-cc
	$(call step,COPY)
	install $< $@

$(CMAKE_PACKAGE)/selprof-config.cmake: recipes/selprof-config.cmake
	$(call step,COPY)
	install -m 644 $< $@

$(CMAKE_PACKAGE)/selprof-config-version.cmake: recipes/selprof-config-version.cmake.in Makefile
	$(call step,SED)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

# Like `selprof flags`, it defaults to gcc. A new plugin for gcc may mean a new version of it.
$(BUILD)/lib/pkgconfig/selprof.pc: recipes/selprof.pc.in Makefile \
		$(if $(filter gcc,$(TARGET_CC)),$(TARGET_LIB)/selprof.so)
	$(call step,SED)
	sed "s/@VERSION@/$(VERSION)/; s/@COMPILER@/$$(gcc -dumpmachine)-$$(gcc -dumpfullversion)/" \
		$< >$@

all: $(BUILD)/bin/selprof-cc $(BUILD)/lib/pkgconfig/selprof.pc \
	$(CMAKE_PACKAGE)/selprof-config.cmake $(CMAKE_PACKAGE)/selprof-config-version.cmake
