include selection/build.mk

CLI_PACKAGES := glib-2.0 jansson libelf
CLI_SOURCES := $(wildcard cli/*.c cli/*/*.c)
CLI_OBJECTS := $(patsubst %.c,$(OBJ)/command/%.o,$(CLI_SOURCES) $(SELECTION_SOURCES))
CLI_FLAGS = -D_GNU_SOURCE $(shell pkg-config --cflags $(CLI_PACKAGES))
CLI_LIBRARIES = $(shell pkg-config --libs $(CLI_PACKAGES)) -liberty -lm

all: $(BUILD)/bin/selprof

$(BUILD)/bin/selprof: $(CLI_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBRARIES)

$(OBJ)/command/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CLI_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<
