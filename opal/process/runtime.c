#include "opal/process/runtime.h"

#include <errno.h>
#include <stdio.h>

#include "opal/clock/clock.h"
#include "opal/process/symbol.h"
#include "opal/region/tree.h"

/* The release in which the shared state last changed its layout. */
#define LAYOUT_VERSION "0.1.0"

static const struct opal_runtime own = {LAYOUT_VERSION, &opal_process_clock, &opal_process_regions,
                                        opal_region_thread};
static const struct opal_runtime *current = &own;

const struct opal_runtime *wtime_runtime(void)
{
    return current;
}

const struct opal_runtime *opal_runtime_join(void)
{
    const opal_function first = opal_symbol_find(OPAL_SYMBOL_FIRST, "wtime_runtime", nullptr);
    if (first == nullptr) {
        return current;
    }
    const struct opal_runtime *other = ((const struct opal_runtime *(*)(void))first)();
    if (strcmp(other->version, own.version) == 0) {
        current = other;
    } else {
        const int saved_errno = errno;
        fprintf(stderr,
                "wtime: versions %s and %s are both in this process; they share neither their "
                "origin nor their regions\n",
                own.version, other->version);
        errno = saved_errno;
    }
    return current;
}
