/* An error handler may leave a call by longjmp, which leaves interpose_outer set. So a call that
 * seems nested is checked by looking for a wrapper on the stack. */
#include "mpi/interpose/nesting.h"

#include <errno.h>
#include <unwind.h>

#include "opal/process/symbol.h"

enum {
    KNOWN_CALLERS = 8
};

OPAL_THREAD_LOCAL const struct interpose_call *interpose_outer;
const struct interpose_call interpose_own_work = {.name = "wtime"};

struct search {
    const void *caller;
    bool is_past_caller;
    bool has_found_wrapper;
};

static _Unwind_Reason_Code look_at(struct _Unwind_Context *frame, void *context)
{
    struct search *search = context;
    const void *address =
        (const void *)_Unwind_GetIP(frame); /* NOLINT(performance-no-int-to-ptr) */
    search->is_past_caller = search->is_past_caller || address == search->caller;
    search->has_found_wrapper =
        search->is_past_caller && opal_in_one_object(&interpose_own_work, address);
    return search->has_found_wrapper ? _URC_END_OF_STACK : _URC_NO_REASON;
}

OPAL_COLD bool interpose_judge_nesting(const void *caller)
{
    /* Unwinding takes microseconds, so callers that were found to be nested are remembered. */
    static OPAL_THREAD_LOCAL const void *known[KNOWN_CALLERS];
    static OPAL_THREAD_LOCAL unsigned known_count;
    if (interpose_outer == &interpose_own_work || interpose_outer->runs_callbacks) {
        return !interpose_outer->runs_callbacks;
    }
    for (int i = 0; i < KNOWN_CALLERS; i++) {
        if (known[i] == caller) {
            return true;
        }
    }
    const int saved_errno = errno;
    struct search search = {.caller = caller};
    _Unwind_Backtrace(look_at, &search);
    errno = saved_errno;
    if (search.has_found_wrapper) {
        known[known_count++ % KNOWN_CALLERS] = caller;
    }
    return search.has_found_wrapper;
}
