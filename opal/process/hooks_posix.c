#include "opal/process/hooks.h"

#include <pthread.h>

static pthread_key_t exit_key;
static bool have_exit_key;

void opal_on_fork_child(void (*handler)(void))
{
    pthread_atfork(nullptr, nullptr, handler);
}

/* Other thread-exit destructors may still use what the flag guards, so the clearing is put off to
 * the next round of destructors. */
static void clear_flag(void *flag)
{
    static thread_local bool postponed;
    if (!postponed) {
        postponed = true;
        pthread_setspecific(exit_key, flag);
    } else {
        atomic_store((_Atomic bool *)flag, false);
    }
}

static void create_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, clear_flag) == 0;
}

void opal_clear_at_thread_exit(_Atomic bool *flag)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (have_exit_key) {
        pthread_setspecific(exit_key, (void *)flag);
    }
}
