/* Reduces with an operation that does not commute, and prints for each size whether that came out
 * right. */
#include <mpi.h>
#include <stdio.h>

enum {
    MOST_COUNT = 1 << 15
};

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void keep_first(void *first, void *second, int *count, [[maybe_unused]] MPI_Datatype *type)
{
    for (int i = 0; i < *count; i++) {
        ((int *)second)[i] = ((const int *)first)[i];
    }
}

int main(void)
{
    static int own[MOST_COUNT];
    static int result[MOST_COUNT];
    int rank = 0;
    MPI_Op op = MPI_OP_NULL;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Op_create(keep_first, 0, &op);
    for (int i = 0; i < MOST_COUNT; i++) {
        own[i] = rank + 1;
    }
    for (int count = MOST_COUNT / 32; count <= MOST_COUNT; count *= 2) {
        int wrong = 0;
        MPI_Allreduce(own, result, count, MPI_INT, op, MPI_COMM_WORLD);
        for (int i = 0; i < count; i++) {
            wrong += result[i] != 1;
        }
        if (rank == 0) {
            printf("%s ", wrong > 0 ? "wrong" : "right");
        }
    }
    return MPI_Finalize();
}
