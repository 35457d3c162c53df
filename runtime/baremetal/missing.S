/* Linked only into firmware that lacks SELPROF_FIRMWARE, so that the one error says so. */
    .section .rodata.selprof_missing, "a"
    .globl selprof_buffer, selprof_firmware
selprof_buffer:
selprof_firmware:
    .word selprof_needs_SELPROF_FIRMWARE_in_one_source_file
