/* What the generated wrappers do. Each call has one body, which its wrappers for C and for the
 * Fortran bindings share. The tool's hooks.h comes first, and supplies these:
 *
 *   struct tool_call          with a member `event`
 *   tool_enter(call, name)
 *   tool_forward(call)        just before the call is forwarded
 *   tool_return(call)         just after
 *   tool_disown(call)         before that, if callbacks have made calls that counted by themselves
 *   tool_succeed(call)        if the call has, after its hooks
 *   tool_leave(call)          last, also if a C++ error handler throws
 *   tool_abort()              the job is about to end */
#ifndef MPI_INTERPOSE_WRAPPER_H
#define MPI_INTERPOSE_WRAPPER_H

#include "mpi/interpose/errors.h"
#include "mpi/interpose/life.h"
#include "mpi/interpose/nesting.h"
#include "mpi/interpose/partners.h"
#include "mpi/interpose/traffic.h"
#include "mpi/interpose/wrapped.h"

/* What Fortran passes after the arguments. */
struct fortran_tail {
    job_fortran_int *status; /* mpi_f08 may leave it out */
    argument_word lengths[2];
};

#define INTERPOSE_PARAMETERS                                                                       \
    enum binding binding, opal_function next, const void *caller, struct fortran_tail tail
#define INTERPOSE_ARGUMENTS binding, next, caller, tail
#define INTERPOSE_BARE(...) __VA_ARGS__

/* On all systems where fronts are built, a variadic call passes integer arguments as an ordinary
 * call does. */
#define INTERPOSE_FORWARD(c_arguments, fortran_arguments)                                          \
    (binding_is_fortran(binding)                                                                   \
         ? (((void (*)(argument_word, ...))next)fortran_arguments, MPI_SUCCESS)                    \
         : ((int (*)(argument_word, ...))next)c_arguments)

#define INTERPOSE_SHARE_BODY(id, parameters, arguments)                                            \
    [[maybe_unused]] static OPAL_NOINLINE int shared_##id parameters                               \
    {                                                                                              \
        return inlined_##id arguments;                                                             \
    }

#define INTERPOSE_DESCRIBE(id, call_name, has_callbacks)                                           \
    static const char name_##id[] = call_name;                                                     \
    static const struct interpose_call call_##id[] = {                                             \
        {.name = name_##id, .runs_callbacks = (has_callbacks)},                                    \
        {.name = name_##id, .runs_callbacks = (has_callbacks), .is_fortran = true}};

#define INTERPOSE_COUNTED_BODY(id, name, pace, form, is_fatal, has_callbacks, parameters,          \
                               arguments, c_arguments, fortran_arguments, before, after)           \
    INTERPOSE_DESCRIBE(id, name, has_callbacks)                                                    \
    OPAL_INLINE int inlined_##id parameters                                                        \
    {                                                                                              \
        if (interpose_is_nested(name_##id, caller)) {                                              \
            if (is_fatal) {                                                                        \
                tool_abort();                                                                      \
            }                                                                                      \
            return INTERPOSE_FORWARD(c_arguments, fortran_arguments);                              \
        }                                                                                          \
        job_fortran_int own_status = MPI_SUCCESS;                                                  \
        tail.status = tail.status != nullptr ? tail.status : &own_status;                          \
        struct tool_call call                                                                      \
            __attribute__((cleanup(pace##_leave))) = {.event = EVENT_OF(form, caller)};            \
        struct event *const event = &call.event;                                                   \
        interpose_outer = &call_##id[binding_is_fortran(binding)];                                 \
        pace##_enter(&call, name_##id);                                                            \
        if (is_fatal) {                                                                            \
            tool_abort();                                                                          \
        }                                                                                          \
        INTERPOSE_BARE before;                                                                     \
        pace##_forward(&call);                                                                     \
        const int c_status = INTERPOSE_FORWARD(c_arguments, fortran_arguments);                    \
        if ((has_callbacks) && interpose_outer == nullptr) {                                       \
            tool_disown(&call);                                                                    \
        }                                                                                          \
        pace##_return(&call);                                                                      \
        if (!errors_has_call_failed(binding_is_fortran(binding) ? *tail.status : c_status)) {      \
            event->has_succeeded = true;                                                           \
            INTERPOSE_BARE after;                                                                  \
            pace##_succeed(&call);                                                                 \
        }                                                                                          \
        return c_status;                                                                           \
    }                                                                                              \
    INTERPOSE_SHARE_BODY(id, parameters, arguments)

/* Fortran's MPI_Pcontrol has no status, so none is looked at: `after` runs in any case. */
#define INTERPOSE_UNCOUNTED_BODY(id, name, pace, form, is_fatal, has_callbacks, parameters,        \
                                 arguments, c_arguments, fortran_arguments, before, after)         \
    INTERPOSE_DESCRIBE(id, name, has_callbacks)                                                    \
    OPAL_INLINE int inlined_##id parameters                                                        \
    {                                                                                              \
        if (interpose_is_nested(name_##id, caller)) {                                              \
            return INTERPOSE_FORWARD(c_arguments, fortran_arguments);                              \
        }                                                                                          \
        struct event own = EVENT_OF(form, caller);                                                 \
        struct event *const event = &own;                                                          \
        interpose_outer = &call_##id[binding_is_fortran(binding)];                                 \
        INTERPOSE_BARE before;                                                                     \
        const int c_status = INTERPOSE_FORWARD(c_arguments, fortran_arguments);                    \
        own.has_succeeded = c_status == MPI_SUCCESS;                                               \
        INTERPOSE_BARE after;                                                                      \
        interpose_outer = nullptr;                                                                 \
        return c_status;                                                                           \
    }                                                                                              \
    INTERPOSE_SHARE_BODY(id, parameters, arguments)

/* Two versions of the tool's hooks: `quick` is inlined, for calls that can take well under a
 * microsecond; `usual` is one copy that the hundreds of other calls share. */
#define INTERPOSE_STEPS(pace, linkage)                                                             \
    linkage void pace##_enter(struct tool_call *call, const char *name)                            \
    {                                                                                              \
        tool_enter(call, name);                                                                    \
    }                                                                                              \
    linkage void pace##_forward(struct tool_call *call)                                            \
    {                                                                                              \
        tool_forward(call);                                                                        \
    }                                                                                              \
    linkage void pace##_return(struct tool_call *call)                                             \
    {                                                                                              \
        tool_return(call);                                                                         \
    }                                                                                              \
    linkage void pace##_succeed(struct tool_call *call)                                            \
    {                                                                                              \
        tool_succeed(call);                                                                        \
    }                                                                                              \
    linkage void pace##_leave(struct tool_call *call)                                              \
    {                                                                                              \
        tool_leave(call);                                                                          \
        interpose_outer = nullptr;                                                                 \
    }

INTERPOSE_STEPS(quick, OPAL_INLINE)
INTERPOSE_STEPS(usual, static OPAL_NOINLINE)

#define INTERPOSE_WRAPPER(symbol, body, binding, parameters, arguments, ...)                       \
    static _Atomic opal_function next_##symbol;                                                    \
    static int wrap_##symbol parameters                                                            \
    {                                                                                              \
        const struct fortran_tail tail = {__VA_ARGS__};                                            \
        return body(binding, OPAL_LOAD(next_##symbol), __builtin_return_address(0),                \
                    tail INTERPOSE_BARE arguments);                                                \
    }

#define INTERPOSE_FORTRAN_TAIL job_fortran_int *error
#define INTERPOSE_FORTRAN_TEXT_TAIL                                                                \
    job_fortran_int *error, argument_word first_length, argument_word second_length

#define INTERPOSE_C_WRAPPER(...) INTERPOSE_WRAPPER(__VA_ARGS__, .status = nullptr)
#define INTERPOSE_FORTRAN_WRAPPER(...) INTERPOSE_WRAPPER(__VA_ARGS__, .status = error)
#define INTERPOSE_FORTRAN_TEXT_WRAPPER(...)                                                        \
    INTERPOSE_WRAPPER(__VA_ARGS__, .status = error, .lengths = {first_length, second_length})

#endif
