# The runtime is built twice, as the two libraries reach libc's functions in different ways.
RUNTIME_PORT := runtime/linux

# A forked child takes a fault for each aligned 64 KB of code that it runs in. So what it seldom
# needs comes first, and the shared library is aligned.
RUNTIME_SOURCES := $(wildcard runtime/archive/*.c $(RUNTIME_PORT)/wrappers/*.c) $(CORE_SOURCES) \
	$(wildcard runtime/hosted/*.c $(RUNTIME_PORT)/*.c) \
	$(wildcard $(RUNTIME_PORT)/machines/$(MACHINE)/*.[cS]) \
	$(if $(filter portable,$(MACHINE)),,$(RUNTIME_PORT)/machines/direct.c)

OBSTACLE := $(strip $(shell $(TARGET_CC) -E -P -x c $(RUNTIME_PORT)/requirements.in))
ifneq ($(OBSTACLE),)
$(error selprof cannot serve $(TARGET_CC): $(OBSTACLE))
endif

include $(RUNTIME_PORT)/machines/$(MACHINE)/machine.mk

# Probes call it with vector registers live and the stack unaligned, from within any libc
# function, and from the sampler, which has no stack guard. So CFLAGS do not apply.
RUNTIME_FLAGS := -g -D_GNU_SOURCE -Iruntime/hosted -I$(RUNTIME_PORT) \
	-I$(RUNTIME_PORT)/machines/$(MACHINE) -fPIC -fvisibility=hidden -fno-plt -ffreestanding \
	-fno-tree-loop-distribute-patterns -fno-stack-protector -fno-strict-aliasing \
	-U_FORTIFY_SOURCE -Wno-prio-ctor-dtor $(MACHINE_FLAGS)

# The rest runs rarely, and is built for size.
RUNTIME_HOT := $(addprefix runtime/hosted/,probes.c called_probes.c standby.c points.c setup.c index.c \
	throttle.c values.c jumps.c open_calls.c) \
	$(RUNTIME_PORT)/machines/portable/probes.c

TARGET_AR := $(shell $(TARGET_CC) -print-prog-name=ar)
TARGET_OBJCOPY := $(shell $(TARGET_CC) -print-prog-name=objcopy)

runtime_objects = $(RUNTIME_SOURCES:%=$(TARGET_OBJ)/$1/%.o)

define compile_runtime
$(call step,CC,$< ($(if $1,shared,static)))
$(TARGET_CC) $(COMMON_FLAGS) $(RUNTIME_FLAGS) $(if $(filter $<,$(RUNTIME_HOT)),-O2,-Os) $1 -c $< -o $@
$(TARGET_OBJCOPY) $(foreach name,memcpy memset,--redefine-sym $(name)=selprof_$(name)) $@
endef

$(TARGET_OBJ)/shared/%.o: % runtime/linux/port.mk
	$(call compile_runtime,-DSELPROF_SHARED)

$(TARGET_OBJ)/static/%.o: % runtime/linux/port.mk
	$(call compile_runtime)

# It is never unloaded, as its sampler and its handlers outlive any library with probes. Before
# 2.34, glibc keeps dlsym and thread keys in libraries of their own.
$(TARGET_LIB)/libselprof.so: $(call runtime_objects,shared)
	$(call step,LINK)
	$(TARGET_CC) -shared $^ -o $@ -ldl -lpthread \
		-Wl,-soname,libselprof.so,-z,now,-z,nodelete,-z,noseparate-code,-Bsymbolic-functions \
		-Wl,--sort-section=name,-z,max-page-size=65536

$(TARGET_LIB)/libselprof.a: $(call runtime_objects,static)
	$(call step,AR)
	rm -f $@
	$(TARGET_AR) rcs $@ $^

$(TARGET_LIB)/selprof.specs: $(RUNTIME_PORT)/specs.in $(RUNTIME_PORT)/wrappers/list.h
	$(call step,CPP)
	$(TARGET_CC) -I. $(MACHINE_FLAGS) -E -P -x c $< -o $@

all: $(addprefix $(TARGET_LIB)/,libselprof.so libselprof.a selprof.specs)
