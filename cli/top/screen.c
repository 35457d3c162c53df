#include "cli/top/screen.h"

#include <curses.h>
#include <unistd.h>

#include "cli/formats/terminal/waits.h"
#include "cli/top/rates.h"

#define FOOT_LINES 1
#define TO_THE_TOP (-G_MAXINT / 2)
#define LINES_PER_WAIT 8 /* of the terminal */
#define BUSIEST_KEY 'b'
#define SWITCH_KEY 'o'

static const struct {
    int key;
    enum sort_key sort;
} sort_keys[] = {{'t', SORT_TOTAL}, {'s', SORT_SELF}, {'c', SORT_CALLS}, {'m', SORT_MEAN},
                 {'p', SORT_P99},   {'x', SORT_MAX},  {'n', SORT_NAME}};

bool screen_open(struct screen *screen, GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail(error, "top needs a terminal; in a script, use `selprof report --for 1s`");
    if (!newterm(NULL, stdout, stdin))
        return fail(error, "this system does not know the terminal; set TERM, as in TERM=xterm");
    cbreak();
    noecho();
    keypad(stdscr, true);
    curs_set(0);
    screen->switched = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return true;
}

void screen_close(struct screen *screen)
{
    g_hash_table_unref(screen->switched);
    g_free(screen->message);
    endwin();
}

/* A line that is too long runs on into the next, which then replaces it. */
static void draw_line(int line, attr_t attributes, const char *text)
{
    if (move(line, 0) == ERR)
        return;
    clrtobot();
    addstr(text);
    mvchgat(line, 0, -1, attributes, 0, NULL);
}

/* Moves the cursor, and scrolls to it. Returns its row, or -1. */
static int place_cursor(struct screen *screen, const GPtrArray *rows)
{
    int found = 0;
    screen->has_cursor = false;
    for (guint index = 0; index < rows->len; index++) {
        const struct function *function = ((struct row *)rows->pdata[index])->function;
        screen->has_cursor |= function->standby;
        found = function->id == screen->cursor ? (int)index : found;
    }
    if (!screen->has_cursor)
        return -1;
    found = CLAMP(found + screen->cursor_move, 0, (int)rows->len - 1);
    screen->cursor_move = 0;
    screen->cursor = ((struct row *)rows->pdata[found])->function->id;
    screen->first_row = CLAMP(screen->first_row, found - screen->page_rows + 1, found);
    return found;
}

/* Returns how many rows there are to scroll through. */
static int draw_rows(struct screen *screen)
{
    screen->view.width = COLS;
    const struct view view = view_of_table(&screen->view);
    g_autoptr(GPtrArray) waits = waits_find(&view, view.model->whole, LINES / LINES_PER_WAIT);
    int head_lines = rates_head_lines(view.model);
    int wait_lines = waits->len ? WAITS_HEAD_LINES + waits->len : 0;
    screen->page_rows = MAX(LINES - head_lines - wait_lines - FOOT_LINES, 1);
    g_autoptr(GPtrArray) rows = query_rows(&view.query, view.model->whole);
    for (guint index = rows->len; index--;) {
        const struct row *row = rows->pdata[index];
        if (!row_has_run(row) && !row->open &&
            !g_hash_table_contains(screen->switched, &row->function->id))
            g_ptr_array_remove_index(rows, index);
    }
    int count = rows->len, cursor_row = place_cursor(screen, rows);
    screen->first_row = MAX(MIN(screen->first_row, count - screen->page_rows), 0);
    g_ptr_array_remove_range(rows, 0, screen->first_row);
    g_ptr_array_set_size(rows, MIN((int)rows->len, screen->page_rows));

    g_autofree char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    rates_write(out, &view, rows, waits);
    fclose(out);
    g_auto(GStrv) texts = g_strsplit(text, "\n", -1);
    int wait_titles = waits->len ? head_lines + (int)rows->len + WAITS_HEAD_LINES - 1 : -1;
    for (int line = 0; texts[line]; line++) {
        bool is_titles = (line == head_lines - 1 && count) || line == wait_titles;
        bool has_cursor = cursor_row >= 0 && line == head_lines + cursor_row - screen->first_row;
        draw_line(line,
                  has_cursor              ? A_BOLD | A_UNDERLINE
                  : is_titles             ? A_REVERSE
                  : line < head_lines - 1 ? A_BOLD
                                          : A_NORMAL,
                  texts[line]);
    }
    return count;
}

static void draw(struct screen *screen)
{
    erase();
    int count = 0;
    if (screen->view.model)
        count = draw_rows(screen);
    else
        draw_line(0, A_NORMAL, "Measuring...");
    g_autoptr(GString) foot = g_string_new(screen->paused ? "PAUSED  " : "");
    if (count > screen->page_rows)
        g_string_append_printf(foot, "%d-%d of %d  ", screen->first_row + 1,
                               screen->first_row + screen->page_rows, count);
    if (screen->view.sort_is_chosen)
        g_string_append_printf(foot, "by %s  |  ", query_sort_names[screen->view.query.sort]);
    g_string_append(foot, "q quit  space pause  ");
    if (screen->has_cursor)
        g_string_append_printf(foot, "%c on/off  ", SWITCH_KEY);
    g_string_append_printf(foot, "%c busiest  ", BUSIEST_KEY);
    for (unsigned index = 0; index < G_N_ELEMENTS(sort_keys); index++)
        g_string_append_printf(foot, "%c %s  ", sort_keys[index].key,
                               query_sort_names[sort_keys[index].sort]);
    draw_line(LINES - 1, screen->message ? A_BOLD : A_DIM,
              screen->message ? screen->message : foot->str);
    refresh();
}

static void move_by(struct screen *screen, int rows)
{
    if (screen->has_cursor)
        screen->cursor_move = rows;
    else
        screen->first_row = MAX(screen->first_row + rows, 0);
}

static void handle_key(struct screen *screen, int key)
{
    const struct {
        int key, rows;
    } moves[] = {{KEY_UP, -1},
                 {KEY_DOWN, 1},
                 {KEY_PPAGE, -screen->page_rows},
                 {KEY_NPAGE, screen->page_rows},
                 {KEY_HOME, TO_THE_TOP}};
    for (unsigned index = 0; index < G_N_ELEMENTS(moves); index++)
        if (key == moves[index].key)
            move_by(screen, moves[index].rows);
    if (key != ERR)
        g_clear_pointer(&screen->message, g_free);
    if (key == SWITCH_KEY && screen->has_cursor) {
        g_hash_table_add(screen->switched, g_memdup(&screen->cursor, sizeof screen->cursor));
        screen->message = screen->toggle(screen);
    }
    for (unsigned index = 0; index < G_N_ELEMENTS(sort_keys); index++) {
        if (key == sort_keys[index].key) {
            screen->view.query.sort = sort_keys[index].sort;
            screen->view.sort_is_chosen = true;
            move_by(screen, TO_THE_TOP);
        }
    }
    if (key == BUSIEST_KEY) {
        screen->view.sort_is_chosen = false;
        move_by(screen, TO_THE_TOP);
    }
    screen->paused ^= key == ' ';
    /* A terminal that has hung up gives ERR at once, for ever. */
    screen->quit = key == 'q' || (key == ERR && !isatty(STDIN_FILENO));
}

void screen_show_until(struct screen *screen, gint64 deadline)
{
    gint64 left = deadline - g_get_monotonic_time();
    while (!screen->quit && (left > 0 || screen->paused)) {
        draw(screen);
        timeout(screen->paused ? -1 : (int)MIN(left / G_TIME_SPAN_MILLISECOND + 1, G_MAXINT));
        handle_key(screen, getch());
        left = deadline - g_get_monotonic_time();
    }
}
