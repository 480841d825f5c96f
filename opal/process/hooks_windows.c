#include "opal/process/hooks.h"

#include <windows.h>

static DWORD exit_slot = FLS_OUT_OF_INDEXES;

/* Windows has no fork. */
void opal_on_fork_child(void (*handler)(void))
{
    (void)handler;
}

static void WINAPI clear_flag(void *flag)
{
    atomic_store((_Atomic bool *)flag, false);
}

static BOOL WINAPI create_exit_slot([[maybe_unused]] INIT_ONCE *once,
                                    [[maybe_unused]] void *argument,
                                    [[maybe_unused]] void **context)
{
    exit_slot = FlsAlloc(clear_flag);
    return TRUE;
}

void opal_clear_at_thread_exit(_Atomic bool *flag)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, create_exit_slot, nullptr, nullptr);
    if (exit_slot != FLS_OUT_OF_INDEXES) {
        FlsSetValue(exit_slot, (void *)flag);
    }
}
