/* For a program's own probes, which a rule names with probes=START,END. Valid C89 and C++.
 *
 *     void start(const struct selprof_function *function);    or    void start(void);
 */
#ifndef SELPROF_H
#define SELPROF_H

/* Each selected function has one, shared by all its copies in an executable or library. */
struct selprof_function {
    const char *name; /* as a report gives it */
    const char *file; /* absolute */
    unsigned line;
    void **slot; /* *slot is the probes' own: null at first, and shared by all threads */
};

#endif
