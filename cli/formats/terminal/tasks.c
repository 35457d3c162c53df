#include "cli/formats/terminal/tasks.h"

#include "cli/model/board.h"

#define TIME_WIDTH 9
#define SHARE_WIDTH 8

static void write_line(const struct page *page, enum style style, const char *time,
                       const char *share, const char *name)
{
    page_put(page, style, TIME_WIDTH, time);
    page_put(page, style, SHARE_WIDTH, share);
    fputs("  ", page->out);
    page_put(page, style, 0, name);
    putc('\n', page->out);
}

void tasks_write(struct page *page)
{
    const struct model *model = page->view->model;
    const GArray *tasks = model->board->tasks;
    if (tasks->len < 2 || !scope_is_whole(&model->scope) || model->firmware.is_untimed)
        return;
    putc('\n', page->out);
    write_line(page, STYLE_STRONG, "running", "%", "task or handler");
    for (guint index = 0; index < tasks->len; index++) {
        const struct board_task *task = &g_array_index(tasks, struct board_task, index);
        g_autofree char *name = text_printable(task->name);
        write_line(page, STYLE_PLAIN, text_duration("", task->cpu_ns).text,
                   text_share(task->cpu_ns, aggregate_work_ns(model->whole)).text, name);
    }
    if (model->grouping == GROUP_NONE)
        putc('\n', page->out);
}
