#include "mpi/profile/heading.h"

#include <inttypes.h>
#include <stdlib.h>

#include "config.h"
#include "mpi/interpose/life.h"
#include "mpi/job/library.h"
#include "mpi/profile/process.h"

static char **command;
static char *prepared;
static FILE *preparing;

/* glibc passes the program's arguments to constructors. They are copied because the program may
 * change them later. */
static __attribute__((constructor)) void copy_command(int argc, char **argv)
{
    command = calloc((size_t)argc + 1, sizeof *command);
    for (int i = 0; command != nullptr && i < argc && argv[i] != nullptr; i++) {
        command[i] = strdup(argv[i]);
    }
}

static void put_clock(struct opal_writer *out)
{
    wtime_clock_info clock;
    wtime_clock_query(&clock);
    opal_put_open(out, "clock", "{");
    opal_put_text(out, "name", clock.uses_counter ? clock.counter : clock.system_clock);
    opal_put_flag(out, "uses_counter", clock.uses_counter);
    opal_put_text(out, "reason", clock.reason);
    opal_put_text(out, "reference", clock.system_clock);
    opal_put_decimal(out, "tick_s", (int64_t)(wtime_tick() * 1e12 + 0.5), 12);
    opal_put(out, "}");
}

static void put_variable(void *out, const char *name, const char *value)
{
    opal_put_text(out, name, value);
}

static void put_origin(struct opal_writer *out)
{
    opal_put_text(out, "wtime", PACKAGE_VERSION);
    opal_put_text(out, "date", job_date().text);
    opal_put_open(out, "command", "[");
    for (char **word = command; word != nullptr && *word != nullptr; word++) {
        opal_put_text(out, nullptr, *word);
    }
    opal_put(out, "]");
    if (*profile.settings.label != '\0') {
        opal_put_text(out, "label", profile.settings.label);
    }
    if (!profile_is_joined() && life_launch_key() != 0) {
        char key[24];
        snprintf(key, sizeof key, "%016" PRIx64, life_launch_key());
        opal_put_text(out, "launch", key);
    }
    if (job_id() != nullptr) {
        opal_put_text(out, "job_id", job_id());
    }
    opal_put_text(out, "mpi_library", job_mpi_library());
    if (profile.place.rank == 0 || !profile_is_joined()) {
        opal_put_open(out, "mpi_variables", "{");
        job_visit_tuning(put_variable, out);
        opal_put(out, "}");
    }
    opal_put_open(out, "host", "{");
    opal_put_text(out, "name", profile.host.text);
    opal_put(out, "}");
    put_clock(out);
}

static void keep_text(const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, preparing);
}

void profile_prepare_heading(void)
{
    static struct opal_writer out = {.sink = keep_text, .last = '"'};
    char *text = nullptr;
    size_t size = 0;
    preparing = open_memstream(&text, &size);
    if (preparing != nullptr) {
        put_origin(&out);
        opal_writer_flush(&out);
        const bool is_whole = !ferror(preparing);
        prepared = fclose(preparing) == 0 && is_whole ? text : nullptr;
    }
}

void profile_put_heading(struct opal_writer *out, bool is_analysed)
{
    opal_put(out, "{\"format\":1,\"kind\":\"profile\"");
    opal_put(out, prepared != nullptr ? prepared : "");
    if (profile_is_joined()) {
        opal_put_text(out, "job", profile.settings.job);
    }
    opal_put_count(out, "size", profile.place.size);
    opal_put_flag(out, "waits_analysed", is_analysed);
    opal_put_text(out, "waits_cover", "all");
    opal_put_flag(out, "part", true);
}
