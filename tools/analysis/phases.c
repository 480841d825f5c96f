#include "tools/analysis/phases.h"

#include <stdlib.h>

#include "tools/analysis/locate.h"
#include "tools/analysis/shares.h"

enum {
    NUMBERS = 5 /* of each phase in a rank's list, in the order of struct cause_phase */
};

void phases_add(struct phases *phases, struct profile_rank *rank)
{
    phases->length_s = fmax(phases->length_s, fmin(rank->phases_s, 1e12));
    for (size_t i = 0; i < CAUSE_PHASES && (i + 1) * NUMBERS <= rank->phases.count; i++) {
        const double *own = &rank->phases.items[i * NUMBERS];
        struct phase_sums *sums = &phases->sums[i];
        sums->counted += fmax(own[0], 0) * threads_of(rank) / thread_count_of(rank);
        sums->in_mpi += fmax(own[1], 0);
        sums->waiting += fmax(own[2], 0);
        sums->undecided += fmax(own[3], 0);
        if (own[4] * 1e-9 > sums->most_caused_s) {
            sums->most_caused_s = own[4] * 1e-9;
            sums->rank = rank->rank;
        }
    }
    free(rank->phases.items);
    rank->phases = (number_list){};
    rank->phases_s = NAN;
}

/* A phase in which all ranks were paused is left out. */
void phases_store(const struct phases *phases, struct profile *whole)
{
    const double each_s = phases->length_s / CAUSE_PHASES;
    for (size_t i = 0; i < CAUSE_PHASES; i++) {
        const struct phase_sums *sums = &phases->sums[i];
        const struct shares shares =
            shares_from(sums->counted, sums->in_mpi, sums->waiting, sums->undecided);
        const bool has_cause =
            sums->most_caused_s > 0 && share_of(&shares, SHARE_WAITING) >= FINDING_NOTABLE_SHARE;
        if (sums->counted > 0) {
            *LIST_ADD(whole->phases) = (struct profile_phase){
                .from_s = (double)i * each_s,
                .to_s = (double)(i + 1) * each_s,
                .outside_share = share_of(&shares, SHARE_OUTSIDE),
                .communicating_share = share_of(&shares, SHARE_COMMUNICATING),
                .wait_share = share_of(&shares, SHARE_WAITING),
                .undecided_share = share_of(&shares, SHARE_UNDECIDED),
                .rank = has_cause ? sums->rank : NAN,
                .caused_s = has_cause ? sums->most_caused_s : NAN};
        }
    }
}
