/* What QEMU's microbit (Cortex-M0), mps2-an385 (M3) and mps2-an386 (M4F) all have. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = DEFINED(ram_size) ? ram_size : 16K
}

ENTRY(Reset_Handler)

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .ARM.extab : { *(.ARM.extab*) } > FLASH
    .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } > FLASH
    .init_array : {
        constructors = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        constructors_end = .;
    } > FLASH

    .data : ALIGN(8) { data = .; *(.data*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    data_in_flash = LOADADDR(.data);
    .bss : ALIGN(8) { bss = .; *(.bss* COMMON) . = ALIGN(8); bss_end = .; } > RAM
    end = .;
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
