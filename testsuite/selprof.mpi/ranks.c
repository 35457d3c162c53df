/* Rank R calls `step` 1000 * (R + 1) times. Rank 2 lags behind, and rank 1 never calls `output`. */
#include <mpi.h>

#include "testsuite/programs/fixture.h"

static volatile int sink;

static void step(void)
{
    sink++;
}

static void output(void)
{
    sink++;
}

static void solve(int rank)
{
    for (int count = 0; count < 1000 * (rank + 1); count++)
        step();
    nap(rank == 2 ? 1000 : 10);
}

int main(int argc, char **argv)
{
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    solve(rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank != 1)
        output();
    if (rank == 0)
        printf("%d\n", sum);
    return MPI_Finalize();
}
