/* The parts of `wtime compare`. */
#ifndef TOOLS_COMMAND_COMPARE_H
#define TOOLS_COMMAND_COMPARE_H

#include "tools/result/json.h"

/* The chance of finding any difference at all between two equal commands. */
#define COMPARE_FALSE_ALARMS 0.02

struct compare_rules {
    double threshold;      /* a smaller difference is no clear difference */
    double assumed_spread; /* between launches, for a side that has only one */
    double tick_s; /* of the coarsest clock: medians that tie show no spread, but are not exact */
    bool in_turns; /* each launch of B was next to one of A, and shares the machine's mood */
};

/* Each side is an array of bench results, one a launch. Returns a row for each measurement that
 * both sides have, and counts the others in *unmatched. */
json_object *compare_launches(const json_object *a, const json_object *b,
                              const struct compare_rules *rules, size_t *unmatched);

/* Adds to the array. Both return a command status. */
int compare_launch(const char *command, json_object *launches);
int compare_load(const char *pattern, json_object *launches);

bool compare_names_files(const char *operand);

#endif
