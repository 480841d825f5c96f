#include "mpi/interpose/errors.h"

#include <stdatomic.h>

const struct interpose_call errors_failed_call = {.name = "a call that has failed"};

#define EACH_SLOT(X)                                                                               \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)

/* In every binding a handler takes two addresses. An MPI may pass more after them. */
typedef void (*handler)(void *object, void *code, void *third, void *fourth);

static void call_handler(int slot, void *object, void *code, void *third, void *fourth);

#define DEFINE_STAND_IN(slot)                                                                      \
    static void stand_in_##slot(void *object, void *code, void *third, void *fourth)               \
    {                                                                                              \
        call_handler(slot, object, code, third, fourth);                                           \
    }
EACH_SLOT(DEFINE_STAND_IN)

#define NAME_STAND_IN(slot) stand_in_##slot,
static const handler stand_ins[] = {EACH_SLOT(NAME_STAND_IN)};
static _Atomic argument_word originals[OPAL_COUNT_OF(stand_ins)];

static void call_handler(int slot, void *object, void *code, void *third, void *fourth)
{
    ((handler)originals[slot])(object, code, third, fourth); /* NOLINT(performance-no-int-to-ptr) */
    if (interpose_outer != nullptr && interpose_outer != &interpose_own_work) {
        interpose_outer = &errors_failed_call;
    }
}

/* Replaces the program's handler with a stand-in. Each distinct handler takes one slot; when none
 * is left, the handler is passed to MPI unchanged. */
void errors_watch(struct event *, argument_word *function)
{
    for (size_t slot = 0; ERRORS_MAY_BE_HIDDEN && *function != 0 && slot < OPAL_COUNT_OF(originals);
         slot++) {
        argument_word known = 0;
        if (atomic_compare_exchange_strong(&originals[slot], &known, *function) ||
            known == *function) {
            *function = (argument_word)stand_ins[slot];
            return;
        }
    }
}
