#include "cli/commands/progress.h"

#include <unistd.h>

#include "cli/base/text.h"

#define MANY_FILES 16
#define PAUSE (100 * G_TIME_SPAN_MILLISECOND)
#define LINE_WIDTH 48

void progress_show(struct progress *progress, unsigned done)
{
    gint64 now = g_get_monotonic_time();
    if (progress->count < MANY_FILES || now - progress->shown_at < PAUSE || !isatty(STDERR_FILENO))
        return;
    progress->shown_at = now;
    fprintf(stderr, "\rMerging profile %s of %s", text_count(done + 1).text,
            text_count(progress->count).text);
}

void progress_clear(struct progress *progress)
{
    if (progress->shown_at)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
