#include "tools/host/origin.h"

#include "config.h"
#include "mpi/job/facts.h"
#include "opal/wtime.h"
#include "tools/host/facts.h"

static void describe_clock(struct origin_clock *clock)
{
    wtime_clock_info info;
    wtime_clock_query(&info);
    clock->name = memory_copy_text(info.uses_counter ? info.counter : info.system_clock);
    clock->uses_counter = flag_of(info.uses_counter);
    clock->reason = memory_copy_text(info.reason);
    clock->reference = memory_copy_text(info.system_clock);
    clock->tick_s = wtime_tick();
}

static void add_variable(void *variables, const char *name, const char *value)
{
    *LIST_ADD(*(variable_list *)variables) =
        (struct variable){memory_copy_text(name), memory_copy_text(value)};
}

void host_begin_result(struct result *result, enum result_kind kind, const char *mpi_library,
                       char *const *command)
{
    struct origin *origin = &result->origin;
    result_clear(result, kind);
    origin->wtime = memory_copy_text(PACKAGE_VERSION);
    origin->date = memory_copy_text(job_date().text);
    for (; *command != nullptr; command++) {
        *LIST_ADD(origin->command) = memory_copy_text(*command);
    }
    origin->job_id = memory_copy_text(job_id());
    origin->mpi_library = memory_copy_text(mpi_library);
    if (mpi_library != nullptr) {
        job_visit_tuning(add_variable, &origin->mpi_variables);
    }
    host_describe(&origin->host);
    describe_clock(&origin->clock);
}
