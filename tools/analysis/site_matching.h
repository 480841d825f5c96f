/* Finding a profile's call sites in another profile, whose program may have been edited and
 * rebuilt. */
#ifndef TOOLS_ANALYSIS_SITE_MATCHING_H
#define TOOLS_ANALYSIS_SITE_MATCHING_H

#include "tools/result/profile.h"

struct site_sighting {
    const struct profile_site *site;
    double ranks; /* of its profile */
    size_t match; /* the index of the same site in the other list, or SITE_UNMATCHED */
};
typedef LIST_OF(struct site_sighting) site_sighting_list;

#define SITE_UNMATCHED SIZE_MAX

/* Sets `match` in both lists.
 *
 * An edit moves lines and addresses, but seldom reorders the calls of a function. So the sites of
 * one call in one function are aligned in order, as `diff` aligns lines, by how alike their counts
 * and bytes are. What is left over matches in any function, if those figures are just the same.
 * With `trusts_lines`, being at the same place outweighs all figures. */
void site_matching_run(site_sighting_list *old, site_sighting_list *new, bool trusts_lines);

#endif
