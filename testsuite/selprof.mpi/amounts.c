/* Two ranks pass known numbers of elements. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, sent[8] = {0}, received[8];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank) {
        MPI_Recv(received, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Request request;
        MPI_Isend(sent, 5, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(sent, received, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return MPI_Finalize();
}
