#include "runtime/hosted/attachments.h"

#include "runtime/hosted/paths.h"

void selprof_link_attachment(struct path *path, struct selprof_attachment *attachment,
                             enum selprof_attachment_kind kind)
{
    add_attachment(&path->recorded.attachments, attachment, kind);
}

void *selprof_attach(struct path *path, enum selprof_attachment_kind kind, size_t size)
{
    void *found = attached(path, kind);
    if (found || selprof_arena_full)
        return found;
    const struct selprof_node *node = at(path->recorded.node);
    uint64_t begun = begin_setup();
    port_lock();
    if (!attached(path, kind)) {
        struct selprof_attachment *attachment =
            selprof_allocate_in(&context_of(node)->chunk, sizeof *attachment + size);
        if (attachment)
            selprof_link_attachment(path, attachment, kind);
    }
    port_unlock();
    selprof_end_setup(selprof_parent_node(node), begun);
    return attached(path, kind);
}

void *selprof_make_once(const struct path *path, selprof_offset *link, uint64_t size,
                        const void *head, size_t head_size)
{
    if (!*link && has_space_for_times()) {
        const struct selprof_node *node = at(path->recorded.node);
        uint64_t begun = begin_setup();
        port_lock();
        void *record = *link ? NULL : selprof_allocate_in(&context_of(node)->chunk, size);
        if (record) {
            selprof_copy(record, head, head_size);
            publish(link, record);
        }
        port_unlock();
        selprof_end_setup(selprof_parent_node(node), begun);
    }
    return *link ? at(*link) : NULL;
}
