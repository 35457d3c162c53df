/* A program whose SELPROF_FIRMWARE lies elsewhere. */
#include "fixture.h"

static void work(void)
{
}

int main(void)
{
    work();
    selprof_write(board_write_file);
    return 0;
}
