/* Call sites that are hard to name. With PLUGIN defined, this is a library whose one function has
 * that name. */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef PLUGIN
#include <mpi.h>

void PLUGIN(void);
void PLUGIN(void)
{
    MPI_Barrier(MPI_COMM_WORLD); /* plugin */
    __asm__ volatile("");        /* or else the call may become a jump, which leaves no frame */
}
void (*entry)(void) = PLUGIN;
#else
#include "test/mpi/profile/scenario.h"
#include "test/support/work.h"

static volatile int calls;

static inline __attribute__((always_inline)) void inlined_wrapper(void)
{
    MPI_Barrier(MPI_COMM_WORLD); /* inlined */
}

static __attribute__((noinline)) void wrapper(void)
{
    MPI_Allreduce(MPI_IN_PLACE, &(int){}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* wrapper */
    calls++;
}

static void wrapped(void)
{
    inlined_wrapper(); /* one */
    inlined_wrapper(); /* other */
    for (int i = 0; i < 10; i++) {
        wrapper(); /* cheap */
        work_sleep_ns(world_rank * 30000000);
        wrapper(); /* costly */
    }
    calls++;
}

static void call_plugin(void *plugin)
{
    (*(void (**)(void))dlsym(plugin, "entry"))();
}

/* The second comes to lie where the first was. */
static void plugins(void)
{
    static const char *const paths[] = {"./first.so", "./second.so", "./first.so"};
    for (size_t i = 0; i < OPAL_COUNT_OF(paths); i++) {
        void *plugin = dlopen(paths[i], RTLD_NOW);
        call_plugin(plugin);
        dlclose(plugin);
    }
    void *plugin = dlopen("./third.so", RTLD_NOW);
    ranks_check(chdir("/") == 0, "it leaves its folder");
    call_plugin(plugin);
}

static void sizes(void)
{
    enum {
        SENDS = 64
    };
    static char bytes[SENDS][1024];
    MPI_Request requests[SENDS];
    for (int i = 0; i < 10; i++) {
        MPI_Bcast(bytes, 1000, MPI_BYTE, 0, MPI_COMM_WORLD);
    }
    for (int i = 0; i < SENDS; i++) {
        if (world_rank == 0) {
            MPI_Send_init(bytes[i], sizeof *bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
        } else {
            MPI_Recv_init(bytes[i], sizeof *bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
        }
    }
    MPI_Status statuses[SENDS];
    MPI_Startall(SENDS, requests);
    MPI_Waitall(SENDS, requests, statuses);
    for (int i = 0; i < SENDS; i++) {
        MPI_Request_free(&requests[i]);
    }
}

/* As a job does that runs from a folder of each node's own. */
static void vanishing(void)
{
    wrapper();
    unlink("copy1/sites");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {SCENARIO(wrapped), SCENARIO(plugins),
                                                SCENARIO(sizes), SCENARIO(vanishing)};
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
#endif
