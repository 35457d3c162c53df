#include "cli/import/readers.h"

#include "cli/import/scorep.h"
#include "cli/import/tau.h"
#include "selection/parse/source.h"

#define MAX_LINE_BYTES (256 * 1024)

/* Takes the tool from the first line that begins a block, and refuses overlong lines. */
static bool detect_tool(Filter *filter, const char *text, GError **error)
{
    unsigned first_entry = 0;
    for (filter->line = 1; *text; filter->line++) {
        text += strspn(text, " ");
        size_t length = strcspn(text, "\n");
        if (length > MAX_LINE_BYTES)
            return filter_fail(filter, error, "a line may have %d KiB at most; break it up",
                               MAX_LINE_BYTES >> 10);
        if (!first_entry && length && *text != '#')
            first_entry = filter->line;
        const struct foreign_block *block = filter->tool ? NULL : foreign_block_begun_by(text);
        if (block)
            filter->tool = block->tool;
        text += length + (text[length] == '\n');
    }
    filter->line = MAX(first_entry, 1);
    return filter->tool ||
           filter_fail(filter, error,
                       "this is neither a Score-P filter nor a TAU selection: no line begins a "
                       "block, as SCOREP_REGION_NAMES_BEGIN or BEGIN_EXCLUDE_LIST does");
}

static char *read_clean_text(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size;
    g_autofree char *message = source_read(path, &bytes, &size);
    if (!message)
        message = source_check(path, (struct slice){bytes, size});
    if (message) {
        fail(error, "%s", message);
        return NULL;
    }
    char *text = g_strndup(bytes, size);
    source_clean(text);
    return text;
}

Filter *readers_read(const char *path, GError **error)
{
    g_autofree char *text = read_clean_text(path, error);
    g_autoptr(Filter) filter = filter_new(path);
    if (!text || !detect_tool(filter, text, error))
        return NULL;
    filter->line = 0;
    bool read = (filter->tool == FOREIGN_TAU ? tau_read : scorep_read)(filter, text, error);
    return read ? g_steal_pointer(&filter) : NULL;
}
