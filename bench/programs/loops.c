/* A function with three loops that take 70, 20 and 10% of its time. */
enum { CELLS = 2048, TENTH = 2 * CELLS, ROUNDS = 200000 };

float cells[10 * TENTH];
volatile int tenth = TENTH;

__attribute__((noinline)) void three_loops(int n)
{
    for (int i = 0; i < 7 * n; i++)
        cells[i] = cells[i] * 0.5F + 1;
    for (int i = 7 * n; i < 9 * n; i++)
        cells[i] = cells[i] * 0.5F + 1;
    for (int i = 9 * n; i < 10 * n; i++)
        cells[i] = cells[i] * 0.5F + 1;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int round = 0; round < (argc > 1 ? ROUNDS / 40 : ROUNDS); round++)
        three_loops(tenth);
}
