# One library for each of the compiler's Cortex-M variants, compiled as one unit and a few members
# that only some firmware links.
RUNTIME_SOURCES := runtime/anchors.c $(wildcard runtime/baremetal/*.c)
RUNTIME_MEMBERS := $(wildcard runtime/baremetal/*.S runtime/baremetal/options/*.c)
RUNTIME_INPUTS := $(wildcard abi/*.h runtime/*.h runtime/baremetal/*.* runtime/baremetal/options/*)

# A line is FOLDER;@FLAG@FLAG. Code for ARMv8-M runs on ARMv8.1-M too, and comes out smaller.
VARIANTS := $(filter thumb/v%,$(shell $(TARGET_CC) -print-multi-lib | grep -e '-m[./+]'))
folder_of = $(firstword $(subst ;, ,$1))
own_flags_for = $(subst @, -,$(lastword $(subst ;, ,$(filter $1;%,$(VARIANTS)))))
flags_for = $(patsubst -march=armv8.1-m.main+mve,-march=armv8-m.main+fp,$(own_flags_for))

# It calls neither libc nor libgcc, and leaves the FPU alone. So CFLAGS do not apply. The last
# five flags each make it smaller.
RUNTIME_FLAGS := -g -Os -I. -Iruntime/baremetal $(WARNINGS) -fvisibility=hidden -ffreestanding \
	-mgeneral-regs-only -fno-tree-loop-distribute-patterns -fno-strict-aliasing \
	-ffunction-sections -fdata-sections \
	-fno-move-loop-invariants -fno-branch-count-reg -fno-tree-reassoc -fno-tree-loop-optimize \
	-fno-tree-dominator-opts

object_for = $(TARGET_OBJ)/$1/$(basename $(notdir $2)).o

$(TARGET_LIB)/%/libselprof.a: $(RUNTIME_SOURCES) $(RUNTIME_INPUTS)
	$(call step,CC)
	mkdir -p $(TARGET_OBJ)/$*
	$(TARGET_CC) $(call flags_for,$*) $(RUNTIME_FLAGS) -fwhole-program \
		$(RUNTIME_SOURCES:%=-include %) -c -x c /dev/null -o $(TARGET_OBJ)/$*/selprof.o
	$(foreach member,$(RUNTIME_MEMBERS),$(TARGET_CC) $(call flags_for,$*) $(RUNTIME_FLAGS) \
		-c $(member) -o $(call object_for,$*,$(member)) &&) true
	rm -f $@
	$(shell $(TARGET_CC) -print-prog-name=ar) rcsD $@ $(TARGET_OBJ)/$*/selprof.o \
		$(foreach member,$(RUNTIME_MEMBERS),$(call object_for,$*,$(member)))

$(TARGET_LIB)/selprof.specs: runtime/baremetal/selprof.specs
	$(call step,COPY)
	cp $< $@

all: $(TARGET_LIB)/selprof.specs \
	$(foreach variant,$(VARIANTS),$(TARGET_LIB)/$(call folder_of,$(variant))/libselprof.a)
