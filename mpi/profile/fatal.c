#include "mpi/profile/fatal.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "mpi/job/say.h"
#include "mpi/profile/part.h"
#include "mpi/profile/process.h"

static struct caught {
    const char *name;
    int number;
    bool is_fault;
    struct sigaction previous;
} signals[] = {
    {.name = "SIGHUP", .number = SIGHUP},
    {.name = "SIGINT", .number = SIGINT},
    {.name = "SIGQUIT", .number = SIGQUIT},
    {.name = "SIGTERM", .number = SIGTERM},
    {.name = "SIGXCPU", .number = SIGXCPU},
    {.name = "SIGABRT", .number = SIGABRT, .is_fault = true},
    {.name = "SIGBUS", .number = SIGBUS, .is_fault = true},
    {.name = "SIGFPE", .number = SIGFPE, .is_fault = true},
    {.name = "SIGILL", .number = SIGILL, .is_fault = true},
    {.name = "SIGSEGV", .number = SIGSEGV, .is_fault = true},
};

static _Atomic bool has_last_words;
static _Atomic bool has_false_alarm;
static _Atomic bool is_catching;

/* Our own calls pass through the front too. glibc tells the compiler that sigaction never comes
 * back into this file, hence the volatile. */
static OPAL_THREAD_LOCAL volatile bool is_own_call;

static int own_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    is_own_call = true;
    const int status = sigaction(number, action, old);
    is_own_call = false;
    return status;
}

/* A forked child shares the parent's figures, not its file. */
static bool may_save(void)
{
    return profile_is_running() && getpid() == profile.pid && !atomic_load(&has_last_words);
}

static void say_safely(const char *text)
{
    struct job_shield shield;
    job_raise_shield(&shield);
    const ssize_t ignored = write(STDERR_FILENO, text, strlen(text));
    (void)ignored;
    job_lower_shield(&shield);
}

static bool save(const char *ended)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const bool saved = profile_save_part(ended, true);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return saved;
}

void profile_save_last_words(const char *ended)
{
    static char line[sizeof profile.part_path + 128];
    if (!may_save()) {
        return;
    }
    const bool saved = save(ended);
    /* One line for the job, from rank 0 or from the rank that ended it. */
    if (!atomic_exchange(&has_last_words, true) &&
        (profile.place.rank == 0 || strcmp(ended, "SIGTERM") != 0)) {
        char *end = stpcpy(stpcpy(line, "wtime profile: "), ended);
        end = stpcpy(end, saved ? " came before MPI_Finalize; each rank that can leaves a file for "
                                  "'wtime report', such as "
                                : " came before MPI_Finalize; cannot write ");
        stpcpy(stpcpy(end, profile.part_path), "\n");
        say_safely(line);
    }
}

static __attribute__((destructor)) void on_exit_without_finalize(void)
{
    profile_save_last_words("exit");
}

static void on_signal(int number, siginfo_t *info, void *context);

static bool is_installed(int number)
{
    struct sigaction current;
    return own_sigaction(number, NULL, &current) == 0 && current.sa_sigaction == on_signal;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    static _Atomic bool has_seen_fault;
    const int saved_errno = errno;
    const struct caught *caught = signals;
    while (caught->number != number) {
        caught++;
    }
    const struct sigaction copy = caught->previous;
    const struct sigaction *previous = &copy;
    /* If it is not installed, a later handler of the program's is passing the signal on. */
    if (previous->sa_handler == SIG_DFL && is_installed(number)) {
        profile_save_last_words(caught->name);
        own_sigaction(number, previous, NULL);
        raise(number);
    } else if (may_save() && !(caught->is_fault && atomic_exchange(&has_seen_fault, true))) {
        /* The program may live on; and some runtimes fault all the time, on purpose. */
        has_false_alarm = save(caught->name) || has_false_alarm;
    }
    errno = saved_errno;
    if (previous->sa_handler != SIG_DFL && (previous->sa_flags & SA_SIGINFO)) {
        previous->sa_sigaction(number, info, context);
    } else if (previous->sa_handler != SIG_DFL) {
        previous->sa_handler(number);
    }
}

/* With the mask and the flags that the program chose, so that its handler runs as it would have. */
static void catch_signal(struct caught *caught)
{
    own_sigaction(caught->number, NULL, &caught->previous);
    struct sigaction ours = caught->previous;
    ours.sa_sigaction = on_signal;
    ours.sa_flags |= SA_SIGINFO;
    if (caught->previous.sa_handler == SIG_DFL) {
        ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    }
    if (caught->previous.sa_handler != SIG_IGN) {
        own_sigaction(caught->number, &ours, NULL);
    }
}

void profile_catch_signals(void)
{
    for (struct caught *caught = signals; caught < signals + OPAL_COUNT_OF(signals); caught++) {
        catch_signal(caught);
    }
    is_catching = true;
}

void profile_review_signal(int number, struct sigaction *old, bool is_set)
{
    struct caught *caught = signals;
    while (caught < signals + OPAL_COUNT_OF(signals) && caught->number != number) {
        caught++;
    }
    if (is_own_call || caught == signals + OPAL_COUNT_OF(signals)) {
        return;
    }
    if (old != NULL && old->sa_sigaction == on_signal) {
        *old = caught->previous;
    }
    struct sigaction now;
    /* A child of vfork resets its signals while it still shares this memory. */
    if (is_set && is_catching && getpid() == profile.pid &&
        own_sigaction(number, NULL, &now) == 0 && now.sa_handler == SIG_DFL) {
        catch_signal(caught);
    }
}

void profile_release_signals(void)
{
    is_catching = false;
    for (const struct caught *caught = signals; caught < signals + OPAL_COUNT_OF(signals);
         caught++) {
        if (is_installed(caught->number)) {
            own_sigaction(caught->number, &caught->previous, NULL);
        }
    }
    /* The program has lived through a signal. */
    if (atomic_exchange(&has_false_alarm, false)) {
        unlink(profile.part_path);
    }
}
