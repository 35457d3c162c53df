# x18 may hold a nested function's frame, or a shadow stack.
MACHINE_FLAGS := -mgeneral-regs-only -ffixed-x18 -mno-outline-atomics -mbranch-protection=standard
