#include "runtime/archive/records.h"

void selprof_abandon_archive(struct archive *archive)
{
    __builtin_longjmp(archive->escape, 1);
}

void selprof_spend(struct archive *archive, uint64_t cost)
{
    require(archive, cost <= archive->source.allowance);
    archive->source.allowance -= cost;
}

void *selprof_from_source(struct archive *archive, uint64_t offset, uint64_t size)
{
    struct source *source = &archive->source;
    require(archive, offset >= sizeof source->header && offset % sizeof(uint64_t) == 0 &&
                         offset <= source->size && size <= source->size - offset);
    selprof_spend(archive, size + sizeof(uint64_t));
    return source->bytes + offset;
}

const struct selprof_frame *selprof_frames_of(struct archive *archive,
                                              const struct selprof_context *from, uint32_t *depth)
{
    *depth = smaller(from->depth, from->frame_capacity);
    uint64_t size = (uint64_t)*depth * sizeof(struct selprof_frame);
    return size ? selprof_from_source(archive, from->frames, size) : NULL;
}

selprof_offset selprof_reverse_list(struct archive *archive, selprof_offset newest, size_t link)
{
    selprof_offset oldest = 0;
    while (newest) {
        char *record = selprof_from_source(archive, newest, link + sizeof newest);
        selprof_offset older = *(selprof_offset *)(record + link);
        *(selprof_offset *)(record + link) = oldest;
        oldest = newest;
        newest = older;
    }
    return oldest;
}

void *selprof_new_record(struct archive *archive, uint64_t size, const void *head, size_t head_size)
{
    struct selprof_header *header = &archive->start->header;
    size = round_up(size, sizeof(uint64_t));
    require(archive, size <= archive->capacity - header->size);
    void *record = in_archive(archive, header->size);
    header->size += size;
    selprof_copy(record, head, head_size);
    return record;
}

void *selprof_archived_attachment(struct archive *archive, selprof_offset *list,
                                  enum selprof_attachment_kind kind, size_t size)
{
    struct selprof_attachment *each;
    for (selprof_offset next = *list; next; next = each->older) {
        each = in_archive(archive, next);
        if (each->kind == kind)
            return each + 1;
    }
    each = selprof_new_record(archive, sizeof *each + size, NULL, 0);
    *each = (struct selprof_attachment){*list, kind};
    *list = offset_in(archive, each);
    return each + 1;
}

uint32_t *selprof_archived(struct archive *archive, enum archived_kind kind, const void *owner,
                           uint64_t key)
{
    uint32_t *value =
        selprof_table_value(&archive->records, kind, owner ? offset_in(archive, owner) : 0, key);
    require(archive, value);
    return value;
}

uint32_t *selprof_place(struct archive *archive, enum place_kind kind, uint64_t offset)
{
    uint32_t *value = selprof_table_value(&archive->source.places, kind, 0, offset);
    require(archive, value);
    return value;
}
