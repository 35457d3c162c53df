/* The probe contract: what the code that the plugin emits expects of the runtime.
 *
 * After inlining, the selected calls within one physical function form trees of fixed shape.
 * Such a tree is a nest, and its members are sites. For each call path that leads to a nest, a
 * context (a thread's or a fiber's) has a block of counters with a node for each site. So only a
 * nest's first site looks anything up:
 *
 *     entry of site 0:  context = selprof_context; caller = context->current;
 *                       block = context->base + the slot for caller and the nest's key;
 *                       if (block->key != key) block = selprof_find(nest);
 *     entry of a site:  count the call; context->current = node;
 *                       if (the countdown has run out) selprof_start(node);
 *     exit of a site:   count the return; if (it was clocked) selprof_stop(node);
 *                       context->current = the parent's node, or caller;
 *
 * A tail call keeps its frame, so that the exits follow it, unless two things hold. Each open site
 * is a re-entry, whose time an outer call takes. And the function was itself entered by a tail call
 * that kept its frame, whose exit will set `current` again. Then the returns are counted first, the
 * innermost site stays current, and the call is a jump. A cycle of tail calls so keeps at most two
 * frames for each function in it:
 *
 *     tail call:        if (!block->is_anchor && selprof_may_jump(node, ...)) { exits; jump; }
 *
 * No update can be divided, so a signal handler may run between any two. The runtime can also do
 * all of this for a probe: see abi/called.h. */
#ifndef SELPROF_ABI_PROBE_H
#define SELPROF_ABI_PROBE_H

#include <stdint.h>

#include "abi/symbol.h"

/* Where a record lies, in bytes from the start of the profile; 0 is none. */
typedef uint32_t selprof_offset;

/* A record's address in the running program, for probes that must reach it without arithmetic. */
typedef uint64_t selprof_address;

enum selprof_site_flag {
    /* An inlined body of a few instructions with no call or loop, which is shorter than a
     * probe; or calls in a loop that a probe would have kept from being optimised. It has a counter
     * in place of a node, and its time stays with its parent. */
    SELPROF_SITE_BRIEF = 1,
    SELPROF_SITE_TIMED = 2,    /* every call is clocked */
    SELPROF_SITE_RESUMED = 4,  /* the body of a coroutine: it takes time, but is not a call */
    SELPROF_SITE_TRACED = 8,   /* calls also go into the context's ring */
    SELPROF_SITE_STANDBY = 32, /* its probes are switched at run time: see abi/standby.h */
    SELPROF_SITE_NAMED = 16,   /* a rule names its function, so it is brief only in a loop */
    /* Brief, and no instruction counts each call: it shares another's counter, or its loop adds all
     * of them at once. */
    SELPROF_SITE_FREE = 64,
    /* Another thread's call, for which this one works: see abi/parallel.h. It is never entered, and
     * its time is that of the calls beneath it. */
    SELPROF_SITE_BORROWED = 128
};

struct selprof_site {
    uint64_t function; /* the id in the catalog */
    uint32_t offset;   /* of its node or counter, in bytes from the start of the block */
    uint16_t parent;   /* index of an earlier site; 0 for site 0 */
    uint16_t flags;
};

/* As a `parent`: this brief site stands for calls of site 0's function, from the same caller. */
#define SELPROF_PARENT_IS_CALLER UINT16_MAX

/* The most nodes in a nest; and the most struct selprof_site, of which a brief site may have many.
 */
#define SELPROF_MAX_NODES 4096
#define SELPROF_MAX_SITES 16384

/* As `frame_kib`: the function's frame may lie anywhere, under -fsplit-stack. */
#define SELPROF_SPLIT_STACK UINT16_MAX

/* Followed by site_count of struct selprof_site; the brief ones come last. */
struct selprof_nest {
    uint64_t key; /* a hash of all the rest; never 0 */
    uint32_t block_size;
    uint16_t site_count;
    uint16_t frame_kib;         /* about how much stack the physical function takes */
    uint64_t physical_function; /* a hash of its name; 0 if no exception can pass through it */
};

/* A node's `calls` holds a count in its low bits and a countdown above them. An entry adds one
 * to the countdown and goes to the runtime when that sets the top bit. The number of calls is
 * the sum of both parts, so one instruction counts, and one moves the countdown. */
#define SELPROF_COUNTDOWN_SHIFT 50
#define SELPROF_COUNT_MASK ((UINT64_C(1) << SELPROF_COUNTDOWN_SHIFT) - 1)

/* Also reads the counter of a brief site, which may be a node's `calls`. */
static inline uint64_t selprof_calls(uint64_t counter)
{
    return (counter + (counter >> SELPROF_COUNTDOWN_SHIFT)) & SELPROF_COUNT_MASK;
}

/* Set in a node's `returns` while one of its calls is being clocked. */
#define SELPROF_CLOCKED (UINT64_C(1) << 63)

/* Slots cache the offset of the block for each caller and nest. They lie in private memory, at a
 * fixed distance below the caller's node. The slots of neighbouring nodes overlap, but only one
 * node can reach a given slot with a given key, so comparing the block's key validates a hit. A
 * look-up is thus a single load, which matters because every call waits for it. */
#define SELPROF_SLOTS_BELOW (INT64_C(1) << 31)
#define SELPROF_SLOT_WINDOW 16384

static inline uint32_t selprof_slot_of(uint64_t key)
{
    return key % SELPROF_SLOT_WINDOW & -sizeof(selprof_offset);
}

/* In bytes from the caller's node. */
static inline int64_t selprof_slot_displacement(uint64_t key)
{
    return selprof_slot_of(key) - SELPROF_SLOTS_BELOW;
}

struct selprof_node {
    uint64_t calls;
    uint64_t returns;
    selprof_offset path; /* struct selprof_path, made at the first call */
    uint32_t site;       /* its index in the nest */
};

/* Followed by the nest's other nodes, and then its brief sites' counters. */
struct selprof_block {
    struct selprof_node root;
    uint64_t key;
    selprof_address context; /* the owner: no other context's thread counts here */
    selprof_offset caller;   /* a node of an older block, or the context's root */
    selprof_offset nest;
    selprof_offset older; /* the context's previous block */
    uint16_t merged;      /* made past the size limit: shared by all paths to its caller */
    uint16_t is_anchor;   /* for the probes: the root's path is neither recursive nor merged */
};

static inline uint32_t selprof_node_offset(uint32_t site)
{
    return site ? sizeof(struct selprof_block) + (site - 1) * sizeof(struct selprof_node) : 0;
}

/* A `count` site has its function's id in this section. It adds one to the word at the id's
 * address plus a bias, less one. The bias is the thread's own for the module, and odd;
 * an even one means that the thread has no counters yet. */
#define SELPROF_COUNTED_SECTION "selprof_counted"

/* Set in an id there: the function is entered whenever the one before it is, and has that count. */
#define SELPROF_SHARES_COUNTER (UINT64_C(1) << 63)

/* In place of an id: a loop adds to the counter before it only once, for all of its calls. */
#define SELPROF_BATCHED SELPROF_SHARES_COUNTER

/* An executable or shared library with probes. */
struct selprof_module {
    const char *catalog, *catalog_end;
    const uint64_t *counted, *counted_end;
    /* Where a thread finds its bias, from the thread pointer. A library cannot keep it
     * itself: static thread-local storage could make dlopen fail. */
    int64_t bias_tls_offset;
    uint64_t record; /* the runtime's; 0 at first */
    /* The same for its context's distance from `no_context`. While either is 0, a library's probes
     * take `no_context`, and so ask the runtime. */
    int64_t context_tls_offset;
};

/* The runtime's entry points, each named by SELPROF_SYMBOL. On x86-64 those that probes call
 * preserve every register but the result, and accept any stack alignment. On AArch64 each has a
 * wrapper, named by SELPROF_PRESERVING, that preserves all but x0, x16, x17, x30 and the flags.
 *
 *   context                   thread-local, for executables: points to a struct selprof_context
 *   no_context                the struct selprof_context in which every look-up misses
 *   find(nest) -> block       the nest's block under the current node; may set `context`
 *   adopt(block) -> block     the same for a block of another context, after an unseen switch
 *   start(node), stop(node)   the entry or exit is counted, and asks for the clock
 *   unwind(node)              an exception leaves the site
 *   counters(module) -> bias  give this thread counters for the module
 *   checkpoint() -> saved     note the calls now open
 *   rewind(saved)             end the calls entered since, as after a jump
 *
 * These follow the usual calling convention, but keep to the general registers, and spare x18:
 *
 *   enter(node), leave(node)  count and clock the entry or exit of a timed site
 *   may_jump(node, own return address, return address of the call if it keeps its frame) -> bool
 *   enter_resolver()          from an ifunc resolver that calls out of its file
 *   load(module)              from the module's first constructor
 *   personality(..., physical_function)
 *                             the unwinder passes a frame that has no clean-up code */

#endif
