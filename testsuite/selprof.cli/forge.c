/* Writes profiles whose figures are known exactly, for the tests of the reader and the formats.
 * Usage: forge SCENARIO FILE [NUMBER]. A tick is a nanosecond. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/catalog.h"
#include "abi/profile.h"

#define ONE (UINT64_C(1) << SELPROF_FRACTION_BITS)
#define AT(type, offset) ((struct selprof_##type *)(bytes + (offset)))
#define PATH(offset) AT(path, AT(node, offset)->path)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static char *bytes;
static struct selprof_header *header;
static struct selprof_context *stack;
static selprof_offset root;
static unsigned long number;
static FILE *catalog;

static selprof_offset take(size_t size)
{
    selprof_offset offset = header->size;
    header->size += (size + 7) & ~(size_t)7;
    return offset;
}

static uint64_t define(const char *symbol, const char *file, const char *mode)
{
    static unsigned count;
    count++;
    fprintf(catalog, "%c%016x%c%s%c%c%s%c%c%s%c%u%c1%c%c", SELPROF_ENTRY_PROBED, count, 0, mode, 0,
            0, symbol, 0, 0, file, 0, count, 0, 0, 0);
    return count;
}

static uint64_t function(const char *symbol)
{
    return define(symbol, "/src/a.c", "auto");
}

static void record_selection(const char *text)
{
    fprintf(catalog, "%c/src/a.sel%c%s%c", SELPROF_ENTRY_SELECTION, 0, text, 0);
}

static void start_thread(const char *name)
{
    selprof_offset thread = take(sizeof(struct selprof_thread));
    *AT(thread, thread) = (struct selprof_thread){.older = header->threads, .thread_count = 1};
    AT(thread, thread)->tid = thread;
    strcpy(AT(thread, thread)->name, name);
    header->threads = thread;

    selprof_offset offset = take(sizeof *stack);
    root = offset + offsetof(struct selprof_context, root);
    stack = AT(context, offset);
    *stack = (struct selprof_context){.current = header->base + root,
                                      .frames = take(8 * sizeof(struct selprof_frame)),
                                      .frame_capacity = 8,
                                      .older = header->contexts,
                                      .thread = thread};
    header->contexts = offset;
}

/* A block of finished, clocked calls. A `brief` function, if any, counts in the node's `calls`. */
static selprof_offset call(selprof_offset caller, uint64_t id, uint64_t calls, uint64_t total,
                           uint64_t self, uint64_t brief)
{
    struct selprof_site sites[] = {
        {id, 0, 0, 0}, {brief, offsetof(struct selprof_node, calls), 0, SELPROF_SITE_BRIEF}};
    selprof_offset nest = take(sizeof(struct selprof_nest) + sizeof sites);
    *AT(nest, nest) = (struct selprof_nest){1, sizeof(struct selprof_block), brief ? 2 : 1, 0};
    memcpy(AT(nest, nest) + 1, sites, sizeof sites);

    selprof_offset block = take(sizeof(struct selprof_block));
    selprof_offset path = take(sizeof(struct selprof_path));
    *AT(block, block) =
        (struct selprof_block){.root = {.calls = calls, .returns = calls, .path = path},
                               .caller = caller,
                               .nest = nest,
                               .older = stack->blocks};
    *AT(path, path) =
        (struct selprof_path){.clocked_calls = calls, .total = total, .self = self, .node = block};
    return stack->blocks = block;
}

static selprof_offset recurse(selprof_offset caller, uint64_t id, uint64_t calls, uint64_t self)
{
    selprof_offset node = call(caller, id, calls, 0, self, 0);
    PATH(node)->flags = SELPROF_PATH_RECURSIVE;
    PATH(node)->outer_anchor =
        PATH(caller)->flags ? PATH(caller)->outer_anchor : AT(node, caller)->path;
    return node;
}

static struct selprof_samples *record_samples(selprof_offset node, uint64_t total, uint64_t squares)
{
    selprof_offset offset =
        take(sizeof(struct selprof_attachment) + sizeof(struct selprof_samples));
    AT(attachment, offset)->kind = SELPROF_ATTACHED_SAMPLES;
    *(struct selprof_samples *)(AT(attachment, offset) + 1) =
        (struct selprof_samples){.total = total, .squares = squares};
    /* Of a kind that a later release may add. */
    PATH(node)->attachments = take(sizeof(struct selprof_attachment));
    *AT(attachment, PATH(node)->attachments) = (struct selprof_attachment){offset, UINT32_MAX};
    return (struct selprof_samples *)(AT(attachment, offset) + 1);
}

static void leave_open(selprof_offset node, uint64_t start, uint64_t callees)
{
    AT(node, node)->returns = (AT(node, node)->returns - 1) | SELPROF_CLOCKED;
    PATH(node)->clocked_calls--;
    struct selprof_frame *frame = AT(frame, stack->frames) + stack->depth++;
    *frame = (struct selprof_frame){.start = start, .callees = callees, .node = node};
    frame->outermost = !(PATH(node)->flags & SELPROF_PATH_RECURSIVE);
    stack->current = header->base + node;
}

/* 98 calls of the shortest duration, and 2 of the longest. */
static void record_durations(uint64_t id, uint64_t shortest, uint64_t longest)
{
    selprof_offset offset = take(sizeof(struct selprof_histogram));
    struct selprof_histogram *durations = AT(histogram, offset);
    *durations = (struct selprof_histogram){
        .function = id, .shortest = shortest, .longest = longest, .older = stack->histograms};
    stack->histograms = offset;
    durations->rows = take(SELPROF_ROWS * sizeof(selprof_offset));
    for (int late = 0; late < 2; late++) {
        unsigned bucket = selprof_bucket(late ? longest : shortest);
        selprof_offset row = take(SELPROF_ROW_BUCKETS * sizeof(uint64_t));
        ((selprof_offset *)(bytes + durations->rows))[bucket / SELPROF_ROW_BUCKETS] = row;
        ((uint64_t *)(bytes + row))[bucket % SELPROF_ROW_BUCKETS] = late ? 2 : 98;
    }
}

static void record_count(uint64_t id, uint64_t calls)
{
    selprof_offset ids = take(sizeof id);
    selprof_offset counters = take(sizeof(struct selprof_counters) + sizeof calls);
    memcpy(bytes + ids, &id, sizeof id);
    memcpy(AT(counters, counters) + 1, &calls, sizeof calls);
    AT(module_record, header->modules)->counted = ids;
    AT(module_record, header->modules)->counted_count = 1;
    AT(counters, counters)->module = header->modules;
    AT(thread, stack->thread)->counters = counters;
}

static void basic(void)
{
    record_selection("*\nwork\nwrok\n!absent\n");
    uint64_t work = function("work"), walk = function("walk");
    selprof_offset top = call(root, function("main"), 1, 9000000, 1000000, 0);
    call(top, work, 100, 2980000, 2980000, function("tiny"));
    record_durations(work, 10000, 1000000);
    recurse(call(top, walk, 2, 1000000, 400000, 0), walk, 50, 600000);
    call(top, define("quick", "/src/a.c", "time"), 1000, 20000, 20000, 0);

    selprof_offset hot = call(top, function("hot"), 1000000, 40, 40, 0);
    PATH(hot)->clocked_calls = 10;
    PATH(hot)->sampled_self = 3999960;
    record_samples(hot, 3999960, 10000);
    header->sample_gap = 1000;

    record_count(define("tally", "/src/a.c", "count"), 77);
    function("idle");
    start_thread("helper");
    call(root, work, 5, 500000, 500000, 0);
}

/* The calls that were picked for clocking took 100 ns each. */
static void call_unclocked(selprof_offset caller, const char *name, uint64_t calls,
                           uint64_t sampled)
{
    selprof_offset node = call(caller, function(name), calls, 0, 0, 0);
    PATH(node)->clocked_calls = 0;
    PATH(node)->sampled_self = (int64_t)sampled;
    PATH(caller)->sampled_self -= (int64_t)sampled;
    struct selprof_samples *samples =
        record_samples(node, sampled, sampled * header->sample_gap >> 2 * SELPROF_SQUARE_SHIFT);
    samples->extrapolated_calls = calls;
    samples->extrapolated_total = calls * 100;
}

static void extrapolated(void)
{
    header->sample_gap = 200000;
    selprof_offset top = call(root, function("main"), 1, 9000000, 9000000, 0);
    call_unclocked(top, "unseen", 1000, 0);
    call_unclocked(top, "disputed", 100000, 400000);
}

/* A clocked caller, from whose self time the sampler has moved 4 ms to its callee. */
static void split(void)
{
    selprof_offset top = call(root, function("main"), 1, 5000000, 5000000, 0);
    selprof_offset hot = call(top, function("hot"), 1000000, 0, 0, 0);
    PATH(hot)->clocked_calls = 0;
    PATH(hot)->sampled_self = 4000000;
    record_samples(hot, 4000000, 0);
    PATH(top)->sampled_self = -4000000;
}

/* `visit` re-enters `walk`, and `leaf` is called both beneath `visit` and beside it. */
static void reentered(void)
{
    uint64_t walk = function("walk"), leaf = function("leaf");
    selprof_offset outer = call(root, walk, 1, 9000000, 1000000, 0);
    selprof_offset visit = call(outer, function("visit"), 2, 6000000, 1000000, 0);
    call(recurse(visit, walk, 4, 2000000), leaf, 60, 3000000, 3000000, 0);
    call(outer, leaf, 40, 2000000, 2000000, 0);
    record_durations(leaf, 40000, 540000);
}

/* Ten calls of `get` are long, and NUMBER more are brief. */
static void accessor(void)
{
    uint64_t get = function("get");
    selprof_offset top = call(root, function("main"), 1, 9000000, 4000000, 0);
    call(top, function("loop"), 1, 3000000, 3000000, 0);
    call(top, get, 10, 2000000, 2000000, 0);
    PATH(call(top, function("user"), number, 0, 0, get))->clocked_calls = 0;
}

/* With NUMBER, its ticks are that many percent longer. */
static void killed(void)
{
    header->ns_per_tick += ONE * number / 100;
    header->flags = 0;
    uint64_t walk = function("walk");
    selprof_offset top = call(root, function("main"), 1, 0, 0, 0);
    AT(node, call(top, function("thrower"), 10, 1000000, 1000000, 0))->returns = 6;
    selprof_offset outer = call(top, walk, 1, 0, 0, 0), inner = recurse(outer, walk, 2, 0);
    leave_open(top, 1000000, 1000000);
    leave_open(outer, 4000000, 0);
    leave_open(inner, 5000000, 0);
    leave_open(inner, 6000000, 0);
    selprof_offset entered = call(inner, function("entered"), 1, 0, 0, 0);
    AT(node, entered)->returns = AT(node, entered)->path = 0;
    stack->flags = SELPROF_CONTEXT_JUMPED;
}

static void forked(void)
{
    header->flags |= SELPROF_PROFILE_FORKED;
    uint64_t id = function("main");
    selprof_offset top = call(root, id, 1, 0, 0, function("tiny"));

    call(top, function("child"), 3, 3000, 3000, 0);
    selprof_offset thrower = call(top, function("thrower"), 2, 0, 0, 0);
    AT(node, thrower)->returns = 7; /* five were entered before the fork */
    leave_open(top, 0, 3000);
    AT(node, top)->calls = 0;
}

static void limited(void)
{
    header->flags |= SELPROF_PROFILE_MERGED | SELPROF_PROFILE_INCOMPLETE;
    selprof_offset top = call(root, function("main"), 1, 9000, 5000, 0);
    PATH(call(top, function("late"), 4, 4000, 4000, 0))->flags =
        SELPROF_PATH_MERGED | SELPROF_PATH_APPROXIMATE;
}

static void names(void)
{
    static const char *const symbols[] = {"=SUM(1,\"2\")",
                                          "clear\033[2J",
                                          "bad\377byte",
                                          "_ZNK5MoneymlEi",
                                          "_ZNK5MoneyplEi",
                                          "_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_"
                                          "traitsIcESaIcEEESaIS5_EE9push_backERKS5_"};
    for (unsigned index = 0; index < COUNT(symbols); index++)
        call(root, function(symbols[index]), 1, 1000000, 1000000, 0);
    call(root, define("twin", "/src/one/b.c", "auto"), 1, 1000000, 1000000, 0);
    call(root, define("twin", "/src/two/b.c", "auto"), 1, 1, 1, 0);

    /* Each parameter names the one before it twice, so the name would have 2^35 parts. */
    char swelling[512] = "_Z1f1PIiiE";
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *digit; digit++)
        sprintf(strchr(swelling, 0), "S_IS%c_S%c_E", *digit, *digit);
    function(swelling);
    static char nested[1 << 20] = "_Z1f";
    memset(nested + 4, 'P', sizeof nested - 6);
    function(strcat(nested, "i"));
}

/* The functions in ./functions.txt. A line has the symbol, file and mode, each before a tab; then
 * calls, total, sampled squares (0 if clocked), the two durations of its histogram or 0 0, and 1 if
 * it calls the next line's function. */
static void listed(void)
{
    FILE *list = fopen("functions.txt", "r");
    char symbol[256], file[256], mode[8];
    unsigned long calls, total, squares, shortest, longest, calls_next;
    selprof_offset caller = root;
    while (fscanf(list, " %255[^\t] %255[^\t] %7s %lu %lu %lu %lu %lu %lu", symbol, file, mode,
                  &calls, &total, &squares, &shortest, &longest, &calls_next) == 9) {
        uint64_t id = define(symbol, file, mode);
        selprof_offset node = call(caller, id, calls, total, total, 0);
        if (caller != root)
            PATH(caller)->self -= total;
        caller = calls_next ? node : root;
        if (squares) {
            *PATH(node) = (struct selprof_path){.node = node};
            record_samples(node, total, squares);
            header->sample_gap = 1;
        }
        if (longest)
            record_durations(id, shortest, longest);
    }
    fclose(list);
}

/* Names that mean something in one format or another. Each has one traced call of a millisecond,
 * in a ring that has wrapped NUMBER times. */
static void hostile(void)
{
    static const char *const symbols[] = {
        "=SUM(1,\"2\")", "</script><!--<img src=x onerror='document.body.remove()'>",
        "a;b &amp; c",   "back\\N\\",
        "größe_名前",    "two\nlines#1",
        "bad\377byte"};
    strcpy(header->program, "</title><b>\n&\"");
    strcpy(AT(thread, stack->thread)->name, "<i>;\"\377");
    stack->ring = take(sizeof(struct selprof_ring) + COUNT(symbols) * sizeof(struct selprof_event));
    *AT(ring, stack->ring) = (struct selprof_ring){(number + 1) * COUNT(symbols), COUNT(symbols)};
    struct selprof_event *events = (struct selprof_event *)(AT(ring, stack->ring) + 1);
    for (unsigned index = 0; index < COUNT(symbols); index++) {
        selprof_offset node =
            call(root, define(symbols[index], "/src/<a>\n.c", "time"), 1, 1000000, 1000000, 0);
        ((struct selprof_site *)(AT(nest, AT(block, node)->nest) + 1))->flags = SELPROF_SITE_TRACED;
        events[index] = (struct selprof_event){
            .start = index * 1000000, .end = (index + 1) * 1000000, .node = node};
    }
}

/* NUMBER paths of 1,000 functions, each path with this many callees. */
static void tree(unsigned branching)
{
    char symbol[16];
    for (unsigned index = 0; index < 1000; index++) {
        sprintf(symbol, "f%u", index);
        function(symbol);
    }
    selprof_offset *nodes = calloc(number + 1, sizeof *nodes);
    nodes[0] = root;
    for (unsigned long index = 1; index <= number; index++)
        nodes[index] = call(nodes[(index - 1) / branching], index % 1000 + 1, 1, 10, 1, 0);
    free(nodes);
}

static void wide(void)
{
    tree(7);
}

static void deep(void)
{
    tree(1);
}

static void looped(void)
{
    basic();
    stack->older = header->contexts;
}

/* Overwrites a few words that are in use, chosen by the seed NUMBER. */
static void damage(void)
{
    srand(number);
    for (int left = 1 + rand() % 4; left;) {
        uint32_t *word = (uint32_t *)bytes + rand() % (header->size / sizeof *word);
        uint32_t values[] = {0, UINT32_MAX, rand(), rand() % header->size & ~7U, *word + 8};
        if (*word && word != &header->size) {
            *word = values[rand() % COUNT(values)];
            left--;
        }
    }
}

static const struct scenario {
    const char *name;
    void (*build)(void), (*spoil)(void);
} scenarios[] = {
    {"basic", basic, NULL},         {"killed", killed, NULL},
    {"forked", forked, NULL},       {"limited", limited, NULL},
    {"names", names, NULL},         {"wide", wide, NULL},
    {"deep", deep, NULL},           {"looped", looped, NULL},
    {"damaged", basic, damage},     {"hostile", hostile, NULL},
    {"listed", listed, NULL},       {"split", split, NULL},
    {"reentered", reentered, NULL}, {"extrapolated", extrapolated, NULL},
    {"accessor", accessor, NULL},
};

int main(int argc, char **argv)
{
    const struct scenario *scenario = scenarios;
    while (argc < 3 || strcmp(scenario->name, argv[1]))
        if (++scenario == scenarios + COUNT(scenarios))
            return 2;
    number = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
    bytes = calloc((2 << 20) + number * 300, 1);
    header = AT(header, 0);
    *header = (struct selprof_header){.format = SELPROF_FORMAT,
                                      .flags = SELPROF_PROFILE_EXITED,
                                      .base = 1 << 30,
                                      .size = sizeof *header,
                                      .pid = 100 + number,
                                      .start_unix_ns = number,
                                      .latest = 10000000,
                                      .ns_per_tick = ONE,
                                      .clocked_cost = 20 * ONE,
                                      .unclocked_cost = ONE,
                                      .program = "forged"};
    memcpy(header->magic, SELPROF_MAGIC, sizeof header->magic);
    header->modules = take(sizeof(struct selprof_module_record));

    char *text;
    size_t size;
    catalog = open_memstream(&text, &size);
    start_thread("first");
    scenario->build();
    fclose(catalog);
    struct selprof_module_record *module = AT(module_record, header->modules);
    module->catalog = take(size);
    module->catalog_size = size;
    memcpy(bytes + module->catalog, text, size);
    if (scenario->spoil)
        scenario->spoil();

    FILE *out = fopen(argv[2], "w");
    return !out || !fwrite(bytes, header->size, 1, out) || fclose(out);
}
