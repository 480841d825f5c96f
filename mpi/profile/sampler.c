#include "mpi/profile/sampler.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/stacks.h"
#include "mpi/profile/thread.h"

enum {
    /* Periods are in the thread's CPU time. They are not round numbers, so that they do not fall in
     * step with a periodic program. */
    FIRST_PERIOD_NS = 3907211,
    STEADY_PERIOD_NS = 4 * FIRST_PERIOD_NS,
    LAST_PERIOD_NS = 8 * FIRST_PERIOD_NS,
    SAMPLES_PER_PERIOD = 256,
    STACK_BYTES = 4096,
    RING_BYTES = 128 << 10,
    REGISTERS = __builtin_popcountll(OPAL_PERF_REGISTERS),
};

/* As perf_event_open(2) lays it out. */
struct sample {
    struct perf_event_header header;
    uint64_t time_ns;
    uint64_t abi;
    uint64_t registers[REGISTERS];
    uint64_t stack_room;
    unsigned char stack[STACK_BYTES];
    uint64_t stack_size;
};

static const struct sampler_ring no_ring;
static struct perf_event_mmap_page *_Atomic page;
static size_t page_size;
static int error;
static int event_file = -1; /* in the watcher's own descriptor table */
static uint64_t period_ns;

static struct sampler_ring *ring_of(struct perf_event_mmap_page *control)
{
    static_assert(offsetof(struct perf_event_mmap_page, data_tail) ==
                      offsetof(struct perf_event_mmap_page, data_head) + sizeof(uint64_t),
                  "the two lie as in struct sampler_ring");
    return (struct sampler_ring *)&control->data_head;
}

/* Samples are stamped with CLOCK_REALTIME, the one clock that a time namespace does not shift. */
static int open_event(bool is_without_kernel)
{
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = period_ns,
                                    .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER |
                                                   PERF_SAMPLE_STACK_USER,
                                    .sample_regs_user = OPAL_PERF_REGISTERS,
                                    .sample_stack_user = STACK_BYTES,
                                    .exclude_kernel = is_without_kernel,
                                    .exclude_hv = true,
                                    .use_clockid = true,
                                    .clockid = CLOCK_REALTIME};
    return (int)syscall(SYS_perf_event_open, &event, profile_lead.id, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

void sampler_watch_ring(void)
{
    if (profile_own_thread != nullptr) {
        profile_own_thread->ring = sampler_own_ring();
    }
}

/* The descriptor may be closed, since the mapping alone keeps the perf event alive. */
void sampler_begin(bool may_keep_descriptor)
{
    event_file = -1;
    if (page != nullptr) {
        return;
    }
    period_ns = may_keep_descriptor ? FIRST_PERIOD_NS : STEADY_PERIOD_NS;
    page_size = (size_t)getpagesize();
    int file = open_event(false);
    /* Most systems let users sample only their own code, and not their system calls. */
    file = file >= 0 ? file : open_event(true);
    void *mapping = file >= 0 ? mmap(nullptr, page_size + RING_BYTES, PROT_READ | PROT_WRITE,
                                     MAP_SHARED, file, 0)
                              : MAP_FAILED;
    error = file >= 0 ? 0 : errno;
    error = file >= 0 && mapping == MAP_FAILED ? ENOMEM : error;
    page = mapping != MAP_FAILED ? mapping : nullptr;
    if (error == 0 && may_keep_descriptor) {
        event_file = file;
    } else if (file >= 0) {
        close(file);
    }
}

void sampler_keep_pace(int64_t age_of_run_ns)
{
    uint64_t longer_ns = 2 * period_ns;
    if (event_file >= 0 && period_ns < LAST_PERIOD_NS &&
        (uint64_t)age_of_run_ns > SAMPLES_PER_PERIOD * period_ns &&
        ioctl(event_file, PERF_EVENT_IOC_PERIOD, &longer_ns) == 0) {
        stacks_lock();
        period_ns = longer_ns;
        stacks_unlock();
    }
}

/* The lead thread reads the ring without a lock, so no other thread may unmap it. */
void sampler_end(void)
{
    if (lead_is_this_thread && page != nullptr) {
        stacks_lock();
        void *mapping = atomic_exchange(&page, nullptr);
        sampler_watch_ring();
        munmap(mapping, page_size + RING_BYTES);
        stacks_unlock();
    }
}

void sampler_forget(void)
{
    page = nullptr;
    sampler_watch_ring();
}

const char *sampler_complaint(void)
{
    switch (error) {
    case 0:
        return nullptr;
    case EACCES:
    case EPERM:
        return "the system forbids perf_event_open. 'sysctl kernel.perf_event_paranoid=2' allows "
               "it; "
               "a container also needs CAP_PERFMON";
    case ENOMEM:
        return "the samples need 132 KiB of locked memory a rank. Raise "
               "kernel.perf_event_mlock_kb, "
               "or ulimit -l";
    default:
        return "perf_event_open does not work here. It needs a kernel with CONFIG_PERF_EVENTS";
    }
}

const struct sampler_ring *sampler_own_ring(void)
{
    struct perf_event_mmap_page *control = page;
    return lead_is_this_thread && control != nullptr ? ring_of(control) : &no_ring;
}

static void copy_from_ring(void *to, uint64_t position, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)page + page_size;
    const size_t start = position % RING_BYTES;
    const size_t first_size = OPAL_MIN(size, RING_BYTES - start);
    memcpy(to, bytes + start, first_size);
    memcpy((unsigned char *)to + first_size, bytes, size - first_size);
}

static void take(const struct sample *sample, int64_t at_ns, uint32_t region)
{
    struct opal_walk walk = {.registers = OPAL_REGISTERS_OF_PERF(sample->registers),
                             .bytes = sample->stack,
                             .size = OPAL_MIN(sample->stack_size, sizeof sample->stack)};
    walk.origin = walk.registers.stack;
    walk.registers.code++;
    stacks_add(STACK_RUNNING, walk, at_ns, region, (int64_t)period_ns);
}

/* The ring's head is read before the lead thread's current call. In the other order, a sample from
 * a call that began in between would count as outside MPI. */
static void drain(const struct opal_region *region, int64_t started_ns)
{
    static struct sample sample;
    struct sampler_ring *ring = ring_of(page);
    const uint64_t head = atomic_load(&ring->head);
    const struct profile_thread *thread = profile_lead.thread;
    const int64_t call_ns = thread != nullptr && atomic_load(&thread->inside) != nullptr
                                ? atomic_load(&thread->inside_since_ns)
                                : INT64_MAX;
    struct timespec day;
    clock_gettime(CLOCK_REALTIME, &day);
    const int64_t shift_ns = (int64_t)wtime_ns() - (day.tv_sec * OPAL_NS_PER_S + day.tv_nsec);
    for (uint64_t tail = OPAL_LOAD(ring->tail); tail < head; tail += sample.header.size) {
        copy_from_ring(&sample, tail, offsetof(struct sample, abi));
        const int64_t at_ns = (int64_t)(sample.time_ns + (uint64_t)shift_ns);
        if (sample.header.size == 0) {
            break;
        }
        if (sample.header.type == PERF_RECORD_SAMPLE && sample.header.size == sizeof sample &&
            at_ns < call_ns && profile_is_recording()) {
            copy_from_ring(&sample, tail, sizeof sample);
            take(&sample, at_ns, lead_region_at(region, started_ns, at_ns));
        }
    }
    atomic_store(&ring->tail, head);
}

/* If the lock is taken, its holder is draining the ring already. Signals are blocked so that a
 * handler of the program's cannot longjmp away while the lock is held. */
OPAL_COLD void sampler_drain_leaving(const struct opal_region *region, int64_t started_ns)
{
    const int saved_errno = errno;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (stacks_try_lock()) {
        if (page != nullptr) {
            drain(region, started_ns);
        }
        stacks_unlock();
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = saved_errno;
}

OPAL_COLD void sampler_drain(void)
{
    const struct opal_region *region =
        profile_lead.regions != nullptr ? profile_lead.regions->current : nullptr;
    sampler_drain_leaving(region, region != nullptr ? lead_start_of(region) : 0);
}
