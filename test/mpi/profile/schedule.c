/* When ranks save: often enough for a job that is killed, and seldom enough for a file system. */
#include "mpi/profile/schedule.h"

#include "test/support/tap.h"

/* The watcher may notice so much later that a time has come. */
static constexpr int64_t LATE_NS = 300 * OPAL_NS_PER_MS;
static constexpr int64_t MONTH_NS = OPAL_NS_PER_S * 3600 * 24 * 30;

int main(void)
{
    for (int64_t ranks = 1; ranks <= 100000; ranks *= 10) {
        int lost_too_much = 0;
        int told_too_late = 0;
        int saves_in_an_hour = 0;
        int64_t least_gap_ns = INT64_MAX;
        for (int64_t last_ns = 0, next_ns = 0; last_ns < MONTH_NS; last_ns = next_ns) {
            next_ns = schedule_next_save_ns(ranks, last_ns);
            /* The worst time to be killed is just before the next figures are in their file. */
            const int64_t killed_ns = next_ns + schedule_writing_ns(ranks) + 2 * LATE_NS;
            lost_too_much += killed_ns - last_ns > OPAL_MAX(20 * OPAL_NS_PER_S, killed_ns / 10);
            told_too_late +=
                schedule_stall_ns(ranks, last_ns) + schedule_writing_ns(ranks) + 2 * LATE_NS >
                20 * OPAL_NS_PER_S;
            saves_in_an_hour += next_ns <= 3600 * OPAL_NS_PER_S;
            least_gap_ns = OPAL_MIN(least_gap_ns, next_ns - last_ns);
        }
        tap_check(lost_too_much == 0, "%d ranks lose at most 20 s or a tenth of the run",
                  (int)ranks);
        tap_check(told_too_late == 0, "  tell of a stall within 20 s");
        tap_check(saves_in_an_hour < 60 &&
                      least_gap_ns >= (ranks >= 10000 ? 16 : 1) * OPAL_NS_PER_S,
                  "  and save %d times in their first hour, at least %.1f s apart",
                  saves_in_an_hour, (double)least_gap_ns * 1e-9);
    }
    return tap_done();
}
