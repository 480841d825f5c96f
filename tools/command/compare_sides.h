/* Where the launches of a comparison come from: a command, or saved files. */
#ifndef TOOLS_COMMAND_COMPARE_SIDES_H
#define TOOLS_COMMAND_COMPARE_SIDES_H

#include "tools/result/result.h"

bool compare_names_files(const char *operand);

/* Whether the operand names that file, or is a pattern that matches it. The path may be null. */
bool compare_has_file(const char *operand, const char *path);

/* Each adds bench results, or the profiles of finished jobs, to the list, and returns a command
 * status. */
int compare_launch(const char *command, result_list *launches);
int compare_load(const char *pattern, result_list *launches);

#endif
