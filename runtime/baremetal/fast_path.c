/* The usual entry and exit: of a path without flags, on the running context, and with no
 * wrap-around of the clock. Each changes nothing unless it succeeds. Only a context's own code
 * changes its tree and its extremes, so those need no lock. */
#include "runtime/baremetal/paths.h"
#include "runtime/baremetal/probes.h"

/* The call neither waited nor saw the slow path. */
COLD void note_undisturbed(path_record *path, uint32_t ticks, uint32_t probes)
{
    uint32_t packed = selprof_pack_ticks(ticks);
    selprof_note_extremes(path, packed, packed, probes);
}

#if HAS_THUMB_2

/* The same steps as in C below, where GCC needs a quarter more instructions and twice the flash.
 *
 *   r4 the buffer    r5 the context    r6 the path that gets the time    r8 the gate
 *   r9 the token     r10 PRIMASK       r11 the clock's mask */
#define HEADER(field) [field] "i"(offsetof(struct selprof_firmware_header, field))
#define FIELD(record, field) [record##_##field] "i"(offsetof(record##_record, field))
#define OFFSETS                                                                                  \
    HEADER(gate), HEADER(clock), HEADER(reading), FIELD(context, current), FIELD(context, top),  \
        FIELD(context, probes), FIELD(path, branches), FIELD(path, callees), FIELD(path, calls), \
        FIELD(path, running), FIELD(path, flags), FIELD(path, shortest), FIELD(frame, token),    \
        FIELD(frame, probes), [frame] "i"(sizeof(frame_record)), [open] "i"(GATE_OPEN)

#define BEGIN                   \
    "push {r0, r4-r11, lr}\n"   \
    "ldr r4, =selprof_buffer\n" \
    "mrs r3, ipsr\n"

#define CHECK_GATE(slow)           \
    "ldrd r8, r5, [r4, %[gate]]\n" \
    "sub r1, r8, r3\n"             \
    "cmp r1, %[open]\n"            \
    "bne " slow "\n"

/* Leaves the reading in r0. */
#define CHARGE(wrapped)                    \
    "str r3, [r4, %[gate]]\n"              \
    "ldrd r1, r11, [r4, %[clock]]\n"       \
    "blx r1\n"                             \
    "and r0, r11\n"                        \
    "ldr r1, [r4, %[reading]]\n"           \
    "subs r1, r0, r1\n"                    \
    "bcc " wrapped "\n"                    \
    "str r0, [r4, %[reading]]\n"           \
    "ldrd r2, r3, [r6, %[path_running]]\n" \
    "adds r2, r1\n"                        \
    "adc r3, #0\n"                         \
    "strd r2, r3, [r6, %[path_running]]\n"

/* clang-format off */
EXPORTED __attribute__((naked)) uint32_t SELPROF_SYMBOL(firmware_enter)(uint32_t key __attribute__((unused)))
{
    __asm__("   mrs r1, msp\n"
            "   cbnz r1, 0f\n"
            "   movs r0, #0\n"
            "   bx lr\n"
            "1: lsrs r2, #1\n" /* take a branch of the tree */
            "   and r1, r2, #1\n"
            "   add r1, r7, r1, lsl #1\n"
            "   ldrh r1, [r1, %[path_branches]]\n"
            "   b 2f\n"
            "0:" BEGIN CHECK_GATE("5f")
            "   ldrh r9, [r5, %[context_current]]\n"
            "   add r6, r4, r9, lsl #3\n"
            "   ldrh r1, [r6, %[path_callees]]\n"
            "   mov r2, r0\n"
            "2: cbz r1, 5f\n"
            "   add r7, r4, r1, lsl #3\n"
            "   ldr ip, [r7]\n"
            "   cmp ip, r0\n"
            "   bne 1b\n"
            "   ldrb r2, [r7, %[path_flags]]\n"
            "   cbnz r2, 5f\n"
            "   mrs r10, primask\n"
            "   cpsid i\n"
            "   ldrh r2, [r5, %[context_current]]\n"
            "   cmp r2, r9\n"
            "   bne 4f\n"
            "   orr r9, r9, r1, lsl #16\n"
            "   ldr r8, [r4, %[gate]]\n"
                CHARGE("3f")
            "   ldr r1, [r7, %[path_calls]]\n"
            "   adds r1, #1\n"
            "   bcs 3f\n"
            "   str r1, [r7, %[path_calls]]\n"
            "   ldrd r1, r2, [r5, %[context_top]]\n"
            "   adds r2, #1\n"
            "   str r0, [r1, %[frame]]!\n"
            "   strd r9, r2, [r1, %[frame_token]]\n"
            "   strd r1, r2, [r5, %[context_top]]\n"
            "   str r9, [r5]\n"
            "   str r8, [r4, %[gate]]\n"
            "   msr primask, r10\n"
            "   mov r0, r9\n"
            "   pop {r1, r4-r11, pc}\n"
            "3: str r8, [r4, %[gate]]\n"
            "4: msr primask, r10\n"
            "5: pop {r0, r4-r11, lr}\n"
            "   movs r1, #0\n"
            "   b %c[slowly]\n"
            "   .ltorg"
            : : OFFSETS, [slowly] "i"(selprof_enter_slowly));
}

EXPORTED __attribute__((naked)) void SELPROF_SYMBOL(firmware_leave)(uint32_t token __attribute__((unused)))
{
    __asm__("   mrs r1, msp\n"
            "   cbz r1, 0f\n"
            "   cbnz r0, 1f\n"
            "0: bx lr\n"
            "1:" BEGIN
            "   lsrs r6, r0, #16\n"
            "   add r6, r4, r6, lsl #3\n"
            "   mrs r10, primask\n"
            "   cpsid i\n"
                CHECK_GATE("4f")
            "   ldr r7, [r5, %[context_top]]\n"
            "   ldr r9, [r7, %[frame_token]]\n"
            "   cmp r9, r0\n"
            "   bne 4f\n"
                CHARGE("3f")
            "   ldr r1, [r7], #-%c[frame]\n"
            "   str r7, [r5, %[context_top]]\n"
            "   strh r9, [r5, %[context_current]]\n"
            "   str r8, [r4, %[gate]]\n"
            "   msr primask, r10\n"
            "   subs r1, r0, r1\n"
            "   ldrd r2, r3, [r6, %[path_shortest]]\n"
            "   cmp r1, r2\n"
            "   bcc 2f\n"
            "   cmp r1, r3\n"
            "   bhi 2f\n"
            "   pop {r0, r4-r11, pc}\n"
            "2: ldr r2, [r5, %[context_probes]]\n"
            "   ldr r3, [r7, %[frame] + %c[frame_probes]]\n"
            "   subs r2, r3\n"
            "   mov r0, r6\n"
            "   pop {r3, r4-r11, lr}\n"
            "   b %c[extremes]\n"
            "3: str r8, [r4, %[gate]]\n"
            "4: msr primask, r10\n"
            "   pop {r0, r4-r11, lr}\n"
            "   b %c[slowly]\n"
            "   .ltorg"
            : : OFFSETS, [slowly] "i"(selprof_leave_slowly), [extremes] "i"(note_undisturbed));
}
/* clang-format on */

#else

/* Reads the clock, and gives the time since the last reading to the path. */
COLD bool charge(path_record *path)
{
    uint32_t gate = state->gate;
    state->gate = active_exception();
    uint32_t reading = read_clock() & state->clock_mask;
    state->gate = gate;
    if (UNLIKELY(reading < state->reading))
        return false;
    uint32_t passed = reading - state->reading;
    state->reading = reading;
    path->running += passed;
    return true;
}

EXPORTED uint32_t SELPROF_SYMBOL(firmware_enter)(uint32_t key)
{
    if (UNLIKELY(!is_privileged()))
        return 0;
    uint32_t mask = disable_interrupts();
    if (state->gate == GATE_OPEN + active_exception()) {
        context_record *context = state->running;
        uint32_t link = current_path(context)->callees;
        path_record *path;
        for (uint32_t bits = key; link && (path = at(link))->key != key;) {
            bits >>= 1;
            link = path->branches[bits & 1];
        }
        if (link && !path->flags && path->calls != UINT32_MAX && charge(current_path(context))) {
            path->calls++;
            uint32_t token = link << LINK_BITS | context->current;
            frame_record *frame = ++context->top;
            context->current = link;
            *(uint32_t *)&frame->start = state->reading;
            frame->token = token;
            frame->probes = ++context->probes;
            restore_interrupts(mask);
            return token;
        }
    }
    restore_interrupts(mask);
    return selprof_enter_slowly(key, 0);
}

EXPORTED void SELPROF_SYMBOL(firmware_leave)(uint32_t token)
{
    if (UNLIKELY(!token || !is_privileged()))
        return;
    path_record *path = at(token >> LINK_BITS);
    uint32_t mask = disable_interrupts();
    context_record *context = state->running;
    if (state->gate == GATE_OPEN + active_exception() && context->top->token == token &&
        charge(path)) {
        const frame_record *frame = context->top--;
        context->current = token;
        uint32_t ticks = state->reading - (uint32_t)frame->start;
        restore_interrupts(mask);
        if (ticks < path->shortest || ticks > path->worst)
            note_undisturbed(path, ticks, context->probes - frame->probes);
        return;
    }
    restore_interrupts(mask);
    selprof_leave_slowly(token);
}

#endif
