/* Functions that run and wait in many ways. Each scenario prints the checks on their running times,
 * from its threads' own processor clocks, which a busy machine does not change. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>

#include "testsuite/programs/fixture.h"
#include "testsuite/programs/unseen_switch.h"

#define SELECTED __attribute__((noinline)) static

static volatile long sum;

static double cpu_ms_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double cpu_ms(void)
{
    return cpu_ms_of(CLOCK_THREAD_CPUTIME_ID);
}

static void compute(double ms)
{
    for (double end = cpu_ms() + ms; cpu_ms() < end;)
        continue;
}

static void expect(const char *what, double ms, double share)
{
    printf("%s %f %f\n", what, ms * (1 - share) - 0.5, ms * (1 + share) + 0.5);
}

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, function, NULL) == 0);
    return thread;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double served_ms, stored_ms;

SELECTED void do_store(void)
{
    pthread_mutex_lock(&lock);
    stored_ms -= cpu_ms();
    compute(1);
    nap(1);
    stored_ms += cpu_ms();
    pthread_mutex_unlock(&lock);
}

SELECTED void do_serve(void)
{
    compute(0.5);
    nap(1);
    do_store();
}

static void *serve_all(void *unused)
{
    double before = cpu_ms();
    for (int i = 0; i < 30; i++)
        do_serve();
    double used = cpu_ms() - before;
    pthread_mutex_lock(&lock);
    served_ms += used;
    pthread_mutex_unlock(&lock);
    return unused;
}

static void mixed(void)
{
    pthread_t other = start(serve_all);
    serve_all(NULL);
    pthread_join(other, NULL);
    expect("running do_serve", served_ms, 0.05);
    expect("self_running do_serve", served_ms - stored_ms, 0.15);
    expect("cpu -", cpu_ms_of(CLOCK_PROCESS_CPUTIME_ID), 0.1);
    puts("total do_serve 210 2*run");
}

static int questions[2], answers[2];

SELECTED void do_think(void)
{
    for (double end = now_ms() + 0.012; now_ms() < end;)
        continue;
}

SELECTED void do_ask(void)
{
    char byte = 0;
    MUST(write(questions[1], &byte, 1) == 1 && read(answers[0], &byte, 1) == 1);
}

static void *answer(void *unused)
{
    for (char byte; read(questions[0], &byte, 1) == 1;) {
        for (double end = now_ms() + 0.005; now_ms() < end;)
            continue;
        MUST(write(answers[1], &byte, 1) == 1);
    }
    return unused;
}

static void pin(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    MUST(sched_setaffinity(0, sizeof one, &one) == 0);
}

/* Each wait is shorter than the computing before it. */
static void brief(void)
{
    enum { EXCHANGES = 3000 };
    pin();
    MUST(pipe(questions) == 0 && pipe(answers) == 0);
    start(answer);
    double before = cpu_ms();
    for (int i = 0; i < EXCHANGES; i++) {
        do_think();
        do_ask();
    }
    printf("# used %f\n", cpu_ms() - before);
    printf("running do_think %f run\n", EXCHANGES * 0.012 * 0.85);
}

SELECTED void do_look_up(int key)
{
    sum += key;
    if (key == 2 * HOT_CALLS)
        nap(150);
    if (key == 3 * HOT_CALLS)
        compute(150);
}

SELECTED void do_search(void)
{
    for (int key = 0; key < 4 * HOT_CALLS; key++)
        do_look_up(key);
}

static void sampled(void)
{
    double before = cpu_ms();
    do_search();
    double used = cpu_ms() - before;
    expect("running do_search", used, 0.05);
    printf("sampled do_look_up 1\nrunning do_look_up 120 %f\ntotal do_look_up 240 run\n",
           used + 20);
}

static volatile double spun_ms;

SELECTED void *do_idle(void *unused)
{
    for (;;)
        pause();
    return unused;
}

SELECTED void *do_spin(void *unused)
{
    compute(60);
    spun_ms = cpu_ms();
    for (;;)
        pause();
    return unused;
}

SELECTED void do_await(void)
{
    start(do_idle);
    start(do_spin);
    while (!spun_ms)
        nap(1);
    nap(50);
}

/* Neither thread reaches a probe after its first. */
static void open_at_exit(void)
{
    do_await();
    expect("running do_spin", spun_ms, 0.05);
    puts("running do_idle 0 5\ntotal do_spin 110 run\nopen do_spin 1");
}

static void live(void)
{
    open_at_exit();
    fflush(stdout);
    MUST(system("$SELPROF report --format json -o live.json profile") == 0);
}

static void killed(void)
{
    start(do_idle);
    serve_all(NULL);
    expect("running do_serve", served_ms, 0.05);
    printf("running do_idle 0 5\ncpu - %f run\n", served_ms * 0.95);
    fflush(stdout);
    raise(SIGKILL);
}

SELECTED void do_fork(void)
{
    compute(20);
    pid_t child = fork();
    if (!child) {
        nap(40);
        compute(30);
        exit(0);
    }
    await_success(child);
}

static void forked(void)
{
    double before = cpu_ms();
    do_fork();
    struct rusage child;
    MUST(getrusage(RUSAGE_CHILDREN, &child) == 0);
    struct timeval used;
    timeradd(&child.ru_utime, &child.ru_stime, &used);
    /* The child's end comes after its last probe. */
    double most = cpu_ms() - before + (double)used.tv_sec * 1e3 + (double)used.tv_usec / 1e3 + 1;
    printf("running do_fork 48 %f\ntotal do_fork 160 2*run\ncpu - 48 %f\n", most, most + before);
}

static double produced_ms;
static ucontext_t host;
static struct fiber fiber;
static int (*switch_fiber)(ucontext_t *, const ucontext_t *);

SELECTED void do_switch(ucontext_t *from, const ucontext_t *to)
{
    MUST(switch_fiber(from, to) == 0);
}

SELECTED void do_produce(void)
{
    for (;;) {
        produced_ms -= cpu_ms();
        compute(2);
        nap(1);
        produced_ms += cpu_ms();
        do_switch(&fiber.context, &host);
    }
}

SELECTED void do_consume(void)
{
    for (int i = 0; i < 20; i++) {
        do_switch(&host, &fiber.context);
        compute(4);
    }
}

static void fibers(void)
{
    switch_fiber = switch_fiber ? switch_fiber : swapcontext;
    make_fiber(&fiber, do_produce, NULL);
    double before = cpu_ms();
    do_consume();
    expect("running do_produce", produced_ms, 0.05);
    expect("running do_consume", cpu_ms() - before - produced_ms, 0.05);
}

static void unseen_fibers(void)
{
    switch_fiber = switch_stacks;
    fibers();
}

SELECTED void do_filter(void)
{
    unsigned long value = sum;
    for (int i = 0; i < 200; i++)
        value = (value ^ value >> 7) * 0x9e3779b97f4a7c15;
    sum = (long)value;
}

static void become_real_time(void)
{
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1}))
        exit(77);
}

/* The call that blocks has no probes, so the sampler's chances lie outside all functions. */
static void run_bursts(int real_time_from)
{
    pin();
    double used = 0;
    for (int burst = 0; burst < 500; burst++) {
        if (burst == real_time_from)
            become_real_time();
        used -= cpu_ms();
        for (int i = 0; i < 2000; i++)
            do_filter();
        used += cpu_ms();
        usleep(300);
    }
    expect("running do_filter", used, 0.2);
    puts("sampled do_filter 1");
}

static void bursts(void)
{
    run_bursts(-1);
}

static void real_time(void)
{
    run_bursts(0);
}

/* The sampler has begun on the same processor, and gets it only between the bursts. */
static void real_time_later(void)
{
    run_bursts(70);
}

static void *hog(void *unused)
{
    for (;;)
        continue;
    return unused;
}

SELECTED void do_step(int steps)
{
    for (int i = 0; i < steps; i++)
        sum = (sum ^ sum >> 7) * 5 % 1000003;
}

/* The kernel may end a time slice at the runtime's own look at the processor clock. */
static void crowded(int steps, int calls)
{
    pin();
    start(hog);
    double before = now_ms();
    for (int i = 0; i < calls; i++)
        do_step(steps);
    printf("total do_step %f run\n", (now_ms() - before) * 0.75);
}

static void crowded_clocked(void)
{
    crowded(10000, 2000);
}

static void crowded_sampled(void)
{
    crowded(50, HOT_CALLS);
    puts("sampled do_step 1");
}

int main(int count, char **words)
{
#define SCENARIO(name)                         \
    if (count > 1 && !strcmp(words[1], #name)) \
    name()
    SCENARIO(mixed);
    SCENARIO(brief);
    SCENARIO(sampled);
    SCENARIO(open_at_exit);
    SCENARIO(live);
    SCENARIO(killed);
    SCENARIO(forked);
    SCENARIO(fibers);
    SCENARIO(unseen_fibers);
    SCENARIO(crowded_clocked);
    SCENARIO(crowded_sampled);
    SCENARIO(bursts);
    SCENARIO(real_time);
    SCENARIO(real_time_later);
    return 0;
}
