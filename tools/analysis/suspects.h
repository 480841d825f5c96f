/* Turns the faults that every look (round of measurements) found into the hosts and links that are
 * to blame. */
#ifndef TOOLS_ANALYSIS_SUSPECTS_H
#define TOOLS_ANALYSIS_SUSPECTS_H

#include "tools/analysis/faults.h"

/* Sets the suspects and the verdict. */
void suspects_name(struct health *health, const fault_list *faults);

#endif
