#include <errno.h>

#include "opal/process/runtime.h"
#include "opal/region/summary.h"

int wtime_region_report(FILE *stream, wtime_format format)
{
    if (format != WTIME_TABLE && format != WTIME_CSV) {
        return WTIME_ERR_ARGUMENT;
    }
    const int saved_errno = errno;
    struct opal_region_summary summary = {};
    const int64_t mismatches =
        opal_region_walk(wtime_runtime()->regions, opal_region_summary_add, &summary);
    const int status =
        opal_region_summary_write(&summary, opal_region_columns, mismatches, stream, format);
    opal_region_summary_free(&summary);
    errno = saved_errno;
    return status;
}
