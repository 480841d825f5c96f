/* wtime compare, for profiles. */
#ifndef TOOLS_COMMAND_COMPARE_PROFILES_H
#define TOOLS_COMMAND_COMPARE_PROFILES_H

#include "tools/analysis/comparison.h"

/* Each side has the profiles that one operand names. If their numbers of ranks differ it is a study
 * of scaling, and otherwise A against B. Returns a command status. */
int compare_profiles(const result_list *sides, size_t count, const struct comparison_rules *rules,
                     bool is_weak, struct comparison *comparison);

#endif
