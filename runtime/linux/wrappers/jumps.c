/* Seeing jumps and switches of stack, also those made by code without probes. */
#include <setjmp.h>

#include "runtime/hosted/jumps.h"
#include "runtime/linux/wrappers/wrapper.h"

/* A checkpoint lies in a jmp_buf's signal mask, of which the kernel fills only the start. */
struct stored_checkpoint {
    uint64_t checkpoint;
    uint32_t checksum;
} __attribute__((packed));

/* Without a mask the buffer may be that of pthread_cleanup_push, which ends soon after. */
static struct stored_checkpoint *checkpoint_in(long buffer, bool has_mask)
{
    enum { PAST_THE_MASK = 32 };
    char *mask = (char *)&((struct __jmp_buf_tag *)at_address(buffer))->__saved_mask;
    return (struct stored_checkpoint *)(has_mask ? mask + PAST_THE_MASK : mask);
}

/* Tells a checkpoint from what lies in a buffer that was set unseen. */
static uint32_t checksum_of(uint64_t checkpoint)
{
    return ((checkpoint + 1) * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

static __attribute__((noinline, unused)) wrapped *before_setting(int index, long buffer,
                                                                 bool has_mask)
{
    struct stored_checkpoint *stored = checkpoint_in(buffer, has_mask);
    stored->checkpoint = selprof_profile ? SELPROF_SYMBOL(checkpoint)() : 0;
    stored->checksum = checksum_of(stored->checkpoint);
    return selprof_real(index);
}

/* The call must be a sibling call, which leaves no frame for the second return to miss. */
#define DEFINE_SETTING(name)                                                           \
    DEFINE(name)                                                                       \
    {                                                                                  \
        bool has_mask = INDEX_OF_##name == INDEX_OF___sigsetjmp                        \
                            ? (int)second                                              \
                            : INDEX_OF_##name == INDEX_OF_setjmp;                      \
        return before_setting(INDEX_OF_##name, first, has_mask)(first, second, third); \
    }
SETTING_JUMPS(DEFINE_SETTING)

uint64_t selprof_before_vfork(void)
{
    return SELPROF_SYMBOL(checkpoint)();
}

int selprof_after_vfork(uint64_t checkpoint, int result)
{
    SELPROF_SYMBOL(rewind)(checkpoint);
    return (int)with_errno(result);
}

static void before_jump(long buffer)
{
    const struct stored_checkpoint *stored =
        checkpoint_in(buffer, ((const struct __jmp_buf_tag *)at_address(buffer))->__mask_was_saved);
    if (selprof_profile && stored->checksum == checksum_of(stored->checkpoint))
        SELPROF_SYMBOL(rewind)(stored->checkpoint);
}

#define DEFINE_JUMPING(name)                     \
    DEFINE(name)                                 \
    {                                            \
        before_jump(first);                      \
        return REAL(name)(first, second, third); \
    }
JUMPING(DEFINE_JUMPING)

static long switch_context(int index, long first, long second, long third)
{
    wrapped *function = selprof_real(index);
    uint64_t checkpoint = selprof_switch_away(index == INDEX_OF_swapcontext);
    long result = function(first, second, third);
    selprof_switched_back(checkpoint);
    return result;
}

DEFINE(swapcontext)
{
    return switch_context(INDEX_OF_swapcontext, first, second, third);
}

DEFINE(setcontext)
{
    return switch_context(INDEX_OF_setcontext, first, second, third);
}
