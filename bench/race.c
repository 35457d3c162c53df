/* race ROUNDS COMMAND... runs the commands in turn, ROUNDS times, so that all meet the same
 * machine. A command is words with blanks between, and no shell. For each it prints the lower
 * quartile of its wall time in milliseconds, or, with -p, of the number that it prints. */
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static double run(const char *command, bool prints_result)
{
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
    double start = now_ms();
    if (!words[0] || posix_spawnp(&child, words[0], &actions, NULL, words, environ) ||
        waitpid(child, &status, 0) < 0 || status) {
        fprintf(stderr, "race: failed: %s\n", command);
        exit(1);
    }
    double result = now_ms() - start;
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
    bool prints_result = argc > 1 && strcmp(argv[1], "-p") == 0;
    char **commands = argv + 2 + prints_result;
    long count = argv + argc - commands;
    long rounds = count > 0 ? strtol(commands[-1], NULL, 10) : 0;
    if (rounds < 1) {
        fputs("usage: race [-p] ROUNDS COMMAND...\n", stderr);
        return 2;
    }
    double *results = calloc(count * rounds, sizeof *results);
    for (long round = 0; round < rounds; round++) {
        for (long i = 0; i < count; i++)
            results[i * rounds + round] = run(commands[i], prints_result);
    }
    for (long i = 0; i < count; i++) {
        qsort(results + i * rounds, rounds, sizeof *results, ascending);
        printf("%.4f%c", results[i * rounds + rounds / 4], i + 1 < count ? ' ' : '\n');
    }
    free(results);
    return 0;
}
