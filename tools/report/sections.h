/* The tables of a profile. */
#ifndef TOOLS_REPORT_SECTIONS_H
#define TOOLS_REPORT_SECTIONS_H

#include "opal/text/escape.h"
#include "tools/result/profile.h"

/* In the order shown. */
enum section {
    SECTION_PLACES,
    SECTION_ENDS,
    SECTION_BLAME,
    SECTION_CODE,
    SECTION_CALLS,
    SECTION_SITES,
    SECTION_CALLERS,
    SECTION_FUNCTIONS,
    SECTION_HOSTS,
    SECTION_RANKS,
    SECTION_THREADS,
    SECTION_REGIONS,
    SECTION_PHASES,
    SECTIONS,
};

enum section_length {
    SECTION_BRIEF, /* all sections together fit one screen */
    SECTION_LONG,
    SECTION_WHOLE,
};

/* SECTIONS if there is none of that name. */
enum section section_named(const char *name);

/* Some tables are only of a whole run. */
bool section_applies(const struct profile *profile, enum section section);

/* The most telling rows first, under a title that says how many there are. */
void section_write(FILE *stream, const struct profile *profile, enum section section,
                   enum section_length length, enum opal_format format);

#endif
