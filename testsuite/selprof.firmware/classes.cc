/* C++ without its library, as firmware has it. */
#include "fixture.h"

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(stepped_clock, 32), 1000);

template <int Time> struct guard {
    guard()
    {
        spend(Time);
    }
    ~guard()
    {
        spend(2 * Time);
    }
};

static void guarded()
{
    guard<5> held;
    [] { spend(1); }();
}

int main()
{
    guarded();
    selprof_write(board_write_file);
    return 0;
}
