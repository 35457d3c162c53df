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

static void clear_line(void *line)
{
    g_free(((struct task_line *)line)->name);
}

GArray *tasks_lines(const struct model *model)
{
    GArray *lines = g_array_new(false, false, sizeof(struct task_line));
    g_array_set_clear_func(lines, clear_line);
    const GArray *tasks = model->board->tasks;
    if (tasks->len < 2 || !scope_is_whole(&model->scope) || model->firmware.is_untimed)
        return lines;
    for (guint index = 0; index < tasks->len; index++) {
        const struct board_task *task = &g_array_index(tasks, struct board_task, index);
        struct task_line line = {text_duration("", task->cpu_ns),
                                 text_share(task->cpu_ns, aggregate_work_ns(model->whole)),
                                 text_printable(task->name)};
        g_array_append_val(lines, line);
    }
    return lines;
}

void tasks_write(struct page *page)
{
    const struct model *model = page->view->model;
    g_autoptr(GArray) lines = tasks_lines(model);
    if (!lines->len)
        return;
    putc('\n', page->out);
    write_line(page, STYLE_STRONG, "running", "%", "task or handler");
    for (guint index = 0; index < lines->len; index++) {
        const struct task_line *line = &g_array_index(lines, struct task_line, index);
        write_line(page, STYLE_PLAIN, line->running.text, line->share.text, line->name);
    }
    if (model->grouping == GROUP_NONE)
        putc('\n', page->out);
}
