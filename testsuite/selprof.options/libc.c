/* Calls that GCC folds or drops, that libc's headers wrap or rename, and that return oddly.
 * glibc's inline atoi calls strtol, which this file does not. */
#include <alloca.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static jmp_buf place;
static char text[8] = "1";

int main(void)
{
    if (setjmp(place)) {
        puts("two");
        exit(0);
    }
    printf("one\n");
    char *copy = (char *)alloca(4);
    memcpy(copy, text, 4);
    memcpy(text + 4, copy, 4);
    free(malloc(1));
    int number = 0;
    if (strlen(text) != 1 || strlen(copy) != 1 || atoi(text) != 1 ||
        sscanf(text, "%d", &number) != 1 || read(open("/dev/null", O_RDONLY), text, number) != 0)
        return 1;
    longjmp(place, 1);
}
