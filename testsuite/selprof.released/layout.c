/* The sizes, offsets and values that built programs and written files depend on, as each version
 * has them. If one of these fails after a release, raise the version, and then change it here. */
#include "abi/called.h"
#include "abi/catalog.h"
#include "abi/firmware.h"

#define SAME(what, number) _Static_assert((what) == (number), "this needs a new version")
#define SIZE(record, size) SAME(sizeof(struct selprof_##record), size)
#define AT(record, member, offset) SAME(offsetof(struct selprof_##record, member), offset)
#define IS(name, value) SAME(SELPROF_##name, value)

/* clang-format off */
/* Probes and the runtime. */
enum { selprof_contract_v2 = 2 };
SAME(SELPROF_SYMBOL(contract), 2);

#define POINTER sizeof(void *)
SIZE(module, 4 * POINTER + 24);
AT(module, catalog, 0); AT(module, catalog_end, POINTER); AT(module, counted, 2 * POINTER);
AT(module, counted_end, 3 * POINTER); AT(module, bias_tls_offset, 4 * POINTER);
AT(module, record, 4 * POINTER + 8); AT(module, context_tls_offset, 4 * POINTER + 16);

SIZE(site, 16);
AT(site, function, 0); AT(site, offset, 8); AT(site, parent, 12); AT(site, flags, 14);

SIZE(nest, 24);
AT(nest, key, 0); AT(nest, block_size, 8); AT(nest, site_count, 12); AT(nest, frame_kib, 14);
AT(nest, physical_function, 16);

SIZE(node, 24);
AT(node, calls, 0); AT(node, returns, 8); AT(node, path, 16); AT(node, site, 20);

SIZE(block, 56);
AT(block, root, 0); AT(block, key, 24); AT(block, context, 32); AT(block, caller, 40);
AT(block, nest, 44); AT(block, older, 48); AT(block, merged, 52); AT(block, is_anchor, 54);

SIZE(open_nest, 3 * POINTER);
AT(open_nest, context, 0); AT(open_nest, caller, POINTER); AT(open_nest, block, 2 * POINTER);

IS(SITE_BRIEF, 1); IS(SITE_TIMED, 2); IS(SITE_RESUMED, 4); IS(SITE_TRACED, 8); IS(SITE_STANDBY, 32);
IS(SITE_NAMED, 16); IS(SITE_FREE, 64); IS(SITE_BORROWED, 128); IS(PARENT_IS_CALLER, 65535);
IS(MAX_NODES, 4096); IS(MAX_SITES, 16384); IS(SPLIT_STACK, 65535); IS(COUNTDOWN_SHIFT, 50);
IS(COUNT_MASK, 0x3ffffffffffff); IS(CLOCKED, 0x8000000000000000); IS(SLOTS_BELOW, 0x80000000);
IS(SLOT_WINDOW, 16384); IS(SHARES_COUNTER, 0x8000000000000000); IS(BATCHED, 0x8000000000000000);
IS(OFFSET_TIMED, 1); IS(OFFSET_UNWOUND, 2); IS(OFFSET_STAYS, 4); IS(OFFSET_FLAGS, 7);

/* The profile. It also holds the probes' records above, and probes read a context. */
IS(FORMAT, 2);

SIZE(rank, 16);
AT(rank, job, 0); AT(rank, number, 8); AT(rank, count, 12);

SIZE(header, 416);
AT(header, magic, 0); AT(header, format, 8); AT(header, flags, 12); AT(header, base, 16);
AT(header, size, 24); AT(header, size_limit, 28); AT(header, pid, 32); AT(header, parent_pid, 36);
AT(header, modules, 40); AT(header, threads, 44); AT(header, contexts, 48);
AT(header, sampler_share, 52); AT(header, created_unix_ns, 56); AT(header, start_unix_ns, 64);
AT(header, start, 72); AT(header, latest, 80); AT(header, ns_per_tick, 88);
AT(header, clocked_cost, 96); AT(header, unclocked_cost, 104); AT(header, counted_cost, 112);
AT(header, sample_gap, 120); AT(header, rank, 128); AT(header, program, 144); AT(header, host, 272);
AT(header, idle, 344); AT(header, earlier_processes, 352); AT(header, earlier_unfinished, 356);
AT(header, lost_children, 360); AT(header, next_in_file, 364); AT(header, attachments, 368);
AT(header, extents, 372); AT(header, extent_count, 376); AT(extent, position, 0); AT(extent, size, 4);
AT(header, cpu_ns, 384); AT(header, cpu_offset_ns, 392); AT(header, upkeep_ns, 400);
AT(header, unplaced_running, 408);

SIZE(attachment, 8);
AT(attachment, older, 0); AT(attachment, kind, 4);

SIZE(module_record, 24);
AT(module_record, older, 0); AT(module_record, catalog, 4); AT(module_record, catalog_size, 8);
AT(module_record, counted, 12); AT(module_record, counted_count, 16);
AT(module_record, switches, 20);

SIZE(switch_record, 16);
AT(switch_record, off_at, 0); AT(switch_record, mode, 8); AT(switch_record, metrics, 10);
AT(switch_record, flags, 12);

SIZE(counters, 8);
AT(counters, older, 0); AT(counters, module, 4);

SIZE(thread, 88);
AT(thread, earlier_names_differ, 36); AT(thread, earlier_name, 72);
AT(thread, older, 0); AT(thread, counters, 4); AT(thread, thread_count, 8); AT(thread, tid, 16);
AT(thread, name, 20); AT(thread, cpu_ns, 40); AT(thread, cpu_offset_ns, 48);
AT(thread, checked_at, 56); AT(thread, checked_cpu_ns, 64);

SIZE(frame, 24);
AT(frame, start, 0); AT(frame, callees, 8); AT(frame, node, 16); AT(frame, outermost, 20);
AT(frame, first_of_node, 21); AT(frame, label, 22);

SIZE(event, 24);
AT(event, start, 0); AT(event, end, 8); AT(event, node, 16); AT(event, tid, 20);

SIZE(ring, 16);
AT(ring, written, 0); AT(ring, capacity, 8);

SIZE(slow_call, 56);
AT(slow_call, ticks, 0); AT(slow_call, end, 8); AT(slow_call, waiting, 16); AT(slow_call, node, 24);
AT(slow_call, tid, 28); AT(slow_call, callees, 32); AT(slow_call, callee_count, 36);
AT(slow_call, label, 38); AT(slow_call, number, 40); AT(slow_call, text, 48);
AT(slow_call, has_value, 52);

SIZE(context, 128);
AT(context, current, 0); AT(context, base, 8); AT(context, latest, 16); AT(context, frames, 24);
AT(context, depth, 28); AT(context, frame_capacity, 32); AT(context, flags, 36);
AT(context, older, 40); AT(context, thread, 44); AT(context, blocks, 48);
AT(context, histograms, 52); AT(context, ring, 56); AT(context, attachments, 60);
AT(context, root, 64); AT(context, ran_until, 88); AT(context, runner, 96);
AT(context, sampled_running, 104); AT(context, sampled_squares, 112);
AT(context, unsampled_running, 120);

SIZE(path, 72);
AT(path, clocked_calls, 0); AT(path, total, 8); AT(path, self, 16); AT(path, setup, 24);
AT(path, sampled_self, 32); AT(path, waiting, 40); AT(path, flags, 48); AT(path, node, 52);
AT(path, outer_anchor, 56); AT(path, attachments, 60); AT(path, setup_left_out, 64);

SIZE(samples, 72);
AT(samples, total, 0); AT(samples, squares, 8); AT(samples, longest, 16); AT(samples, waiting, 24);
AT(samples, running_squares, 32); AT(samples, extrapolated_calls, 40);
AT(samples, extrapolated_total, 48); AT(samples, extrapolated_squares, 56);
AT(samples, picked_calls, 64);

SIZE(histogram, 40);
AT(histogram, function, 0); AT(histogram, shortest, 8); AT(histogram, longest, 16);
AT(histogram, older, 24); AT(histogram, pending_bucket, 28); AT(histogram, rows, 32);
AT(histogram, attachments, 36);

SIZE(meter, 144);
AT(meter, intervals, 0); AT(meter, measured, 8); AT(meter, sums, 72); AT(meter, errors, 136);

SIZE(value, 120);
AT(value, number, 0); AT(value, text, 8); AT(value, rows, 12); AT(value, calls, 16);
AT(value, ended, 24); AT(value, total, 32); AT(value, self, 40); AT(value, shortest, 48);
AT(value, longest, 56); AT(value, pending_bucket, 64); AT(value, incomplete, 72);
AT(value, excess, 80); AT(value, sums, 88);

IS(PROFILE_EXITED, 1); IS(PROFILE_FORKED, 2); IS(PROFILE_MERGED, 4); IS(PROFILE_INCOMPLETE, 8);
IS(PROFILE_LACKS_HISTOGRAMS, 16); IS(PROFILE_LACKS_TIMES, 32); IS(PROFILE_LACKS_CALLERS, 64);
IS(PROFILE_LACKS_RUNNING, 128); IS(PROFILE_TSC, 256); IS(PROFILE_CNTVCT, 512);
IS(ATTACHED_SAMPLES, 1); IS(ATTACHED_METER, 2); IS(ATTACHED_LEFT_OPEN, 3); IS(ATTACHED_SUMS, 4);
IS(ATTACHED_VALUES, 5); IS(ATTACHED_SLOWEST, 6); IS(SWITCH_IS_ON, 1); IS(SWITCH_WAS_TOO_HOT, 2);
IS(SWITCH_IS_SURVEYED, 4); IS(CONTEXT_FIBER, 1); IS(CONTEXT_JUMPED, 2); IS(CONTEXT_BLURRED, 4);
IS(MERGED_PATHS, 1); IS(MERGED_CALLERS, 2); IS(PATH_RECURSIVE, 1); IS(PATH_MERGED, 2);
IS(PATH_APPROXIMATE, 4); IS(FRACTION_BITS, 24); IS(EXTENT_UNIT, 65536); IS(SLOWEST, 5);
IS(KEPT_CALLEES, 64); IS(UNKNOWN_WAIT, 0xffffffffffffffff); IS(SQUARE_SHIFT, 10); IS(ROW_BITS, 5);
IS(ROW_BUCKETS, 32); IS(ROWS, 48); IS(MAX_EXTENTS, 100); IS(HOLE, 0xffffffff); IS(STALE_REMAINDER, 4093);

IS(METRIC_CPU, 0); IS(METRIC_FAULTS, 1); IS(METRIC_SWITCHES, 2);
IS(METRIC_CYCLES, 3); IS(METRIC_INSTRUCTIONS, 4); IS(METRIC_CACHE_MISSES, 5);
IS(METRIC_BRANCH_MISSES, 6); IS(METRIC_COUNTER, 7); IS(METRICS, 8); IS(METRIC_OK, 0);
IS(METRIC_ABSENT, 1); IS(METRIC_FORBIDDEN, 2); IS(METRIC_HIDDEN, 3); IS(METRIC_BUSY, 4);
IS(METRIC_INTERRUPTED, 5); IS(VALUE_IS_NULL, 1); IS(VALUE_IS_RESULT, 2); IS(VALUE_SKIPS_PATH, 4);
IS(LABEL_NONE, 0); IS(LABEL_INHERITED, 1); IS(LABEL_NULL, 2); IS(LABEL_OTHER, 3);
IS(LABEL_FIRST_VALUE, 4); IS(LABELS, 260); IS(MAX_VALUES, 256); IS(MAX_SUMS, 4); IS(MAX_TEXT, 200);

IS(ENTRY_PROBED, 'F'); IS(ENTRY_SKIPPED, 'X'); IS(ENTRY_OWN_PROBES, 'P'); IS(ENTRY_SAVED_CALLS, 'O');
IS(ENTRY_PART, 'I'); IS(ENTRY_SOURCE, 'T'); IS(ENTRY_VALUES, 'V'); IS(ENTRY_SELECTION, 'S');
IS(FIELD_ID, 0); IS(FIELD_DETAIL, 1); IS(FIELD_TRAITS, 2); IS(FIELD_SYMBOL, 3); IS(FIELD_NAME, 4);
IS(FIELD_FILE, 5); IS(FIELD_LINE, 6); IS(FIELD_RULE, 7); IS(FIELD_METRICS, 8);
IS(TRAIT_FORTRAN, 'f'); IS(TRAIT_SYSTEM_HEADER, 's'); IS(TRAIT_CALLEE, 'c'); IS(TRAIT_LOCAL, 'l');
IS(TRAIT_IMPLICIT, 'i'); IS(TRAIT_STANDBY, 'b'); IS(TRAIT_SPARE_NAME, 'n'); IS(FIELD_PART_OWNER, 1);
IS(FIELD_PART_KIND, 2); IS(FIELD_PART_NUMBER, 3); IS(FIELD_PART_CALLEE, 4); IS(PART_LOOP, 108);
IS(PART_CALL, 99); IS(PART_PARALLEL, 112); IS(PART_TEAM, 109); IS(PART_BARRIER, 98);
IS(FIELD_LAST_LINE, 1); IS(FIELD_DIGEST, 2); IS(FIELD_BY, 1); IS(FIELD_BY_TYPE, 2);
IS(FIELD_ENUMERATORS, 3); IS(FIELD_SUMS, 4); IS(TYPE_SIGNED, 100); IS(TYPE_UNSIGNED, 117);
IS(TYPE_BOOL, 98); IS(TYPE_POINTER, 112); IS(TYPE_TEXT, 115); IS(FIELD_SELECTION_PATH, 0);
IS(FIELD_SELECTION_TEXT, 1); IS(BEFORE_OPTIONAL_SCOPE, ','); IS(BEFORE_SCOPED_NAME, ' ');

/* Firmware. It also has the profile's frames, flags and catalog. */
IS(FIRMWARE_FORMAT, 2);

SIZE(firmware_counted, 8);
AT(firmware_counted, key, 0); AT(firmware_counted, counter, 4);

SIZE(firmware_area, 4);
AT(firmware_area, start, 0); AT(firmware_area, length, 2);

SIZE(firmware_header, 192);
AT(firmware_header, magic, 0); AT(firmware_header, format, 8); AT(firmware_header, flags, 10);
AT(firmware_header, cost_instructions, 11); AT(firmware_header, size, 12);
AT(firmware_header, address, 16); AT(firmware_header, catalog, 20);
AT(firmware_header, catalog_end, 24); AT(firmware_header, counted, 28);
AT(firmware_header, counted_end, 32); AT(firmware_header, gate, 36);
AT(firmware_header, running, 40); AT(firmware_header, contexts, 44); AT(firmware_header, task, 48);
AT(firmware_header, sender, 52); AT(firmware_header, interrupt_mask, 54);
AT(firmware_header, systick_interrupts, 56); AT(firmware_header, systick_wraps, 58);
AT(firmware_header, histograms, 60); AT(firmware_header, now, 64);
AT(firmware_header, slow_ticks, 72); AT(firmware_header, reading, 80);
AT(firmware_header, lost_calls, 84); AT(firmware_header, cost_samples, 88);
AT(firmware_header, cost, 92); AT(firmware_header, probe_cost, 96);
AT(firmware_header, task_id, 100); AT(firmware_header, sending_task, 104);
AT(firmware_header, systick_ticks, 108); AT(firmware_header, systick_phase, 112);
AT(firmware_header, clock, 116); AT(firmware_header, clock_mask, 120);
AT(firmware_header, capacity, 124); AT(firmware_header, hertz, 128); AT(firmware_header, ring, 132);
AT(firmware_header, next_event, 136); AT(firmware_header, clock_cost, 138);
AT(firmware_header, dropped, 140); AT(firmware_header, slow_operations, 144);
AT(firmware_header, start, 152); AT(firmware_header, lost_paths, 160);

SIZE(firmware_path, 48);
AT(firmware_path, key, 0); AT(firmware_path, branches, 4); AT(firmware_path, caller, 8);
AT(firmware_path, callees, 10); AT(firmware_path, anchor, 10); AT(firmware_path, calls, 12);
AT(firmware_path, running, 16); AT(firmware_path, running_bytes, 16); AT(firmware_path, flags, 23);
AT(firmware_path, waiting, 24); AT(firmware_path, unreturned, 32); AT(firmware_path, shortest, 36);
AT(firmware_path, worst, 40); AT(firmware_path, longest, 44); AT(firmware_path, start, 40);

SIZE(firmware_frame, 24);
AT(firmware_frame, start, 0); AT(firmware_frame, token, 8); AT(firmware_frame, probes, 12);
AT(firmware_frame, excluded, 16);

SIZE(firmware_context, 192);
AT(firmware_context, scratch, 0); AT(firmware_context, current, 2); AT(firmware_context, flags, 4);
AT(firmware_context, doublings, 5); AT(firmware_context, exception, 6);
AT(firmware_context, top, 8); AT(firmware_context, probes, 12); AT(firmware_context, ceiling, 16);
AT(firmware_context, older, 20); AT(firmware_context, task, 24);
AT(firmware_context, interrupted, 24); AT(firmware_context, name, 28);
AT(firmware_context, root, 48); AT(firmware_context, latest, 96);
AT(firmware_context, no_token, 104); AT(firmware_context, dropped, 108);
AT(firmware_context, excluded, 112); AT(firmware_context, first_frames, 120);

SIZE(firmware_event, 8);
AT(firmware_event, time, 0); AT(firmware_event, link, 4); AT(firmware_event, time_high_and_kind, 6);

SIZE(firmware_bucket, 8);
AT(firmware_bucket, path, 0); AT(firmware_bucket, bucket, 2); AT(firmware_bucket, calls, 4);

IS(COUNTER_IN_LINE, 0); IS(COUNTER_CALLED, 1); IS(COUNTER_OF_LOOPS, 2); IS(COUNTER_STANDBY, 3);
IS(COUNTER_OF_STANDBY_LOOPS, 4); IS(COUNTER_KIND_MASK, 7); IS(FIRMWARE_SENT, 1);
IS(FIRMWARE_FULL, 2); IS(FIRMWARE_UNGUARDED, 4); IS(FIRMWARE_UNPRIVILEGED, 8);
IS(FIRMWARE_HAS_TASKS, 16); IS(FIRMWARE_SWITCHED, 32);
IS(FIRMWARE_MISSED_TICK, 64); IS(FIRMWARE_RING_WRAPPED, 128); IS(PATH_INDIRECT, 8);
IS(PATH_TRACED, 16); IS(PATH_LACKS_HISTOGRAM, 32); IS(PATH_ENDS_HANDLER, 64);
IS(PATH_CLOCKED, 128);
IS(CONTEXT_ENDED, 8); IS(CONTEXT_ANNOUNCED, 16); IS(CONTEXT_UNPRIVILEGED, 32); IS(EVENT_ENTER, 0);
IS(EVENT_EXIT, 1); IS(EVENT_RUN, 2); IS(EVENT_PAUSE, 3); IS(KEY_RESUMED, 1); IS(CREDIT_BITS, 16);
IS(CELL, 48); IS(LINK_UNIT, 8); IS(TICK_BITS, 52); IS(COARSE, 0x80000000); IS(COARSE_SHIFT, 20);
IS(FIRST_FRAMES, 96); IS(EVENT_TIME_BITS, 46);
/* clang-format on */
