/* The profiler catches fatal signals, to save its figures. A program that asks who handles one is
 * told what it would have been told without the profiler. */
#include <signal.h>

#include "mpi/front/bind.h"

typedef typeof(signal) handler_setter;

static struct {
    typeof(sigaction) *sigaction;
    handler_setter *signal;
    handler_setter *sysv_signal;
} next;

#define FIND(name) next.name = (typeof(next.name))opal_symbol_find(OPAL_SYMBOL_NEXT, #name, nullptr)

static OPAL_CONSTRUCTOR void find_next(void)
{
    if (next.sysv_signal == nullptr) {
        FIND(sigaction);
        FIND(signal);
        FIND(sysv_signal);
    }
}

static void review(int number, struct sigaction *old, bool is_set)
{
    const struct front_part *part = front_loaded_part;
    if (part != nullptr && part->review_signal != nullptr) {
        part->review_signal(number, old, is_set);
    }
}

OPAL_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    find_next();
    const int status = next.sigaction(number, action, old);
    if (status == 0) {
        review(number, old, action != nullptr);
    }
    return status;
}

static sighandler_t reviewed(int number, sighandler_t old_handler)
{
    struct sigaction old = {.sa_handler = old_handler};
    if (old_handler != SIG_ERR) {
        review(number, &old, true);
    }
    return old.sa_handler;
}

OPAL_EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    find_next();
    return reviewed(number, next.signal(number, handler));
}

/* What glibc makes of signal() in a program that is compiled as strict ISO C. */
OPAL_EXPORT sighandler_t
__sysv_signal(int number, sighandler_t handler) /* NOLINT(bugprone-reserved-identifier) */
{
    find_next();
    return reviewed(number, next.sysv_signal(number, handler));
}
