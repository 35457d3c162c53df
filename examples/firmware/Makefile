SELPROF ?= ../../build/bin/selprof
BOARD ?= ../../configs/qemu-cortex-m
CC := arm-none-eabi-gcc
CFLAGS ?= -O2 -g

# Or CPU=cortex-m0 MACHINE=microbit, or CPU='cortex-m4 -mfloat-abi=hard' MACHINE=mps2-an386.
CPU ?= cortex-m3
MACHINE ?= mps2-an385

.PHONY: report
report: firmware.elf
	qemu-system-arm -M $(MACHINE) -icount shift=6 -display none -monitor none -semihosting \
		-serial file:uart.log -kernel $<
	$(SELPROF) report uart.log
	$(SELPROF) report uart.log --format tree

firmware.elf: main.c firmware.sel $(BOARD)/board.c
	probes=$$($(SELPROF) flags --cc $(CC) firmware.sel) && $(CC) -mcpu=$(CPU) $(CFLAGS) $$probes \
		-ffreestanding -nostdlib -T $(BOARD)/board.ld -I$(BOARD) main.c $(BOARD)/board.c -o $@
