#include "mpi/profile/blocked.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/stacks.h"
#include "mpi/profile/thread.h"

enum {
    TEXT_SIZE = 256,
    STACK_BYTES = 4096,
    /* The words of /proc's `syscall` file: the system call's number, its six arguments, the stack
     * pointer and the program counter. In a page fault, the number is -1 and there are no
     * arguments. */
    MOST_WORDS = 9,
};

/* False if the thread is running, or if the kernel does not say. */
static bool read_call(char text[TEXT_SIZE])
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/syscall", (long)profile_lead.id);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file >= 0 ? read(file, text, TEXT_SIZE - 1) : 0;
    if (file >= 0) {
        close(file);
    }
    text[OPAL_MAX(length, 0)] = '\0';
    return length > 0 && *text != 'r';
}

/* A system call counts as sleep if it waits for time, a lock, a signal or a child, or polls no
 * descriptor. Any other counts as I/O. */
static enum stack_kind state_in(const uint64_t *words)
{
    switch (words[0]) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_restart_syscall:
    case SYS_futex:
    case SYS_semop:
    case SYS_semtimedop:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait:
    case SYS_wait4:
    case SYS_waitid:
#ifdef SYS_pause
    case SYS_pause:
#endif
        return STACK_ASLEEP;
#ifdef SYS_select
    case SYS_select:
#endif
    case SYS_pselect6:
        return words[1] == 0 ? STACK_ASLEEP : STACK_IN_IO;
#ifdef SYS_poll
    case SYS_poll:
#endif
    case SYS_ppoll:
        return words[2] == 0 ? STACK_ASLEEP : STACK_IN_IO;
    default:
        return STACK_IN_IO;
    }
}

/* Copies through the kernel, because the stack may end, or be freed, at any point. process_vm_readv
 * makes a partial copy only of whole iovecs, so each page has its own. */
static size_t copy_stack(uintptr_t from, unsigned char *bytes)
{
    const size_t first_size = STACK_BYTES - from % STACK_BYTES;
    const struct iovec to = {.iov_base = bytes, .iov_len = STACK_BYTES};
    /* NOLINTBEGIN(performance-no-int-to-ptr): the address comes from a register. */
    const struct iovec pieces[] = {
        {.iov_base = (void *)from, .iov_len = first_size},
        {.iov_base = (void *)(from + first_size), .iov_len = STACK_BYTES - first_size}};
    /* NOLINTEND(performance-no-int-to-ptr) */
    const long size = syscall(SYS_process_vm_readv, profile.pid, &to, 1, pieces, 2, 0);
    return size > 0 ? (size_t)size : 0;
}

static bool is_outside_mpi(void)
{
    const struct profile_thread *thread = profile_lead.thread;
    return profile_is_recording() && (thread == nullptr || OPAL_LOAD(thread->inside) == nullptr);
}

bool blocked_look(int64_t weight_ns)
{
    static alignas(uintptr_t) unsigned char bytes[STACK_BYTES];
    char text[TEXT_SIZE];
    char again[TEXT_SIZE];
    uint64_t words[MOST_WORDS] = {};
    size_t count = 0;
    if (!is_outside_mpi() || !read_call(text)) {
        return false;
    }
    const int64_t now_ns = (int64_t)wtime_ns();
    const struct opal_region *region =
        profile_lead.regions != nullptr ? profile_lead.regions->current : nullptr;
    const uint32_t region_id = lead_region_at(region, 0, now_ns);
    for (char *next = text;
         count < MOST_WORDS && *next != '\n' && *next != '\0' && (count == 0 || *next == ' ');) {
        words[count++] = strtoull(next, &next, 0);
    }
    if (count < 3 || words[count - 2] == 0 || !is_outside_mpi()) {
        return false;
    }
    struct opal_walk walk = {.registers = {.code = words[count - 1] + 1, .stack = words[count - 2]},
                             .bytes = bytes,
                             .size = copy_stack(words[count - 2], bytes),
                             .origin = words[count - 2]};
    /* If the thread has run in the meantime, the copy may not match the registers, so it is
     * dropped. */
    walk.size = read_call(again) && strcmp(text, again) == 0 ? walk.size : 0;
    stacks_lock();
    stacks_add(state_in(words), walk, now_ns, region_id, weight_ns);
    stacks_unlock();
    return true;
}
