# GCC's dump marks a sibling call with /j. Some conventions, such as PowerPC's, allow none.
HAS_SIBLING_CALLS := $(findstring call_insn/j,$(shell \
	echo 'long (*find(void))(long); long call(long a) { return find()(a); }' | \
	$(TARGET_CC) -Os -fPIC -S -x c - -o /dev/null -fdump-rtl-expand=stdout))

# The structs that go to the kernel have its plain layout, whatever libc's default is.
MACHINE_FLAGS := -U_TIME_BITS -U_FILE_OFFSET_BITS -DSELPROF_WITHOUT_ASSEMBLY \
	$(if $(HAS_SIBLING_CALLS),,-DSELPROF_WITHOUT_SIBLING_CALLS)
