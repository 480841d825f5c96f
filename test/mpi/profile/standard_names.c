/* No MPI here has a Fortran binding with these names of the standard's, so with BINDING this is
 * one. Without, it is a program that calls them as Fortran would. */
#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

void mpi_bcast_c_f08_(void *buffer, const int64_t *count, const MPI_Fint *type,
                      const MPI_Fint *root, const MPI_Fint *comm, MPI_Fint *status);
void mpi_allreduce_c_f08ts_(void *in, void *out, const int64_t *count, const MPI_Fint *type,
                            const MPI_Fint *op, const MPI_Fint *comm, MPI_Fint *status);
void mpi_reduce_fts_(void *in, void *out, const MPI_Fint *count, const MPI_Fint *type,
                     const MPI_Fint *op, const MPI_Fint *root, const MPI_Fint *comm,
                     MPI_Fint *status);

#ifdef BINDING
static void give(MPI_Fint *status, int value)
{
    if (status != nullptr) {
        *status = value;
    }
}

void mpi_bcast_c_f08_(void *buffer, const int64_t *count, const MPI_Fint *type,
                      const MPI_Fint *root, const MPI_Fint *comm, MPI_Fint *status)
{
    give(status, PMPI_Bcast(buffer, (int)*count, MPI_Type_f2c(*type), *root, MPI_Comm_f2c(*comm)));
}

void mpi_allreduce_c_f08ts_(void *in, void *out, const int64_t *count, const MPI_Fint *type,
                            const MPI_Fint *op, const MPI_Fint *comm, MPI_Fint *status)
{
    give(status, PMPI_Allreduce(in, out, (int)*count, MPI_Type_f2c(*type), MPI_Op_f2c(*op),
                                MPI_Comm_f2c(*comm)));
}

void mpi_reduce_fts_(void *in, void *out, const MPI_Fint *count, const MPI_Fint *type,
                     const MPI_Fint *op, const MPI_Fint *root, const MPI_Fint *comm,
                     MPI_Fint *status)
{
    give(status, PMPI_Reduce(in, out, *count, MPI_Type_f2c(*type), MPI_Op_f2c(*op), *root,
                             MPI_Comm_f2c(*comm)));
}
#else
int main(void)
{
    int in[5] = {};
    int out[5];
    MPI_Init(nullptr, nullptr);
    const MPI_Fint type = MPI_Type_c2f(MPI_INT);
    const MPI_Fint op = MPI_Op_c2f(MPI_SUM);
    const MPI_Fint comm = MPI_Comm_c2f(MPI_COMM_WORLD);
    const MPI_Fint root = 0;
    MPI_Fint status = 0;
    mpi_bcast_c_f08_(in, &(int64_t){3}, &type, &root, &comm, nullptr);
    mpi_allreduce_c_f08ts_(in, out, &(int64_t){2}, &type, &op, &comm, nullptr);
    mpi_reduce_fts_(in, out, &(MPI_Fint){5}, &type, &op, &root, &comm, &status);
    return MPI_Finalize() + status;
}
#endif
