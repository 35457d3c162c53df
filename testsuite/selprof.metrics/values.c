/* Calls with known values, of each kind and on each way out. */
#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum colour { RED, GREEN = -2 };

struct command {
    const char *name;
    char tag[4];
};

struct client {
    struct command *command;
    struct {
        enum colour colour : 4;
        bool is_admin;
    };
};

static volatile long sink;
static jmp_buf landing;

static void serve(struct client *c)
{
    sink += c != NULL;
}

static void tagged(struct command command)
{
    sink += command.tag[0];
}

static void paint(const struct client *c)
{
    sink += c->colour;
}

static bool is_even(int number, unsigned char weight)
{
    sink += weight;
    return number % 2 == 0;
}

static void spread(long number)
{
    sink += number;
}

static void descend(int kind, int depth)
{
    if (depth)
        descend(kind, depth - 1);
    else
        usleep(20000);
    sink++;
}

static void jump(int code)
{
    longjmp(landing, code);
}

static int split(int side)
{
    if (side == 1 && !fork()) {
        split(2);
        return 1;
    }
    return 0;
}

static void *spread_down(void *unused)
{
    for (long number = 299; number >= -1; number--)
        spread(number);
    return unused;
}

int main(void)
{
    char name[8] = "get";
    struct command command = {name, {'f', 'u', 'l', 'l'}};
    struct client client = {&command, {GREEN, true}}, idle = {NULL, {5, false}};
    for (int count = 0; count < 3; count++)
        serve(&client);
    strcpy(name, "\033\"<b>");
    serve(&client);
    serve(&idle);
    serve(NULL);
    tagged(command);
    paint(&client);
    paint(&idle);
    for (int number = 0; number < 5; number++)
        is_even(number, 200);

    for (long number = -1; number < 300; number++)
        spread(number);
    pthread_t thread;
    pthread_create(&thread, NULL, spread_down, NULL);
    pthread_join(thread, NULL);

    descend(7, 9);
    if (!setjmp(landing))
        jump(3);
    if (split(1))
        exit(0);
    wait(NULL);
    return 0;
}
