/* Events in the life of the process. The build picks one hooks_*.c. */
#ifndef OPAL_PROCESS_HOOKS_H
#define OPAL_PROCESS_HOOKS_H

#include <stdatomic.h>

void opal_on_fork_child(void (*handler)(void));

/* Clears the flag when the calling thread ends, so that a later thread can take over what it
 * guards. One flag per thread and library. */
void opal_clear_at_thread_exit(_Atomic bool *flag);

#endif
