/* What the own probes of hooked.c call. */
#include "board.h"

void say(const char *word)
{
    while (*word)
        board_write_uart(word++, 1);
}
