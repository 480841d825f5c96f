#include "mpi/profile/reporter.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mpi/job/gather.h"
#include "mpi/profile/part.h"
#include "mpi/profile/process.h"

/* These functions run in other processes that share our memory, on stacks of their own. */
#define ON_BORROWED_MEMORY __attribute__((no_sanitize("address", "thread")))

enum {
    STACK_SIZE = 1 << 16,
    MOST_VARIABLES = 1 << 14,
};

static struct {
    char command[PATH_MAX];
    const char *arguments[6];
    const char *variables[MOST_VARIABLES + 1];
    int sockets[2]; /* ours, and the reporter's standard input */
    int error;
    alignas(16) char stacks[2][STACK_SIZE];
} child;

static ON_BORROWED_MEMORY int become_reporter(void *)
{
    if (dup2(child.sockets[1], STDIN_FILENO) == STDIN_FILENO) {
        syscall(SYS_execve, child.command, child.arguments, child.variables);
    }
    child.error = errno;
    return 1;
}

/* Only a child that never calls exec can end without a SIGCHLD. So this one starts the reporter,
 * and leaves it an orphan. */
static ON_BORROWED_MEMORY int go_between(void *)
{
    if (clone(become_reporter, child.stacks[1] + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD,
              nullptr) < 0) {
        child.error = errno;
    }
    return 0;
}

/* It is no rank, so it is not profiled, and a mistyped setting is not its concern. */
static void choose_variables(void)
{
    size_t count = 0;
    for (char **entry = environ; entry != nullptr && *entry != nullptr && count < MOST_VARIABLES;
         entry++) {
        if (strncmp(*entry, "LD_PRELOAD=", 11) != 0 && strncmp(*entry, "WTIME_", 6) != 0) {
            child.variables[count++] = *entry;
        }
    }
    child.variables[count] = nullptr;
}

/* The folder above this part's has a link to the command. */
static void find_command(void)
{
    Dl_info part;
    const char *slash = dladdr(&child, &part) ? strrchr(part.dli_fname, '/') : nullptr;
    if (slash != nullptr) {
        snprintf(child.command, sizeof child.command, "%.*s/../wtime",
                 (int)(slash - part.dli_fname), part.dli_fname);
    }
}

/* Not fork, which would copy the page tables of a large program, and upsets some networks. */
static void spawn(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const pid_t between =
        clone(go_between, child.stacks[0] + STACK_SIZE, CLONE_VM | CLONE_VFORK, nullptr);
    if (between < 0) {
        child.error = errno;
    } else {
        waitpid(between, nullptr, __WCLONE);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

static void start(const char *task, const char *path)
{
    const char *arguments[] = {
        child.command, "finish", task, path, profile.settings.is_quiet ? "quiet" : "summary",
        nullptr};
    memcpy(child.arguments, arguments, sizeof arguments);
    find_command();
    choose_variables();
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, child.sockets) != 0) {
        child.error = errno;
        child.sockets[0] = -1;
        return;
    }
    spawn();
    close(child.sockets[1]);
}

static void feed(const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t sent = send(child.sockets[0], bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return;
        }
        bytes += sent > 0 ? sent : 0;
        size -= sent > 0 ? (size_t)sent : 0;
    }
}

/* Returns null, or else why the reporter has failed. */
static const char *wait_for_end(void)
{
    static char why[PATH_MAX + 128];
    char answer = 0;
    ssize_t got = 0;
    if (child.sockets[0] >= 0) {
        shutdown(child.sockets[0], SHUT_WR);
        while ((got = recv(child.sockets[0], &answer, 1, 0)) < 0 && errno == EINTR) {
        }
        close(child.sockets[0]);
    }
    if (child.error != 0) {
        snprintf(why, sizeof why, "cannot start %s: %s", child.command, strerror(child.error));
        return why;
    }
    return got == 1 ? nullptr : "the process that merges the ranks' figures has failed";
}

bool reporter_run(const char *task, const char *path, void (*put)(struct opal_writer *out),
                  const char **failure)
{
    const bool reports = !profile_is_joined() || profile.place.rank == 0;
    if (reports) {
        start(task, path);
    }
    job_gather_text(&profile.place, put, feed);
    if (reports) {
        *failure = wait_for_end();
    }
    int has_failed = reports && *failure != nullptr;
    if (profile_is_joined() && profile.place.size > 1) {
        MPI_Request request = MPI_REQUEST_NULL;
        PMPI_Ibcast(&has_failed, 1, MPI_INT, 0, profile.place.comm, &request);
        sync_wait_idly(&request, MPI_STATUS_IGNORE);
    }
    return !has_failed;
}

void reporter_put_figures(struct opal_writer *out)
{
    profile_put_part(out, (struct profile_occasion){.ended = "MPI_Finalize"});
    opal_put_bytes(out, "", 1);
}
