/* As a library: prints the file of each object that the process has loaded by the end of MPI. */
#include <link.h>
#include <mpi.h>
#include <stdio.h>

void work(void);

static int print_object(struct dl_phdr_info *object, [[maybe_unused]] size_t size, void *)
{
    return puts(object->dlpi_name) < 0;
}

void work(void)
{
    MPI_Init(nullptr, nullptr);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    dl_iterate_phdr(print_object, nullptr);
}
