/* Prints "ours" if MPI's timer reads between two reads of wtime's, at every stage of MPI's life. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static double latest_s;

static bool is_ours(void)
{
    double (*now)(void) = nullptr;
    void *address = dlsym(RTLD_DEFAULT, "wtime_now");
    if (address == nullptr) {
        return false;
    }
    memcpy(&now, &address, sizeof address);
    const double times_s[] = {now(), MPI_Wtime(), PMPI_Wtime(), now()};
    bool ordered = MPI_Wtick() == PMPI_Wtick();
    for (int i = 0; i < 4; i++) {
        ordered = ordered && latest_s <= times_s[i];
        latest_s = times_s[i];
    }
    return ordered;
}

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static bool is_ours_across_sessions(void)
{
    bool ours = true;
    for (int i = 0; i < 2; i++) {
        MPI_Session session = MPI_SESSION_NULL;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
        ours = ours && is_ours();
        MPI_Session_finalize(&session);
    }
    return ours;
}
#else
static bool is_ours_across_sessions(void)
{
    return is_ours(); /* this MPI has no sessions */
}
#endif

int main(int argc, char **argv)
{
    bool ours = is_ours();
    MPI_Init(&argc, &argv);
    ours = ours && is_ours() && is_ours_across_sessions();
    MPI_Finalize();
    fputs(ours && is_ours() ? "ours\n" : "theirs\n", stdout);
    return 0;
}
