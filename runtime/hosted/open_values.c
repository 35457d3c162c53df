#include "runtime/hosted/open_values.h"

#include "runtime/hosted/attachments.h"

static void copy_text(char *to, const char *from, uint64_t length)
{
    selprof_copy(to, from, length < SELPROF_MAX_TEXT ? length : SELPROF_MAX_TEXT);
}

/* A deep recursion leaves the places to its outer calls, which are the longer ones. */
void selprof_hold_value(const struct context *context, const struct histogram *histogram,
                        uint64_t number, const char *text)
{
    selprof_offset first = histogram->open_values;
    const struct selprof_frame *frames = at(context->recorded.frames);
    uint32_t depth = context->recorded.depth;
    for (unsigned index = 0; first && index < SELPROF_SLOWEST; index++) {
        struct open_value *open = (struct open_value *)at(first) + index;
        uint32_t owner = __atomic_load_n(&open->depth, __ATOMIC_RELAXED);
        if (owner && owner < depth && frames[owner - 1].start == open->start)
            continue;
        /* It is claimed before it is filled, so that a signal handler takes another. */
        open->start = frames[depth - 1].start;
        signal_fence();
        open->depth = depth;
        signal_fence();
        open->number = number;
        open->is_text = text;
        if (text)
            copy_text(open->text, text, number);
        return;
    }
}

bool selprof_keep_value(const struct path *path, uint32_t depth, uint64_t start,
                        struct selprof_slow_call *slow)
{
    const struct open_value *open = held_value(path, depth, start);
    if (!open)
        return false;
    slow->number = open->number;
    if (open->is_text) {
        char *text = selprof_make_once(path, &slow->text, SELPROF_MAX_TEXT, NULL, 0);
        if (!text)
            return false;
        copy_text(text, open->text, slow->number);
    } else {
        slow->text = 0;
    }
    /* The frame is gone, so a signal handler may have taken the place meanwhile. */
    signal_fence();
    return open == held_value(path, depth, start);
}
