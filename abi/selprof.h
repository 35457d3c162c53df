/* What a program may use of selprof. Valid C89 and C++. */
#ifndef SELPROF_H
#define SELPROF_H

/* For a program's own probes, which a rule names with probes=START,END:
 *
 *     void start(const struct selprof_function *function);    or    void start(void);
 *
 * Each selected function has one, shared by all its copies in an executable or library. */
struct selprof_function {
    const char *name; /* as a report gives it */
    const char *file; /* absolute */
    unsigned line;
    void **slot; /* *slot is the probes' own: null at first, and shared by all threads */
};

#ifdef __cplusplus
extern "C" {
#endif

/* Later reports of this process start from now, as after a warm-up. */
void selprof_reset(void);

#ifdef __cplusplus
}
#endif

#endif
