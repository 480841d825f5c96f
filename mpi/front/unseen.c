/* If the program has bypassed wtime, prints one line at exit that says how. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mpi/front/abi.h"
#include "mpi/front/bind.h"
#include "mpi/front/executable.h"
#include "mpi/front/lookup.h"
#include "mpi/front/slots.h"
#include "mpi/front/tool.h"
#include "mpi/job/launcher.h"
#include "mpi/job/say.h"
#include "mpi/wtime/foreign.h"

static pid_t loaded_by;
static bool started_with_mpi;

/* Whether this process has started any children since the wtime command exec'd it. */
static bool has_had_children(void)
{
    struct rusage ended = {};
    siginfo_t running;
    const char *before = getenv("WTIME_CHILD_FAULTS");
    getrusage(RUSAGE_CHILDREN, &ended);
    return before == nullptr || ended.ru_minflt != strtol(before, nullptr, 10) ||
           waitid(P_ALL, 0, &running, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static __attribute__((constructor)) void note_start(void)
{
    loaded_by = getpid();
    started_with_mpi = opal_symbol_find(OPAL_SYMBOL_NEXT, "PMPI_Init", nullptr) != nullptr;
}

static void explain_foreign_timer(void)
{
    const mpi_timer timer = wtime_foreign_timer();
    const void *address = nullptr;
    memcpy(&address, &timer, sizeof address);
    if (address != nullptr) {
        job_say("%s answered MPI_Wtime with another clock than wtime's. A tool gets wtime's by "
                "calling PMPI_Wtime; dlsym(RTLD_NEXT) gives it the MPI's own",
                lookup_file_of(address));
    }
}

static bool was_initialized(const struct abi *abi)
{
    int (*ask)(int *) = nullptr;
    int answer = 0;
    const void *address = lookup_beside(abi->library, "PMPI_Initialized");
    memcpy(&ask, &address, sizeof ask);
    return ask != nullptr && ask(&answer) == 0 && answer;
}

static bool is_in_executable(const void *address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return opal_in_one_object((const void *)getauxval(AT_PHDR), address);
}

static bool is_start_imported;

static bool look_for_start(const struct slot *slot, [[maybe_unused]] void **target)
{
    is_start_imported = is_start_imported || strncasecmp(slot->name, "MPI_Init", 8) == 0 ||
                        strncasecmp(slot->name, "MPI_Session_init", 16) == 0;
    return false;
}

/* Plain `wtime run` does not wrap MPI_Init, so it asks whether any loaded code refers to that. */
static void explain_shared_mpi(const char *library)
{
    if (front_tool.part_file != nullptr) {
        job_say("the program took its MPI functions straight from %s, with dlsym (as ctypes does) "
                "or by their PMPI_ names, so %s",
                library, front_tool.loss);
        return;
    }
    if (!started_with_mpi) {
        slots_review(look_for_start, false);
    }
    if (!started_with_mpi && !is_start_imported) {
        job_say(
            "the program looked its MPI functions up with dlsym, as ctypes does. A timer that it "
            "took straight from %s was the MPI's own",
            library);
    }
}

static void explain_unseen_mpi(void)
{
    const struct abi abi = abi_find(nullptr);
    if (abi.library != nullptr && !is_in_executable(abi.library)) {
        if (was_initialized(&abi)) {
            explain_shared_mpi(lookup_file_of(abi.library));
        }
        return;
    }
    const struct executable executable = executable_inspect();
    if (executable.holds_mpi && (front_tool.part_file != nullptr || !executable.holds_wtime)) {
        job_say("%s has its MPI linked in statically, so %s. Link it with %s",
                program_invocation_short_name, front_tool.loss,
                front_tool.part_file != nullptr ? "the shared MPI"
                                                : "the shared MPI, or with libwtime");
    } else if (front_tool.needs_every_call && launcher_started_this_process() &&
               !has_had_children()) {
        /* A script that has run other programs may have had one of those profiled. */
        job_say("%s made no MPI call, so %s", program_invocation_short_name, front_tool.loss);
    }
}

static __attribute__((destructor)) void explain(void)
{
    if (getenv("WTIME_PID") == nullptr || getpid() != loaded_by || launcher_rank() > 0) {
        return;
    }
    explain_foreign_timer();
    if (!front_has_seen_mpi) {
        explain_unseen_mpi();
    }
}
