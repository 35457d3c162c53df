MACHINE_FLAGS := -mgeneral-regs-only -fcf-protection
