# A port's port.mk names its sources in PLUGIN_PORT_SOURCES.
PORT := $(if $(findstring -none-eabi,$(TARGET_NAME)),baremetal,linux)
include plugin/emit/$(PORT)/port.mk

PLUGIN_SOURCES = $(wildcard plugin/*.cc plugin/*/*.cc) $(PLUGIN_PORT_SOURCES) $(SELECTION_SOURCES)
PLUGIN_OBJECTS = $(PLUGIN_SOURCES:%=$(TARGET_OBJ)/plugin/%.o)
PLUGIN_HEADERS = $(shell $(TARGET_CC) -print-file-name=plugin)/include
PLUGIN_FLAGS = $(COMMON_FLAGS) -fPIC -fvisibility=hidden

# It uses GCC's containers and not libstdc++, whose loading would slow every compilation.
PLUGIN_CXXFLAGS = -std=gnu++17 -fno-rtti -fno-exceptions -fno-threadsafe-statics \
	-isystem $(PLUGIN_HEADERS)
COMPILE_PLUGIN = $(CXX) $(PLUGIN_FLAGS) $(PLUGIN_CXXFLAGS) $(CXXFLAGS)

# Reading GCC's headers would take most of the build, so they are precompiled. With other flags,
# the compiler passes over that and reads the copy beside it.
GCC_HEADER := $(TARGET_OBJ)/gcc.h

$(GCC_HEADER).gch: plugin/support/gcc.h
	$(call step,CXX,$<)
	cp $< $(GCC_HEADER)
	$(COMPILE_PLUGIN) -x c++-header $< -o $@

$(TARGET_OBJ)/plugin/%.cc.o: %.cc $(GCC_HEADER).gch
	$(call step,CXX,$<)
	$(COMPILE_PLUGIN) -include $(GCC_HEADER) -c $< -o $@

$(TARGET_OBJ)/plugin/%.c.o: %.c
	$(call step,CC,$< (plugin))
	$(CC) $(PLUGIN_FLAGS) $(CFLAGS) -c $< -o $@

# With every symbol weak it loads into any GCC, and can say that it was built for another.
.SECONDEXPANSION:
$(TARGET_LIB)/selprof.so: $$(PLUGIN_OBJECTS)
	$(call step,LINK)
	$(CC) -r $^ -o $(TARGET_OBJ)/plugin.o
	objcopy --weaken $(TARGET_OBJ)/plugin.o
	$(CC) -shared $(LDFLAGS) $(TARGET_OBJ)/plugin.o -o $@

all: $(TARGET_LIB)/selprof.so
