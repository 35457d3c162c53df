/* The runtime's system calls, and the program's seccomp filters. A filter may kill the process for
 * a call that the program itself never makes. So the runtime keeps a copy of each filter that it
 * sees installed, runs it on its own calls first, and leaves out those that would be refused. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>

#include "runtime/linux/system.h"

struct filter {
    const struct filter *older;
    unsigned length;
    struct sock_filter rules[BPF_MAXINSNS];
};

/* They are taken to hold for all threads, as it is not known which ones inherit them. */
static const struct filter *filters;

bool selprof_is_readable(const void *start, size_t size)
{
    static uint32_t unused;
    enum { SMALLEST_PAGE = 4096 };
    uintptr_t first = (uintptr_t)start & -sizeof unused, end = (uintptr_t)start + size;
    for (uintptr_t word = first; word < end; word = (word | (SMALLEST_PAGE - 1)) + 1) {
        if (KERNEL(futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &unused, 0) == -EFAULT)
            return false;
    }
    return start && first < end;
}

struct filter *selprof_copy_filter(const struct sock_fprog *program)
{
    if (!selprof_is_readable(program, sizeof *program) || program->len > BPF_MAXINSNS ||
        !selprof_is_readable(program->filter, program->len * sizeof *program->filter))
        return NULL;
    struct filter *filter = port_private_memory(sizeof *filter);
    if (filter) {
        filter->length = program->len;
        selprof_copy(filter->rules, program->filter, program->len * sizeof *program->filter);
    }
    return filter;
}

struct filter *selprof_strict_filter(void)
{
    static struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    return selprof_copy_filter(&(struct sock_fprog){sizeof rules / sizeof *rules, rules});
}

void selprof_drop_filter(struct filter *filter)
{
    KERNEL(munmap, filter, sizeof *filter);
}

void selprof_obey_filter(struct filter *filter)
{
    filter->older = __atomic_load_n(&filters, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&filters, &filter->older, filter, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

static uint32_t calculate(unsigned operation, uint32_t left, uint32_t right)
{
    switch (operation) {
    case BPF_ADD:
        return left + right;
    case BPF_SUB:
        return left - right;
    case BPF_MUL:
        return left * right;
    case BPF_DIV:
        return right ? left / right : 0;
    case BPF_OR:
        return left | right;
    case BPF_AND:
        return left & right;
    case BPF_XOR:
        return left ^ right;
    case BPF_LSH:
        return left << right % 32;
    case BPF_RSH:
        return left >> right % 32;
    default:
        return -left;
    }
}

static uint32_t jump_of(struct sock_filter rule, uint32_t left, uint32_t right)
{
    switch (BPF_OP(rule.code)) {
    case BPF_JEQ:
        return left == right ? rule.jt : rule.jf;
    case BPF_JGT:
        return left > right ? rule.jt : rule.jf;
    case BPF_JGE:
        return left >= right ? rule.jt : rule.jf;
    case BPF_JSET:
        return left & right ? rule.jt : rule.jf;
    default:
        return rule.k;
    }
}

static uint32_t load(struct sock_filter rule, const struct seccomp_data *call,
                     const uint32_t *memory)
{
    switch (BPF_MODE(rule.code)) {
    case BPF_ABS:
        return ((const uint32_t *)call)[rule.k % sizeof *call / sizeof(uint32_t)];
    case BPF_MEM:
        return memory[rule.k % BPF_MEMWORDS];
    case BPF_LEN:
        return sizeof *call;
    default:
        return rule.k;
    }
}

/* Classic BPF. The kernel may not have checked it yet. */
static uint32_t verdict_of(const struct filter *filter, const struct seccomp_data *call)
{
    uint32_t accumulator = 0;
    uint32_t index = 0;
    uint32_t memory[BPF_MEMWORDS] = {0};
    for (uint64_t next = 0; next < filter->length; next++) {
        struct sock_filter rule = filter->rules[next];
        uint32_t operand = BPF_SRC(rule.code) == BPF_X ? index : rule.k;
        switch (BPF_CLASS(rule.code)) {
        case BPF_LD:
            accumulator = load(rule, call, memory);
            break;
        case BPF_LDX:
            index = load(rule, call, memory);
            break;
        case BPF_ST:
            memory[rule.k % BPF_MEMWORDS] = accumulator;
            break;
        case BPF_STX:
            memory[rule.k % BPF_MEMWORDS] = index;
            break;
        case BPF_ALU:
            accumulator = calculate(BPF_OP(rule.code), accumulator, operand);
            break;
        case BPF_JMP:
            next += jump_of(rule, accumulator, operand);
            break;
        case BPF_RET:
            return BPF_RVAL(rule.code) == BPF_A ? accumulator : rule.k;
        default:
            if (BPF_MISCOP(rule.code) == BPF_TAX)
                index = accumulator;
            else
                accumulator = index;
        }
    }
    return SECCOMP_RET_KILL;
}

static bool allows(const struct filter *filter, const struct seccomp_data *call)
{
    uint32_t action = verdict_of(filter, call) & SECCOMP_RET_ACTION_FULL;
    return action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG;
}

__attribute__((noinline)) bool selprof_would_allow(const struct filter *filter, long number, long a,
                                                   long b, long c, long d, long e, long f)
{
    const struct seccomp_data call = {(int)number,
                                      SECCOMP_ARCHITECTURE,
                                      (uintptr_t)selprof_ask_kernel,
                                      {(unsigned long)a, (unsigned long)b, (unsigned long)c,
                                       (unsigned long)d, (unsigned long)e, (unsigned long)f}};
    for (const struct filter *each = __atomic_load_n(&filters, __ATOMIC_ACQUIRE); each;
         each = each->older) {
        if (!allows(each, &call))
            return false;
    }
    return !filter || allows(filter, &call);
}

long selprof_ask_kernel(long number, long a, long b, long c, long d, long e, long f)
{
    if (__atomic_load_n(&filters, __ATOMIC_RELAXED) &&
        !selprof_would_allow(NULL, number, a, b, c, d, e, f))
        return -ENOSYS;
    return kernel_call(number, a, b, c, d, e, f);
}
