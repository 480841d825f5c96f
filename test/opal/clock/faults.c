/* The fast clock on a made-up machine, whose counter and kernel misbehave on demand. */
#include <math.h>
#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/fast.h"
#include "opal/clock/source.h"
#include "opal/clock/system.h"
#include "test/support/random.h"
#include "test/support/tap.h"

#define US OPAL_NS_PER_US
#define MS OPAL_NS_PER_MS
#define SECOND OPAL_NS_PER_S

static struct machine {
    int64_t kernel_ns;
    int64_t counter_set_ns; /* when the counter had counter_base */
    uint64_t counter_base;
    double ticks_per_ns;
    const char *source;
    int64_t delay_after_counter_ns;
    int64_t kernel_reads;
    int64_t readings_until_event;
    void (*event)(void);
} machine;

static struct opal_clock subject;

static struct tally {
    double previous_s;
    int64_t backwards;
    int64_t worst_ns; /* from the kernel's time */
    int64_t behind;
    int64_t past_own_bound;
} tally;

static uint64_t counter_now(void)
{
    const double elapsed_ns = (double)(machine.kernel_ns - machine.counter_set_ns);
    return machine.counter_base + (uint64_t)(elapsed_ns * machine.ticks_per_ns);
}

static void take_reading(void)
{
    if (--machine.readings_until_event == 0) {
        machine.event();
    }
    machine.kernel_ns += 10 + random_below(20);
}

struct opal_reading opal_counter_ordered(void)
{
    take_reading();
    const uint64_t ticks = counter_now();
    machine.kernel_ns += machine.delay_after_counter_ns;
    return (struct opal_reading){ticks, (uint32_t)ticks};
}

int64_t opal_system_clock_ns(void)
{
    take_reading();
    machine.kernel_reads++;
    return machine.kernel_ns;
}

bool opal_kernel_source(char name[OPAL_SOURCE_NAME_SIZE])
{
    snprintf(name, OPAL_SOURCE_NAME_SIZE, "%s", machine.source);
    return *name != '\0';
}

static void set_counter(uint64_t ticks, double ticks_per_ns)
{
    machine.counter_base = ticks;
    machine.counter_set_ns = machine.kernel_ns;
    machine.ticks_per_ns = ticks_per_ns;
}

static void boot(int64_t kernel_ns, double ticks_per_ns)
{
    machine = (struct machine){.kernel_ns = kernel_ns, .source = OPAL_COUNTER_NAME};
    set_counter(UINT64_C(1) << 40, ticks_per_ns);
    subject = (struct opal_clock)OPAL_CLOCK_INITIALIZER;
    opal_clock_position = 0;
    tally = (struct tally){};
    opal_clock_start(&subject);
}

static void read_once(void)
{
    const double previous_s = tally.previous_s;
    const int64_t before_ns = machine.kernel_ns - subject.origin_ns;
    const double seconds = opal_clock_seconds(&subject);
    const int64_t ns = (int64_t)opal_clock_ns(&subject);
    const int64_t ahead_ns = ns - (machine.kernel_ns - subject.origin_ns);
    /* Nanoseconds round down, so they may trail the seconds of the same tick by one. */
    tally.backwards += seconds < previous_s || opal_seconds_from_ns(ns + 4) < seconds;
    tally.previous_s = OPAL_MAX(tally.previous_s, seconds);
    tally.worst_ns = OPAL_MAX(tally.worst_ns, OPAL_MAX(ahead_ns, before_ns - ns));
    tally.behind += ns < before_ns || seconds < opal_seconds_from_ns(before_ns);
    tally.past_own_bound += ahead_ns > subject.error_ns;
}

/* Returns the kernel reads that each of the clock's reads took. */
static double read_for(int64_t duration_ns, int64_t gap_ns)
{
    const int64_t end_ns = machine.kernel_ns + duration_ns;
    const int64_t kernel_reads = machine.kernel_reads;
    double reads = 0;
    while (machine.kernel_ns < end_ns) {
        machine.kernel_ns += gap_ns;
        read_once();
        reads += 2;
    }
    return (double)(machine.kernel_reads - kernel_reads) / reads;
}

static bool was_right(void)
{
    return tally.backwards == 0 && tally.behind == 0 && tally.past_own_bound == 0 &&
           tally.worst_ns <= US;
}

static void boot_and_settle(void)
{
    boot(1000 * SECOND, 2.445);
    read_for(3 * SECOND + 100 * MS, 200 * US);
}

/* Forgives what happens in the next epoch, except a step back. A slowed counter stretches it. */
static bool recovers(void)
{
    const int64_t stretched_ns = (int64_t)((uint32_t)subject.state / machine.ticks_per_ns);
    read_for(OPAL_MAX(OPAL_EPOCH_MAX_NS, stretched_ns) + US, 200 * US);
    tally = (struct tally){.previous_s = tally.previous_s, .backwards = tally.backwards};
    read_for(3 * SECOND, 200 * US);
    return read_for(SECOND, 200 * US) < 0.05 && was_right();
}

static void check_healthy_machines(void)
{
    static const struct {
        int64_t uptime_ns;
        double ticks_per_ns;
        const char *what;
    } cases[] = {
        {-20, 2.445, "an OS clock that starts at zero"},
        {SECOND * 86400 * 300, 2.445, "an OS clock that is months old"},
        {SECOND, 0.024, "a 24 MHz counter"},
        {SECOND, 9.7, "a 9.7 GHz counter"},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(cases); i++) {
        boot(cases[i].uptime_ns, cases[i].ticks_per_ns);
        read_for(5 * MS, 0);
        const double asked = read_for(5 * SECOND, 100 * US);
        read_for(30 * SECOND, 100 * MS);
        read_for(30 * SECOND, 2 * SECOND);
        read_for(MS, 0);
        tap_check(was_right() && asked < 0.05, "%s: within %lld ns, and on the counter",
                  cases[i].what, (long long)tally.worst_ns);
    }
    boot(0, 2.445);
    subject.origin_ns = 0;
    read_for(SECOND, MS);
    tap_check(was_right() && subject.origin_ns == 0, "an origin of 0 is not taken for unset");

    boot_and_settle();
    read_for(3 * SECOND, SECOND);
    tap_check(read_for(60 * SECOND, 2 * SECOND) == 1, "a sparse read is one kernel read, no more");
}

static void check_a_year(void)
{
    boot_and_settle();
    machine.kernel_ns += SECOND * 86400 * 365;
    set_counter(UINT64_C(1) << 56, 1);
    read_for(SECOND, 100 * US);
    const uint64_t state = subject.state;
    const struct opal_shared_line *line = &subject.second_bits;
    int merged = 0;
    for (uint64_t tick = 0; tick < 100000; tick++) {
        merged += (tick * line->multiplier >> line->shift) ==
                  ((tick + 4) * line->multiplier >> line->shift);
    }
    tap_check(was_right() && (uint32_t)state > 0 && merged == 0,
              "after a year the double still resolves 4 ns");
}

static void check_counter_faults(void)
{
    static const struct {
        int64_t jump_ticks;
        double rate_factor;
        const char *what;
    } cases[] = {
        {-(INT64_C(1) << 40), 1, "resets"},
        {INT64_C(1) << 45, 1, "jumps far ahead"},
        {10000000, 1, "jumps ahead in the epoch"},
        {-1000000, 1, "jumps back in the epoch"},
        {0, 1.5, "speeds up"},
        {0, 0.999, "slows by 0.1%"},
        {0, 1.00001, "speeds up by 10 ppm"},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(cases); i++) {
        boot_and_settle();
        set_counter(counter_now() + (uint64_t)cases[i].jump_ticks, 2.445 * cases[i].rate_factor);
        tap_check(recovers(), "the counter %s: never backwards, right after an epoch",
                  cases[i].what);
    }
}

static void check_kernel_verdicts(void)
{
    boot_and_settle();
    machine.source = "hpet";
    read_for(SECOND + OPAL_EPOCH_MAX_NS, 200 * US);
    tap_check(read_for(3 * SECOND, 200 * US) == 1 && was_right() &&
                  opal_clock_verdict(&subject) == OPAL_COUNTER_NOT_THE_SOURCE,
              "when the kernel gives the counter up, so do we");
    machine.source = OPAL_COUNTER_NAME;
    tap_check(recovers(), "and we follow it back");

    boot(SECOND, 2.445);
    machine.source = "";
    tap_check(read_for(3 * SECOND, 200 * US) == 1 &&
                  opal_clock_verdict(&subject) == OPAL_COUNTER_SOURCE_UNKNOWN,
              "a kernel that does not name its source gets the benefit of no doubt");

    boot(SECOND, 2.445);
    machine.delay_after_counter_ns = 5 * US;
    read_for(SECOND, 200 * US);
    tap_check(subject.state == 0 && subject.calibration.samples == 0 && was_right() &&
                  opal_clock_verdict(&subject) == OPAL_COUNTER_CANNOT_CALIBRATE,
              "a sample whose thread was descheduled is dropped");
    machine.delay_after_counter_ns = 0;
    tap_check(recovers() && opal_clock_verdict(&subject) == OPAL_COUNTER_TRUSTED,
              "and the next good ones are used");

    tap_check(opal_clock_setting(" System\r") == OPAL_COUNTER_SWITCHED_OFF &&
                  opal_clock_setting("") == OPAL_COUNTER_TRUSTED &&
                  opal_clock_setting("systems") == OPAL_COUNTER_BAD_SETTING,
              "WTIME_CLOCK is read as people type it");
}

static int interrupted_renewals;
static int failed_children;

/* Long enough to outlive the epoch that the interrupted code may be about to publish. */
static void signal_handler(void)
{
    interrupted_renewals += subject.renewing;
    read_for(random_below(2) ? US : 300 * MS, random_below(2) ? 100 * US : 10 * MS);
}

/* The child goes on from a copy of this instant; then the parent does. */
static void fork_now(void)
{
    if (!subject.renewing) {
        return;
    }
    struct opal_clock parent;
    memcpy(&parent, &subject, sizeof parent);
    const struct machine parent_machine = machine;
    const struct tally parent_tally = tally;
    const uint64_t position = opal_clock_position;
    interrupted_renewals++;
    opal_clock_after_fork(&subject);
    failed_children += read_for(2 * SECOND, 200 * US) > 0.5 || !was_right();
    memcpy(&subject, &parent, sizeof parent);
    machine = parent_machine;
    tally = parent_tally;
    opal_clock_position = position;
}

static void check_interruptions(void (*event)(void), const char *what)
{
    bool right = true;
    interrupted_renewals = 0;
    for (int reading = 1; reading <= 60; reading++) {
        boot_and_settle();
        machine.kernel_ns += OPAL_EPOCH_MAX_NS;
        machine.event = event;
        machine.readings_until_event = reading;
        read_for(10 * US, 0);
        right = right && was_right() && recovers();
    }
    tap_check(right && interrupted_renewals >= 10 && failed_children == 0,
              "%s at each step of a renewal", what);
}

static void random_fault(void)
{
    const uint64_t size = random_of_any_size(44);
    switch (random_below(6)) {
    case 0:
        set_counter(size, machine.ticks_per_ns);
        break;
    case 1:
        set_counter(counter_now() + size, machine.ticks_per_ns);
        break;
    case 2:
        set_counter(counter_now() - size, machine.ticks_per_ns);
        break;
    case 3:
        set_counter(counter_now(), 0.02 + 4 * random_fraction());
        break;
    case 4:
        machine.kernel_ns += (int64_t)random_of_any_size(32);
        break;
    default:
        machine.source = random_below(4) ? OPAL_COUNTER_NAME : "acpi_pm";
    }
}

static void check_random_faults(void)
{
    int failed_seeds = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        random_state = seed;
        boot((int64_t)random_of_any_size(55), 0.02 + 4 * random_fraction());
        machine.event = random_fault;
        for (int round = 0; round < 40; round++) {
            machine.readings_until_event = 1 + random_below(100);
            const int64_t gap_ns = (int64_t)random_of_any_size(25);
            read_for((gap_ns + 100) * random_below(300) + 1, gap_ns);
        }
        machine.readings_until_event = 0;
        machine.source = OPAL_COUNTER_NAME;
        if (!recovers()) {
            printf("# seed %d: %lld steps back, %lld ns off\n", (int)seed,
                   (long long)tally.backwards, (long long)tally.worst_ns);
            failed_seeds++;
        }
    }
    tap_equal(failed_seeds, 0, "random runs of faults: never backwards, right after an epoch");
}

int main(void)
{
    check_healthy_machines();
    check_a_year();
    check_counter_faults();
    check_kernel_verdicts();
    check_interruptions(signal_handler, "a signal handler reads the clock");
    check_interruptions(fork_now, "the process forks");
    check_random_faults();
    return tap_done();
}
