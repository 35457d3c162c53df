/* Linked only into firmware that has a `trace` rule and no ring, so that the one error says so. */
    .section .rodata.selprof_missing_ring, "a"
    .globl selprof_ring
selprof_ring:
    .word selprof_needs_SELPROF_TRACE_in_one_source_file
