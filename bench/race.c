/* race ROUNDS COMMAND... runs the commands in turn, ROUNDS times, so that all meet the same
 * machine. A command is words with blanks between, and no shell. For each it prints the lower
 * quartile of its wall time in milliseconds; with -c, of its processor time; and with -p, of the
 * number that it prints. */
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_WORDS = 64 };

extern char **environ;

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double in_ms(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

/* `measure` is the letter of the option, or 0. */
static double run(const char *command, char measure)
{
    bool prints_result = measure == 'p';
    char *line = strdup(command);
    char *words[MOST_WORDS + 1] = {strtok(line, " ")};
    for (int i = 1; i < MOST_WORDS && words[i - 1]; i++)
        words[i] = strtok(NULL, " ");
    FILE *output = prints_result ? tmpfile() : fopen("/dev/null", "w");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);

    pid_t child;
    int status = 0;
    struct rusage usage;
    double start = now_ms();
    if (!words[0] || posix_spawnp(&child, words[0], &actions, NULL, words, environ) ||
        wait4(child, &status, 0, &usage) < 0 || status) {
        fprintf(stderr, "race: failed: %s\n", command);
        exit(1);
    }
    double result =
        measure == 'c' ? in_ms(usage.ru_utime) + in_ms(usage.ru_stime) : now_ms() - start;
    char printed[64] = "";
    if (prints_result)
        result =
            pread(fileno(output), printed, sizeof printed - 1, 0) > 0 ? strtod(printed, NULL) : 0;
    posix_spawn_file_actions_destroy(&actions);
    fclose(output);
    free(line);
    return result;
}

static int ascending(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

int main(int argc, char **argv)
{
    bool has_option = argc > 1 && (strcmp(argv[1], "-c") == 0 || strcmp(argv[1], "-p") == 0);
    char measure = has_option ? argv[1][1] : '\0';
    char **commands = argv + 2 + has_option;
    long count = argv + argc - commands;
    long rounds = count > 0 ? strtol(commands[-1], NULL, 10) : 0;
    if (rounds < 1) {
        fputs("usage: race [-c|-p] ROUNDS COMMAND...\n", stderr);
        return 2;
    }
    double *results = calloc(count * rounds, sizeof *results);
    for (long round = 0; round < rounds; round++) {
        for (long i = 0; i < count; i++)
            results[i * rounds + round] = run(commands[i], measure);
    }
    for (long i = 0; i < count; i++) {
        qsort(results + i * rounds, rounds, sizeof *results, ascending);
        printf("%.4f%c", results[i * rounds + rounds / 4], i + 1 < count ? ' ' : '\n');
    }
    free(results);
    return 0;
}
