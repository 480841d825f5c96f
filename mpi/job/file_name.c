#include "mpi/job/file_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mpi/job/facts.h"
#include "mpi/job/launcher.h"
#include "opal/base/arithmetic.h"

#define FIRST_OF(...) launcher_first_of((const char *[]){__VA_ARGS__, nullptr})

enum {
    WIDEST_PADDING = 10
};

static struct job_text text_or(const char *text, const char *otherwise)
{
    struct job_text value;
    snprintf(value.text, sizeof value.text, "%s", text != nullptr ? text : otherwise);
    return value;
}

/* Made once, so that all the files of a run agree. */
static const char *job_or_run(void)
{
    static char run[64];
    if (job_id() == nullptr && *run == '\0') {
        const time_t now = time(nullptr);
        struct tm local;
        const size_t length = strftime(run, sizeof run, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
        snprintf(run + length, sizeof run - length, "-%ld", (long)getpid());
    }
    return job_id() != nullptr ? job_id() : run;
}

static bool find_value(char letter, struct job_text *value)
{
    const char *step = FIRST_OF("SLURM_STEP_ID");
    switch (letter) {
    case '%':
        *value = text_or(nullptr, "%");
        return true;
    case 'j':
        *value = text_or(nullptr, job_or_run());
        return true;
    case 'J':
        snprintf(value->text, sizeof value->text, "%.100s%s%.100s", job_or_run(),
                 step != nullptr ? "." : "", step != nullptr ? step : "");
        return true;
    case 's':
        *value = text_or(step, "batch");
        return true;
    case 'A':
        *value = text_or(FIRST_OF("SLURM_ARRAY_JOB_ID"), job_or_run());
        return true;
    case 'a':
        *value = text_or(FIRST_OF("SLURM_ARRAY_TASK_ID", "PBS_ARRAY_INDEX", "LSB_JOBINDEX"), "0");
        return true;
    case 'x':
        *value = text_or(FIRST_OF("SLURM_JOB_NAME", "PBS_JOBNAME", "LSB_JOBNAME"), "wtime");
        return true;
    case 'u':
        *value = text_or(FIRST_OF("SLURM_JOB_USER", "USER", "LOGNAME"), "user");
        return true;
    case 'N':
        *value = text_or(FIRST_OF("SLURMD_NODENAME"), job_host().text);
        value->text[strcspn(value->text, ".")] = '\0';
        return true;
    case 'n':
        *value = text_or(FIRST_OF("SLURM_NODEID"), "0");
        return true;
    case 't':
        snprintf(value->text, sizeof value->text, "%d", OPAL_MAX(launcher_rank(), 0));
        return true;
    default:
        return false;
    }
}

/* Stores what the start of the pattern stands for, and returns the rest of the pattern. */
static const char *expand_next(const char *pattern, struct job_text *value, int *zeros)
{
    const size_t digits = strspn(pattern + 1, "0123456789");
    *zeros = 0;
    if (*pattern != '%' || !find_value(pattern[1 + digits], value)) {
        *value = (struct job_text){{*pattern}};
        return pattern + 1;
    }
    const long length = (long)strlen(value->text);
    if (digits > 0 && value->text[strspn(value->text, "0123456789")] == '\0') {
        const long width = OPAL_MIN(strtol(pattern + 1, nullptr, 10), WIDEST_PADDING);
        *zeros = (int)OPAL_MAX(width - length, 0);
    }
    /* A job's name is any text, and must not lead into another folder. */
    for (char *slash = value->text; (slash = strchr(slash, '/')) != nullptr;) {
        *slash = '_';
    }
    return pattern + digits + 2;
}

bool job_expand_name(const char *pattern, char name[PATH_MAX])
{
    int length = 0;
    *name = '\0';
    while (*pattern != '\0' && length < PATH_MAX) {
        struct job_text value;
        int zeros = 0;
        pattern = expand_next(pattern, &value, &zeros);
        length += snprintf(name + length, (size_t)(PATH_MAX - length), "%.*s%s", zeros,
                           "0000000000", value.text);
    }
    return length < PATH_MAX;
}

void job_spare_name(const char *name, char path[PATH_MAX])
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/%s", folder != nullptr && *folder == '/' ? folder : "/tmp", name);
}
