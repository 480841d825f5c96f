/* The finding of a job that has not finished. */
#ifndef TOOLS_ANALYSIS_FINDING_ENDING_H
#define TOOLS_ANALYSIS_FINDING_ENDING_H

#include "tools/analysis/finding.h"

/* Fills in the finding. False if the job has finished, or if its ranks saved their figures only
 * because MPI_Pcontrol asked them to. */
bool finding_in_ending(const struct profile *profile, struct finding *finding);

#endif
