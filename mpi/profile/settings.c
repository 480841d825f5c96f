#include "mpi/profile/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mpi/job/file_name.h"
#include "mpi/job/launcher.h"
#include "mpi/job/say.h"
#include "opal/base/arithmetic.h"
#include "opal/text/output.h"
#include "opal/text/parse.h"

static const char *text_setting(const char *variable)
{
    return launcher_first_of((const char *[]){variable, nullptr});
}

static bool is_set(const char *variable)
{
    const char *text = text_setting(variable);
    return text != nullptr && strcmp(text, "0") != 0;
}

static int64_t count_setting(const char *variable, int64_t usual, int64_t most)
{
    const char *text = text_setting(variable);
    int64_t count = usual;
    if (text != nullptr && !(opal_parse_count(text, &count) && count >= 1 && count <= most)) {
        job_say("%s takes a number from 1 to %lld, not '%s'; using %lld", variable, (long long)most,
                text, (long long)usual);
        return usual;
    }
    return count;
}

/* Makes the path absolute, because the program may change its working folder. False if too long. */
static bool place_file(char path[PATH_MAX], const char *name)
{
    char space[PATH_MAX];
    const char *folder = *name != '/' ? launcher_folder(space) : nullptr;
    return snprintf(path, PATH_MAX, "%s%s%s", folder != nullptr ? folder : "",
                    folder != nullptr ? "/" : "", name) < PATH_MAX;
}

static void choose_path(char path[PATH_MAX], const char *pattern, const char *usual_name)
{
    char expanded[PATH_MAX];
    const char *name = pattern != nullptr ? expanded : usual_name;
    const bool fits =
        (pattern == nullptr || job_expand_name(pattern, expanded)) && place_file(path, name);
    const int error = fits ? opal_output_probe(path) : ENAMETOOLONG;
    if (error != 0) {
        job_spare_name(usual_name, path);
        job_say("cannot write %.900s: %s; it goes to %s instead", name, strerror(error), path);
    }
}

/* The time and the process ID make a unique name, except in containers. So the number is raised
 * until no such file exists. */
static void name_run(struct profile_settings *settings, char name[NAME_MAX + 1])
{
    const time_t now = time(nullptr);
    struct tm local;
    char date[32];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    long number = getpid();
    do {
        snprintf(settings->job, sizeof settings->job, "%s-%ld", date, number++);
        snprintf(name, NAME_MAX + 1, "wtime-%.100s-%s.json", program_invocation_short_name,
                 settings->job);
    } while (place_file(settings->output, name) && access(settings->output, F_OK) == 0);
}

void profile_read_settings(struct profile_settings *settings, int ranks)
{
    char name[NAME_MAX + 1];
    name_run(settings, name);
    choose_path(settings->output, text_setting("WTIME_PROFILE_OUTPUT"), name);
    const char *timeline = text_setting("WTIME_PROFILE_TIMELINE");
    if (timeline != nullptr) {
        snprintf(name, sizeof name, "wtime-timeline-%s.json", settings->job);
        choose_path(settings->timeline, timeline, name);
    }
    const char *label = text_setting("WTIME_PROFILE_LABEL");
    const int64_t usual_events = OPAL_MAX(OPAL_MIN(1000000 / ranks, 200000), 1000);
    snprintf(settings->label, sizeof settings->label, "%s", label != nullptr ? label : "");
    settings->is_quiet = is_set("WTIME_PROFILE_QUIET");
    settings->starts_paused = is_set("WTIME_PROFILE_PAUSED");
    settings->timeline_events =
        count_setting("WTIME_PROFILE_EVENTS", usual_events, PROFILE_MAX_TIMELINE_EVENTS);
    settings->depth = count_setting("WTIME_PROFILE_DEPTH", 1, PROFILE_MAX_DEPTH);
}
