#include "mpi/profile/fatal.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/job/say.h"
#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/saving.h"
#include "mpi/profile/timeline_file.h"

enum {
    SPARE_STACK_SIZE = 1 << 20
};

enum meaning {
    HARMLESS, /* or it cannot be caught */
    WARNING,  /* that the end is near, also if the program handles it */
    FAULT,    /* likewise, and the thread that gets it is the one to blame */
    MESSAGE,  /* a program that handles it may get thousands. Otherwise it ends the rank */
};

#define SIGNAL(signal, kind) [signal] = {.name = #signal, .meaning = (kind)}

/* By number. The real-time signals are added at the start. */
static struct caught {
    char name[16];
    enum meaning meaning;
    struct sigaction previous;
} signals[NSIG] = {
    SIGNAL(SIGHUP, WARNING),    SIGNAL(SIGINT, WARNING),  SIGNAL(SIGQUIT, WARNING),
    SIGNAL(SIGTERM, WARNING),   SIGNAL(SIGXCPU, WARNING), SIGNAL(SIGABRT, FAULT),
    SIGNAL(SIGBUS, FAULT),      SIGNAL(SIGFPE, FAULT),    SIGNAL(SIGILL, FAULT),
    SIGNAL(SIGSEGV, FAULT),     SIGNAL(SIGUSR1, MESSAGE), SIGNAL(SIGUSR2, MESSAGE),
    SIGNAL(SIGALRM, MESSAGE),   SIGNAL(SIGPIPE, MESSAGE), SIGNAL(SIGPROF, MESSAGE),
    SIGNAL(SIGVTALRM, MESSAGE), SIGNAL(SIGIO, MESSAGE),   SIGNAL(SIGPWR, MESSAGE),
    SIGNAL(SIGSTKFLT, MESSAGE), SIGNAL(SIGSYS, MESSAGE),  SIGNAL(SIGTRAP, MESSAGE),
    SIGNAL(SIGXFSZ, MESSAGE),
};

static _Atomic bool has_last_words;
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

static bool save(struct profile_occasion occasion, enum saving_purpose purpose)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    occasion.tells_where = true;
    const bool saved = saving_save(occasion, purpose);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return saved;
}

static void save_last_words(struct profile_occasion occasion, bool is_from_outside)
{
    static char line[3 * sizeof profile.part_path + 256];
    if (!may_save()) {
        return;
    }
    const bool saved = save(occasion, SAVING_AT_THE_END);
    /* One line for the job, from rank 0 or from the rank that ended it. */
    if (atomic_exchange(&has_last_words, true) || (profile.place.rank != 0 && is_from_outside)) {
        return;
    }
    char *end = stpcpy(stpcpy(stpcpy(line, "wtime profile: "), occasion.ended),
                       " came before MPI_Finalize; ");
    if (timeline_file_of_rank() != nullptr) {
        end = stpcpy(end, "each rank's timeline is in a file such as ");
        end = stpcpy(stpcpy(end, timeline_file_of_rank()), "; ");
    }
    end =
        stpcpy(end, saved ? "for what the ranks have saved, run: wtime report " : "cannot write ");
    stpcpy(stpcpy(end, saved ? profile.settings.output : profile.part_path), "\n");
    say_safely(line);
}

void profile_save_last_words(const char *ended)
{
    save_last_words((struct profile_occasion){.ended = ended, .has_backtrace = true}, false);
}

static void after_destructors([[maybe_unused]] int status, void *)
{
    profile_save_last_words("exit");
}

/* A library's destructor may yet call MPI_Finalize. What is registered now runs after them all. */
static __attribute__((destructor)) void on_exit_without_finalize(void)
{
    if (may_save() && on_exit(after_destructors, nullptr) != 0) {
        profile_save_last_words("exit");
    }
}

static void on_signal(int number, siginfo_t *info, void *context);

static bool is_installed(int number)
{
    struct sigaction current;
    return own_sigaction(number, nullptr, &current) == 0 && current.sa_sigaction == on_signal;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    static _Atomic bool has_seen_fault;
    const int saved_errno = errno;
    const struct caught *caught = &signals[number];
    const struct sigaction copy = caught->previous;
    const struct sigaction *previous = &copy;
    const bool is_fault = caught->meaning == FAULT;
    const bool is_own_doing = is_fault || number == SIGPIPE || number == SIGXFSZ;
    /* If it is not installed, a later handler of the program's is passing the signal on. */
    const bool is_first = is_installed(number);
    const struct profile_occasion occasion = {
        .ended = caught->name,
        /* A signal from outside may land on any thread, such as one of the MPI's. */
        .has_backtrace = is_own_doing || lead_is_this_thread,
        .signal_return = is_first ? __builtin_return_address(0) : nullptr};
    if (previous->sa_handler == SIG_DFL && is_first) {
        save_last_words(occasion, !is_own_doing);
        own_sigaction(number, previous, nullptr);
        raise(number);
    } else if (may_save() && !(is_fault && atomic_exchange(&has_seen_fault, true))) {
        /* The program may live on; and some runtimes fault all the time, on purpose. */
        save(occasion, SAVING_FOR_NOW);
    }
    errno = saved_errno;
    if (previous->sa_handler != SIG_DFL && (previous->sa_flags & SA_SIGINFO)) {
        previous->sa_sigaction(number, info, context);
    } else if (previous->sa_handler != SIG_DFL) {
        previous->sa_handler(number);
    }
}

/* With the mask and the flags that the program chose, so that its handler runs as it would have. */
static void catch_signal(int number)
{
    struct caught *caught = &signals[number];
    own_sigaction(number, nullptr, &caught->previous);
    struct sigaction ours = caught->previous;
    const bool is_default = caught->previous.sa_handler == SIG_DFL;
    ours.sa_sigaction = on_signal;
    ours.sa_flags |= SA_SIGINFO | (number == SIGSEGV ? SA_ONSTACK : 0);
    if (is_default) {
        ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    }
    if (is_default || (caught->previous.sa_handler != SIG_IGN && caught->meaning != MESSAGE)) {
        own_sigaction(number, &ours, nullptr);
    }
}

void profile_catch_signals(void)
{
    for (int number = 1; number < NSIG; number++) {
        if (number >= SIGRTMIN && number <= SIGRTMAX) {
            snprintf(signals[number].name, sizeof signals[number].name, "SIGRTMIN+%d",
                     (number - SIGRTMIN) % 100);
            signals[number].meaning = MESSAGE;
        }
        if (signals[number].meaning != HARMLESS) {
            catch_signal(number);
        }
    }
    is_catching = true;
}

/* It takes no real memory unless it is used. */
void profile_guard_stack(void)
{
    stack_t spare = {};
    if (sigaltstack(nullptr, &spare) != 0 || !(spare.ss_flags & SS_DISABLE)) {
        return;
    }
    spare = (stack_t){.ss_size = SPARE_STACK_SIZE,
                      .ss_sp = mmap(nullptr, SPARE_STACK_SIZE, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)};
    if (spare.ss_sp != MAP_FAILED) {
        sigaltstack(&spare, nullptr);
    }
}

void profile_review_signal(int number, struct sigaction *old, bool is_set)
{
    if (is_own_call || number <= 0 || number >= NSIG || signals[number].meaning == HARMLESS) {
        return;
    }
    if (old != nullptr && old->sa_sigaction == on_signal) {
        *old = signals[number].previous;
    }
    struct sigaction now;
    /* A child of vfork resets its signals while it still shares this memory. */
    if (is_set && is_catching && getpid() == profile.pid &&
        own_sigaction(number, nullptr, &now) == 0 && now.sa_handler == SIG_DFL) {
        catch_signal(number);
    }
}

void profile_release_signals(void)
{
    is_catching = false;
    for (int number = 1; number < NSIG; number++) {
        if (signals[number].meaning != HARMLESS && is_installed(number)) {
            own_sigaction(number, &signals[number].previous, nullptr);
        }
    }
}
