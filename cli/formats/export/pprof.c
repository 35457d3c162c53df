/* A gzipped pprof profile with a sample for each call path. Messages that follow one another
 * merge, so it is written a piece at a time and is never whole in memory. */
#define ZLIB_CONST
#include <zlib.h>

#include "cli/base/text.h"
#include "cli/formats/common/flame.h"
#include "cli/formats/common/format.h"
#include "cli/formats/common/labels.h"
#include "cli/formats/common/metrics.h"
#include "pprof.pb-c.h"

#define MAPPING_ID 1
#define CHUNK_SIZE (1 << 16)
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define MEMORY_LEVEL 8

struct writer {
    FILE *out;
    z_stream stream;
    GString *pending;
    int64_t string_count;
    GArray *locations; /* of the sample at hand */
    const GPtrArray *metrics;
};

static void compress_pending(struct writer *writer, int flush)
{
    z_stream *stream = &writer->stream;
    stream->next_in = (const Bytef *)writer->pending->str;
    stream->avail_in = writer->pending->len;
    do {
        Bytef chunk[CHUNK_SIZE];
        stream->next_out = chunk;
        stream->avail_out = sizeof chunk;
        deflate(stream, flush);
        fwrite(chunk, 1, sizeof chunk - stream->avail_out, writer->out);
    } while (!stream->avail_out);
    g_string_truncate(writer->pending, 0);
}

static void write_piece(struct writer *writer, const Pprof__Profile *piece)
{
    size_t start = writer->pending->len;
    g_string_set_size(writer->pending, start + pprof__profile__get_packed_size(piece));
    pprof__profile__pack(piece, (uint8_t *)writer->pending->str + start);
    if (writer->pending->len >= CHUNK_SIZE)
        compress_pending(writer, Z_NO_FLUSH);
}

/* Returns the index that stands for the text. */
static int64_t write_string(struct writer *writer, const char *bytes)
{
    g_autofree char *text = text_printable(bytes);
    Pprof__Profile piece = PPROF__PROFILE__INIT;
    piece.n_strings = 1;
    piece.strings = &text;
    write_piece(writer, &piece);
    return writer->string_count++;
}

static void write_sample_type(struct writer *writer, const char *name, bool is_time)
{
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    type.name = write_string(writer, name);
    type.unit = write_string(writer, is_time ? "nanoseconds" : "count");
    Pprof__Profile piece = PPROF__PROFILE__INIT;
    piece.n_sample_types = 1;
    piece.sample_types = (Pprof__ValueType *[]){&type};
    write_piece(writer, &piece);
}

/* The last sample type is the one that pprof shows unless asked. */
static void write_head(struct writer *writer, const struct view *view)
{
    const struct model *model = view->model;
    write_string(writer, "");
    write_sample_type(writer, "calls", false);
    for (guint index = 0; index < writer->metrics->len; index++) {
        const char *name = writer->metrics->pdata[index];
        write_sample_type(writer, name, metric_is_time(name));
    }
    write_sample_type(writer, time_kind_names[view->query.time], true);

    /* Unless the mapping says that it has names and lines, pprof looks for the binary. */
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = MAPPING_ID;
    mapping.file = write_string(writer, model->programs->len ? model->programs->pdata[0] : "");
    mapping.has_functions = mapping.has_files = mapping.has_lines = true;

    Pprof__Profile piece = PPROF__PROFILE__INIT;
    piece.n_mappings = 1;
    piece.mappings = (Pprof__Mapping *[]){&mapping};
    piece.duration_ns = text_whole_ns(model->whole->elapsed_ns);
    write_piece(writer, &piece);
}

static void write_function(struct writer *writer, const struct row *row, const char *name)
{
    Pprof__Function function = PPROF__FUNCTION__INIT;
    Pprof__Line line = PPROF__LINE__INIT;
    Pprof__Location location = PPROF__LOCATION__INIT;
    function.id = line.function = location.id = row->index + 1;
    function.name = write_string(writer, name);
    /* pprof would demangle a name that equals its symbol, and cut out what is in brackets. */
    if (!g_str_equal(name, row->function->symbol))
        function.symbol = write_string(writer, row->function->symbol);
    function.file = write_string(writer, row->function->file);
    function.line = line.line = row->function->line;
    location.mapping = MAPPING_ID;
    location.n_lines = 1;
    location.lines = (Pprof__Line *[]){&line};

    Pprof__Profile piece = PPROF__PROFILE__INIT;
    piece.n_functions = piece.n_locations = 1;
    piece.functions = (Pprof__Function *[]){&function};
    piece.locations = (Pprof__Location *[]){&location};
    write_piece(writer, &piece);
}

/* `ids` is parallel to the rows of the path's aggregate. */
static void write_sample(struct writer *writer, const uint64_t *ids, Pprof__Label *label,
                         const struct call_path *path, uint64_t self_ns)
{
    g_array_set_size(writer->locations, 0);
    g_array_append_val(writer->locations, ids[path->row->index]);
    for (const struct call_path *each = path->parent; each; each = each->parent)
        g_array_append_val(writer->locations, ids[each->row->index]);

    guint count = writer->metrics->len + 2;
    g_autofree int64_t *values = g_new(int64_t, count);
    values[0] = path->sums.calls;
    for (guint index = 0; index < writer->metrics->len; index++)
        values[index + 1] =
            metrics_cost(metrics_find(path->sums.metrics, writer->metrics->pdata[index]).self);
    values[count - 1] = self_ns;

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_locations = writer->locations->len;
    sample.locations = (uint64_t *)writer->locations->data;
    sample.n_values = count;
    sample.values = values;
    sample.n_labels = label->key != 0;
    sample.labels = &label;

    Pprof__Profile piece = PPROF__PROFILE__INIT;
    piece.n_samples = 1;
    piece.samples = (Pprof__Sample *[]){&sample};
    write_piece(writer, &piece);
}

static void write_aggregate(struct writer *writer, const struct view *view,
                            const struct aggregate *aggregate)
{
    const struct model *model = view->model;
    Pprof__Label label = PPROF__LABEL__INIT;
    if (aggregate->name) {
        g_autofree char *name = label_of_group(model, aggregate);
        label.key = write_string(writer, model->grouping == GROUP_BY_THREAD ? "thread" : "process");
        label.text = write_string(writer, name);
    }

    g_autofree uint64_t *ids = g_new(uint64_t, aggregate->rows->len);
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct row *row = aggregate->rows->pdata[index];
        ids[index] = view_whole_row(view, row)->index + 1;
        /* A `count` function has no paths, so its calls stand alone. */
        if (row->function->mode == SELECTION_COUNT && query_includes(&view->query, row->function))
            write_sample(writer, ids, &label, &(struct call_path){.row = row, .sums = row->sums},
                         0);
    }
    g_autofree struct flame *flames = flame_derive(view, aggregate);
    for (guint index = 0; index < aggregate->paths->len; index++)
        if (flames[index].chosen)
            write_sample(writer, ids, &label, aggregate->paths->pdata[index],
                         flames[index].self_ns);
}

static bool pprof_write(FILE *out, const struct view *view, GError **error)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GPtrArray) metrics = metrics_measured(view->model);
    struct writer writer = {
        .out = out, .metrics = metrics, .pending = pending, .locations = locations};
    if (deflateInit2(&writer.stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return fail(error, "there is no memory left to compress the report; free some");

    const struct model *model = view->model;
    write_head(&writer, view);
    g_autoptr(GPtrArray) names = labels_of_rows(model, model->whole);
    for (guint index = 0; index < names->len; index++)
        write_function(&writer, model->whole->rows->pdata[index], names->pdata[index]);
    for (unsigned index = 0; index < view_aggregate_count(view); index++)
        write_aggregate(&writer, view, view_aggregate(view, index));
    compress_pending(&writer, Z_FINISH);
    deflateEnd(&writer.stream);
    return true;
}

const struct format pprof_format = {
    .name = "pprof",
    .extension = ".pprof",
    .write = pprof_write,
    .detail = DETAIL_PATHS,
    .binary = true,
};
