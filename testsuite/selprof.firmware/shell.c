/* A command loop that errors jump back to. Nothing in this file is selected. */
#include <setjmp.h>

#include "fixture.h"

SELPROF_FIRMWARE(1024, SELPROF_CLOCK(stepped_clock, 32), 1000);

void run_command(int number, jmp_buf prompt);

int main(void)
{
    static jmp_buf prompt;
    static int number;
    (void)setjmp(prompt);
    while (number < 4)
        run_command(number++, prompt);
    spend(1);
    selprof_write(board_write_file);
    return 0;
}
