include selection/build.mk

CLI_PACKAGES := glib-2.0 jansson libelf libprotobuf-c zlib ncursesw
PPROF_MESSAGES := $(OBJ)/generated/pprof.pb-c
CLI_SOURCES := $(wildcard cli/*.c cli/*/*.c cli/*/*/*.c) $(PPROF_MESSAGES).c
CLI_OBJECTS := $(patsubst %.c,$(OBJ)/command/%.o,$(CLI_SOURCES) $(SELECTION_SOURCES))
# RHEL 8 has GLib 2.56. With these, using anything newer is a warning.
GLIB_FLOOR := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
CLI_FLAGS = -D_GNU_SOURCE $(GLIB_FLOOR) -I$(OBJ)/generated $(shell pkg-config --cflags $(CLI_PACKAGES))
CLI_LIBRARIES = $(shell pkg-config --libs $(CLI_PACKAGES)) -liberty -lm

all: $(BUILD)/bin/selprof

$(BUILD)/bin/selprof: $(CLI_OBJECTS)
	$(call step,LINK)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBRARIES)

$(OBJ)/command/%.o: %.c
	$(call step,CC,$<)
	$(CC) $(COMMON_FLAGS) $(CLI_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# One run makes both files. Before make 4.3, only a pattern rule can say so.
$(OBJ)/generated/%.pb-c.c $(OBJ)/generated/%.pb-c.h: cli/formats/export/%.proto
	$(call step,PROTOC,$<)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

# The compiler's dependency lists miss a header that is not made yet, and the files that the
# assembler embeds.
cli_builds_of = $(OBJ)/command/$1.o $(OBJ)/sanitized/$1.o $(OBJ)/fuzzed/$1.o tidy/$1.c
$(call cli_builds_of,cli/formats/export/pprof): $(PPROF_MESSAGES).h $(PPROF_MESSAGES).c
$(call cli_builds_of,cli/formats/html/html): $(wildcard cli/formats/html/page/*)
