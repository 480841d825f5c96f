/* The ranks of a job that has not finished may have saved at different times. One that saved later
 * would seem to spend longer on everything, and nobody would be seen to wait for it. So they are
 * compared over the part of the run that all their files cover. */
#ifndef TOOLS_ANALYSIS_COMMON_SPAN_H
#define TOOLS_ANALYSIS_COMMON_SPAN_H

#include "tools/result/profile.h"

struct common_span {
    const struct profile *profile; /* to compare the ranks in: `cut`, or else the whole */
    struct profile *cut;           /* null if nothing had to be cut off, or nothing could be */
    double length_s;               /* 0 for a job that has finished */
};

struct common_span common_span_of(const struct profile *whole);
void common_span_free(struct common_span *span);

#endif
