/* The profiler's start, and the calls that steer it. */
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "mpi/interpose/comm.h"
#include "mpi/job/join.h"
#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "mpi/profile/waits.h"
#include "opal/base/arithmetic.h"
#include "opal/process/runtime.h"
#include "opal/site/modules.h"
#include "opal/text/output.h"
#include "opal/text/parse.h"
#include "tools/result/result.h"

#define ALONE "each profiled rank writes a file of its own, and waiting is not analysed"

const char tool_name[] = "profile";
struct profile_process profile;

static pthread_mutex_t phase_lock = PTHREAD_MUTEX_INITIALIZER;

/* glibc hands constructors the program's arguments. They are copied before it can change them. */
static __attribute__((constructor)) void load(int argc, char **argv)
{
    profile.clock = wtime_runtime()->clock;
    profile.command = profile_allocate_or_abort(((size_t)argc + 1) * sizeof *argv);
    for (int i = 0; i < argc; i++) {
        profile.command[i] = strdup(argv[i]);
    }
}

static int64_t count_setting(const char *variable, int64_t usual, int64_t most)
{
    const char *text = getenv(variable);
    int64_t count = usual;
    if (text != NULL && !(opal_parse_count(text, &count) && count >= 1 && count <= most)) {
        interpose_say("%s takes a number from 1 to %lld, not '%s'; using %lld", variable,
                      (long long)most, text, (long long)usual);
        return usual;
    }
    return count;
}

/* Absolute, because the program may change its folder. */
static bool place_file(char path[PATH_MAX], const char *name)
{
    char folder[PATH_MAX] = "";
    const bool is_relative = *name != '/' && getcwd(folder, sizeof folder) != NULL;
    return snprintf(path, PATH_MAX, "%s%s%s", folder, is_relative ? "/" : "", name) < PATH_MAX;
}

static void choose_path(char path[PATH_MAX], const char *wanted, const char *usual_name)
{
    const int error = place_file(path, wanted) ? opal_output_probe(path) : ENAMETOOLONG;
    if (error != 0) {
        const char *folder = getenv("TMPDIR");
        snprintf(path, PATH_MAX, "%s/%s", folder != NULL && *folder == '/' ? folder : "/tmp",
                 usual_name);
        interpose_say("cannot write %s: %s; it goes to %s instead", wanted, strerror(error), path);
    }
}

static void read_settings(struct profile_settings *settings)
{
    const time_t now = time(NULL);
    struct tm local;
    char date[32];
    char name[NAME_MAX + 1];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    /* The time and the process ID are enough for a new name, except in containers. */
    long number = getpid();
    do {
        snprintf(settings->job, sizeof settings->job, "%s-%ld", date, number++);
        snprintf(name, sizeof name, "wtime-%.100s-%s.json", program_invocation_short_name,
                 settings->job);
    } while (access(name, F_OK) == 0);

    const char *output = getenv("WTIME_PROFILE_OUTPUT");
    const char *timeline = getenv("WTIME_PROFILE_TIMELINE");
    choose_path(settings->output, output != NULL && *output != '\0' ? output : name, name);
    if (timeline != NULL && *timeline != '\0') {
        snprintf(name, sizeof name, "wtime-timeline-%s.json", settings->job);
        choose_path(settings->timeline, timeline, name);
    }
    const int64_t usual_events = OPAL_MAX(OPAL_MIN(1000000 / profile.size, 200000), 1000);
    settings->timeline_events =
        count_setting("WTIME_PROFILE_EVENTS", usual_events, PROFILE_MAX_TIMELINE_EVENTS);
    settings->depth = count_setting("WTIME_PROFILE_DEPTH", 1, PROFILE_MAX_DEPTH);
}

/* Made now, because a signal handler cannot. */
static void prepare_part(void)
{
    json_object *header = opal_result_new_brief("profile", sync_mpi_library(), profile.command);
    opal_json_set_text(header, "job", profile.is_joined ? profile.settings.job : NULL);
    opal_json_set_number(header, "size", profile.size);
    opal_json_set_flag(header, "waits_analysed", profile.is_joined);
    opal_json_set_flag(header, "part", true);
    const char *text = json_object_to_json_string_ext(header, JSON_C_TO_STRING_PLAIN);
    profile.part_header = memcpy(profile_allocate_or_abort(strlen(text)), text, strlen(text) - 1);
    json_object_put(header);
    gethostname(profile.host, sizeof profile.host - 1);
    profile_own_path(profile.part_path, sizeof profile.part_path, profile.settings.output);

    /* The first backtrace loads a library. */
    void *frame = NULL;
    backtrace(&frame, 1);
    opal_modules_refresh();
}

static void begin(bool is_joined)
{
    int initialized = 0;
    PMPI_Initialized(&initialized);
    profile.is_joined = is_joined;
    profile.has_world = initialized;
    profile.pid = getpid();
    profile.rank = OPAL_MAX(launcher_rank(), 0);
    profile.size = OPAL_MAX(launcher_size(), profile.rank + 1);
    if (initialized) {
        PMPI_Comm_rank(MPI_COMM_WORLD, &profile.rank);
        PMPI_Comm_size(MPI_COMM_WORLD, &profile.size);
        interpose_at_finalize(profile_finish);
    }
    if (!is_joined || profile.rank == 0) {
        read_settings(&profile.settings);
    }
    if (is_joined) {
        sync_broadcast(&profile.settings, sizeof profile.settings, profile.world.comm, true);
    }
    profile_comms_begin();
    prepare_part();
    profile_timeline_begin();
    profile_catch_signals();
    /* Last, so that the ranks leave together: the slowest at all this is not late. */
    profile_waits_open(MPI_COMM_WORLD);
    wtime_usage_start(&profile.lifetime, WTIME_PROCESS);
    atomic_store(&profile.phase, PROFILE_RECORDING);
}

void tool_initialized(void)
{
    if (atomic_load(&profile.phase) == PROFILE_NOT_BEGUN) {
        begin(interpose_join_world(&profile.world, ALONE));
    }
}

void profile_begin_alone(void)
{
    pthread_mutex_lock(&phase_lock);
    if (atomic_load(&profile.phase) == PROFILE_NOT_BEGUN) {
        begin(false);
        if (profile.rank == 0) {
            interpose_say("MPI_Init was not seen, so no rank knows which others take part; " ALONE);
        }
    }
    pthread_mutex_unlock(&phase_lock);
}

static void control(int level)
{
    pthread_mutex_lock(&phase_lock);
    const enum profile_phase phase = atomic_load(&profile.phase);
    if (level == 0 && phase == PROFILE_RECORDING) {
        wtime_usage_stop(&profile.lifetime, NULL);
        atomic_store(&profile.phase, PROFILE_PAUSED);
    } else if (level == 1 && phase == PROFILE_PAUSED) {
        wtime_usage_start(&profile.lifetime, WTIME_PROCESS);
        atomic_store(&profile.phase, PROFILE_RECORDING);
    } else if (level == 2 && (phase == PROFILE_RECORDING || phase == PROFILE_PAUSED) &&
               !profile_save_part("MPI_Pcontrol", false)) {
        interpose_say("cannot write %s", profile.part_path);
    }
    pthread_mutex_unlock(&phase_lock);
}

#define AROUND_PCONTROL(name, level, statement)                                                    \
    INTERPOSE_FIND_NEXT(name);                                                                     \
    const bool was_busy = interpose_is_busy;                                                       \
    interpose_is_busy = true;                                                                      \
    if (!was_busy) {                                                                               \
        profile_begin_alone();                                                                     \
        control(level);                                                                            \
    }                                                                                              \
    statement;                                                                                     \
    interpose_is_busy = was_busy

/* Other tools take a name after the level. C cannot pass on what it does not know, so the next two
 * words go along as they are, which is harmless where there were none. */
OPAL_EXPORT int MPI_Pcontrol(const int level, ...)
{
    va_list rest;
    va_start(rest, level);
    void *first = va_arg(rest, void *);
    void *second = va_arg(rest, void *);
    va_end(rest);
    AROUND_PCONTROL(MPI_Pcontrol, level, const int status = next(level, first, second));
    return status;
}

#define FORTRAN_PCONTROL(name)                                                                     \
    INTERPOSE_FORTRAN(void, name, (MPI_Fint * level, void *first, void *second))                   \
    {                                                                                              \
        AROUND_PCONTROL(name, *level, next(level, first, second));                                 \
    }

FORTRAN_PCONTROL(mpi_pcontrol_)
FORTRAN_PCONTROL(mpi_pcontrol_f08_)
