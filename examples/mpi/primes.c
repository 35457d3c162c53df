/* Counts primes. Each rank gets an equal share of the numbers, which is no equal share of the work:
 * larger numbers have more divisors to try. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 2000000 };

static bool is_prime(unsigned number)
{
    for (unsigned divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

static unsigned count_primes(unsigned first, unsigned end)
{
    unsigned count = 0;
    for (unsigned number = first; number < end; number++)
        count += is_prime(number);
    return count;
}

static unsigned start_of_share(int rank, int ranks)
{
    return (unsigned long long)LIMIT * rank / ranks;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    unsigned own = count_primes(start_of_share(rank, ranks), start_of_share(rank + 1, ranks)), all;
    MPI_Allreduce(&own, &all, 1, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%u primes below %d\n", all, LIMIT);
    return MPI_Finalize();
}
