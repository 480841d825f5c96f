/* The roll call among processes that play the ranks of seeded jobs: on several hosts, with and
 * without a shared folder, with ranks that are absent, and with ranks that come just as others give
 * up. */
#include "mpi/job/roll.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "opal/base/arithmetic.h"
#include "test/support/random.h"
#include "test/support/tap.h"
#include "test/support/work.h"

static constexpr int64_t SHORT_NS = 30 * OPAL_NS_PER_MS;
static constexpr int64_t LONG_NS = 60 * OPAL_NS_PER_S;

struct job {
    int size;
    int hosts;
    int absent;         /* a rank, or -1 */
    int64_t stagger_ns; /* each rank comes up to this late */
    int64_t patience_ns;
    const char *first; /* null for a folder that each host has to itself */
    const char *second;
};

struct outcome {
    _Atomic int returned;
    _Atomic int yes;
    _Atomic int explained;
};

static void play_rank(const struct job *job, uint64_t key, int rank, struct outcome *outcome)
{
    static struct roll roll;
    char host[32];
    snprintf(host, sizeof host, "host%d", rank % job->hosts);
    if (job->first == nullptr) {
        mkdir(host, 0700);
    }
    roll = (struct roll){.key = key,
                         .rank = rank,
                         .size = job->size,
                         .host = host,
                         .expects_one_host = job->hosts == 1,
                         .folders = {job->first != nullptr ? job->first : host, job->second},
                         .patience_ns = job->patience_ns};
    const bool is_yes = roll_call(&roll);
    outcome->yes += is_yes;
    outcome->explained += roll.explains;
    outcome->returned++;
    /* After a yes the ranks meet in MPI. One that has had a no would never come. */
    while (is_yes && outcome->returned < job->size - (job->absent >= 0)) {
        work_sleep_ns(OPAL_NS_PER_MS);
    }
    roll_clear(&roll);
}

static struct outcome play(struct job job)
{
    struct outcome *shared =
        mmap(nullptr, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const uint64_t key = random_next() ^ (uint64_t)getpid();
    for (int rank = 0; rank < job.size; rank++) {
        const int64_t late_ns = random_below(job.stagger_ns + 1);
        if (rank != job.absent && fork() == 0) {
            work_sleep_ns(late_ns);
            play_rank(&job, key, rank, shared);
            _exit(0);
        }
    }
    while (wait(nullptr) > 0) {
    }
    const struct outcome outcome = {shared->returned, shared->yes, shared->explained};
    munmap(shared, sizeof *shared);
    return outcome;
}

static void check_yes(const char *what, struct job job)
{
    job.absent = -1;
    job.patience_ns = job.patience_ns > 0 ? job.patience_ns : LONG_NS;
    const struct outcome outcome = play(job);
    tap_check(outcome.yes == job.size && outcome.explained == 0, "%s", what);
}

static void check_no(const char *what, struct job job)
{
    job.patience_ns = SHORT_NS;
    const struct outcome outcome = play(job);
    tap_check(outcome.returned == job.size - (job.absent >= 0) && outcome.yes == 0 &&
                  outcome.explained > 0,
              "%s", what);
}

/* The stagger sweeps from none to several times the patience, so both verdicts come up. */
static void check_races(void)
{
    int split = 0;
    int silent = 0;
    int verdicts[2] = {};
    for (int i = 0; i < 60; i++) {
        const int size = 2 + (int)random_below(7);
        const struct outcome outcome = play((struct job){.size = size,
                                                         .hosts = 1 + (int)random_below(size),
                                                         .absent = -1,
                                                         .stagger_ns = SHORT_NS * i / 20,
                                                         .patience_ns = i < 3 ? LONG_NS : SHORT_NS,
                                                         .first = "shared",
                                                         .second = "home"});
        split += outcome.returned != size || (outcome.yes != 0 && outcome.yes != size);
        silent += outcome.yes == 0 && outcome.explained == 0;
        verdicts[outcome.yes > 0]++;
    }
    tap_check(split == 0 && verdicts[0] > 0 && verdicts[1] > 0,
              "ranks that come as others give up reach one verdict (%d yes, %d no)", verdicts[1],
              verdicts[0]);
    tap_equal(silent, 0, "and every no is explained");
}

int main(void)
{
    char scratch[] = "/tmp/wtime-roll-XXXXXX";
    if (mkdtemp(scratch) == nullptr || chdir(scratch) != 0 || mkdir("shared", 0700) != 0 ||
        mkdir("home", 0700) != 0) {
        return 1;
    }
    check_yes("one host needs no folder", (struct job){.size = 8, .hosts = 1, .first = "/no/such"});
    check_yes("96 ranks on 32 hosts", (struct job){.size = 96, .hosts = 32, .first = "shared"});
    check_yes("a first folder that cannot be written",
              (struct job){.size = 4, .hosts = 2, .first = "/no/such", .second = "home"});
    check_yes(
        "a first folder that is not shared",
        (struct job){.size = 4, .hosts = 2, .second = "home", .patience_ns = 3 * OPAL_NS_PER_S});
    check_no("rank 0 is absent",
             (struct job){.size = 4, .hosts = 2, .absent = 0, .first = "shared"});
    check_no("a whole host is",
             (struct job){.size = 3, .hosts = 3, .absent = 2, .first = "shared"});
    check_no("no folder is shared", (struct job){.size = 4, .hosts = 2, .absent = -1});
    check_races();
    tap_check(rmdir("shared") == 0 && rmdir("home") == 0 && rmdir("host0") == 0 &&
                  rmdir("host1") == 0 && rmdir(scratch) == 0,
              "nothing is left behind");
    return tap_done();
}
