#include "tools/result/result.h"

#include <time.h>
#include <unistd.h>

#include "config.h"
#include "opal/wtime.h"
#include "tools/host/facts.h"

static json_object *clock_facts(void)
{
    wtime_clock_info info;
    wtime_clock_query(&info);
    json_object *clock = json_object_new_object();
    opal_json_set_text(clock, "name", info.uses_counter ? info.counter : info.system_clock);
    opal_json_set_flag(clock, "uses_counter", info.uses_counter);
    opal_json_set_text(clock, "reason", info.reason);
    opal_json_set_text(clock, "reference", info.system_clock);
    opal_json_set_number(clock, "tick_s", wtime_tick());
    return clock;
}

static json_object *new_result(const char *kind, const char *mpi_library, char *const *command,
                               json_object *host)
{
    const time_t now = time(NULL);
    struct tm utc;
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));

    json_object *result = json_object_new_object();
    opal_json_set_number(result, "format", OPAL_RESULT_FORMAT);
    opal_json_set_text(result, "kind", kind);
    opal_json_set_text(result, "wtime", PACKAGE_VERSION);
    opal_json_set_text(result, "date", date);
    json_object *words = opal_json_add_array(result, "command");
    for (; *command != NULL; command++) {
        json_object_array_add(words, opal_json_new_text(*command));
    }
    opal_json_set_text(result, "mpi_library", mpi_library);
    json_object_object_add(result, "host", host);
    json_object_object_add(result, "clock", clock_facts());
    return result;
}

json_object *opal_result_new(const char *kind, const char *mpi_library, char *const *command)
{
    return new_result(kind, mpi_library, command, opal_host_facts());
}

json_object *opal_result_new_brief(const char *kind, const char *mpi_library, char *const *command)
{
    char name[256] = "";
    json_object *host = json_object_new_object();
    opal_json_set_text(host, "name", gethostname(name, sizeof name - 1) == 0 ? name : NULL);
    return new_result(kind, mpi_library, command, host);
}

/* A line for each field and each row: small, quick to write, and still fit for grep and diff. */
void opal_result_write(FILE *stream, json_object *result)
{
    const int flags = JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *separator = "{";
    json_object_object_foreach (result, key, value) {
        fprintf(stream, "%s\n  \"%s\": ", separator, key);
        separator = ",";
        if (!json_object_is_type(opal_json_at(value, 0), json_type_object)) {
            fputs(json_object_to_json_string_ext(value, flags), stream);
            continue;
        }
        for (size_t i = 0; i < opal_json_length(value); i++) {
            fprintf(stream, "%s\n    %s", i == 0 ? "[" : ",",
                    json_object_to_json_string_ext(opal_json_at(value, i), flags));
        }
        fputs("\n  ]", stream);
    }
    fputs("\n}\n", stream);
}
