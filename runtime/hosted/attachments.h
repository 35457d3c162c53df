/* Attachments: the figures that only some paths have. abi/profile.h lists their kinds. */
#ifndef SELPROF_RUNTIME_HOSTED_ATTACHMENTS_H
#define SELPROF_RUNTIME_HOSTED_ATTACHMENTS_H

#include "runtime/port.h"

#pragma GCC visibility push(hidden)

/* What follows the path's attachment of this kind; or NULL. Needs no lock. */
static inline void *attached(const struct path *path, enum selprof_attachment_kind kind)
{
    selprof_offset next = __atomic_load_n(&path->recorded.attachments, __ATOMIC_ACQUIRE);
    for (struct selprof_attachment *each; next; next = each->older) {
        each = at(next);
        if (each->kind == kind)
            return each + 1;
    }
    return NULL;
}

/* With the lock held. */
void selprof_link_attachment(struct path *path, struct selprof_attachment *attachment,
                             enum selprof_attachment_kind kind);

/* The same as attached(), but makes a zeroed one if need be. Takes the lock. */
void *selprof_attach(struct path *path, enum selprof_attachment_kind kind, size_t size);

/* The record that *link leads to, which is made during a call of the path if need be; NULL without
 * space. A new one begins with a copy of `head`, and is otherwise zero. Takes the lock. */
void *selprof_make_once(const struct path *path, selprof_offset *link, uint64_t size,
                        const void *head, size_t head_size);

#pragma GCC visibility pop

#endif
