/* The calls, the sites and their callers in a rank's figures. Safe in signal handlers. */
#ifndef MPI_PROFILE_PART_SITES_H
#define MPI_PROFILE_PART_SITES_H

#include "mpi/cause/list.h"
#include "mpi/profile/sites.h"
#include "opal/text/writer.h"

struct part_figures {
    int64_t count;
    int64_t bytes;
    int64_t time_ns;
    int64_t wait_ns;
    int64_t undecided_ns;
};

/* Returns the sum of their times. */
struct part_figures part_put_calls(struct opal_writer *out);

void part_put_sites(struct opal_writer *out);

/* The id to write for a path: its own or, if the path is left out of the file, its site's. Only
 * after the run has been analysed. */
int64_t part_site_id(uint32_t id);

/* Writes one site's entries from a list of struct cause_share that is sorted by site, as pairs of
 * rank and seconds. */
void part_put_shares(struct opal_writer *out, const char *key, const struct cause_list *list,
                     uint32_t site);

#endif
