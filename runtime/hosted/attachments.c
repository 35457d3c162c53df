#include "runtime/hosted/attachments.h"

#include "runtime/hosted/paths.h"

void selprof_link_attachment(struct path *path, struct selprof_attachment *attachment,
                             enum selprof_attachment_kind kind)
{
    *attachment = (struct selprof_attachment){path->recorded.attachments, kind};
    publish(&path->recorded.attachments, attachment);
}

void *selprof_attach(struct path *path, enum selprof_attachment_kind kind, size_t size)
{
    void *found = attached(path, kind);
    if (found || selprof_arena_full)
        return found;
    const struct selprof_node *node = at(path->recorded.node);
    uint64_t since = port_clock();
    port_lock();
    if (!attached(path, kind)) {
        struct selprof_attachment *attachment =
            selprof_allocate_in(&context_of(node)->chunk, sizeof *attachment + size);
        if (attachment)
            selprof_link_attachment(path, attachment, kind);
    }
    port_unlock();
    selprof_note_setup(selprof_parent_node(node), since);
    return attached(path, kind);
}
