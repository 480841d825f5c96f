/* For systems with no monotonic clock: the time of day, with each step back taken out. */
#include "opal/clock/system.h"

#include <stdatomic.h>
#include <stddef.h>
#include <sys/time.h>

#include "opal/base/arithmetic.h"

static _Atomic int64_t latest_ns;
static _Atomic int64_t steps_back_ns;

int64_t opal_system_clock_ns(void)
{
    for (;;) {
        /* Both are loaded first, so a reading below them is a real step and not a race. */
        int64_t latest = atomic_load(&latest_ns);
        int64_t steps_back = atomic_load(&steps_back_ns);
        struct timeval day;
        gettimeofday(&day, nullptr);
        const int64_t now =
            opal_ns_from_parts(day.tv_sec, day.tv_usec * OPAL_NS_PER_US) + steps_back;
        if (now < latest) {
            atomic_compare_exchange_strong(&steps_back_ns, &steps_back, steps_back + latest - now);
        } else if (now == latest || atomic_compare_exchange_strong(&latest_ns, &latest, now)) {
            return now;
        }
    }
}

int64_t opal_system_clock_step_ns(void)
{
    return OPAL_NS_PER_US;
}

const char *opal_system_clock_name(void)
{
    return "gettimeofday";
}
