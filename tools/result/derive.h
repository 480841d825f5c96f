/* The fields of a profile that follow from the others. */
#ifndef TOOLS_RESULT_DERIVE_H
#define TOOLS_RESULT_DERIVE_H

#include "tools/result/profile.h"

/* After reading, after merging, and after any change. */
void profile_derive(struct profile *profile);

#endif
