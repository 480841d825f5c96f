#include "mpi/profile/saving.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mpi/job/say.h"
#include "mpi/profile/process.h"
#include "mpi/profile/spin.h"
#include "mpi/profile/timeline_file.h"

enum {
    /* Another thread may be saving, and this one about to end the process. */
    PATIENCE_MS = 2000,
};

/* Static, because a handler may be on a small stack. The lock guards all of it. */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static struct opal_writer out;
static bool keeps_first_path;
static bool has_ended;
static const char *path_for_now; /* null unless there is such a file */
static uint64_t saves;

/* The watcher's. */
static int figures = -1;
static uint64_t saves_when_taken;

typedef char scratch_path[sizeof profile.part_path + 16];

static int open_scratch(scratch_path path, const char *ending)
{
    stpcpy(stpcpy(path, profile.part_path), ending);
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
}

static bool put_part_in(int file, struct profile_occasion occasion)
{
    out.file = file;
    out.failed = false;
    out.last = '\0';
    return file >= 0 && profile_put_part(&out, occasion);
}

static void remove_file_for_now(void)
{
    if (path_for_now != nullptr) {
        unlink(path_for_now);
        path_for_now = nullptr;
    }
}

/* A reader sees the old file or the new one, whole. */
static bool put_in_place(const char *scratch, enum saving_purpose purpose)
{
    const char *path =
        purpose == SAVING_FOR_NOW && keeps_first_path ? profile.later_path : profile.part_path;
    if (rename(scratch, path) != 0) {
        return false;
    }
    if (path_for_now != path) {
        remove_file_for_now();
    }
    path_for_now = purpose == SAVING_FOR_NOW ? path : nullptr;
    keeps_first_path |= purpose == SAVING_TO_KEEP;
    saves++;
    return true;
}

bool saving_save(struct profile_occasion occasion, enum saving_purpose purpose)
{
    static scratch_path scratch;
    if (!spin_try_for(&lock, PATIENCE_MS)) {
        return false;
    }
    struct job_shield shield;
    job_raise_shield(&shield);
    const int file = open_scratch(scratch, ".part");
    bool is_saved = put_part_in(file, occasion);
    is_saved = close(file) == 0 && is_saved && put_in_place(scratch, purpose);
    if (!is_saved) {
        unlink(scratch);
    }
    if (occasion.tells_where) {
        timeline_file_catch_up();
    }
    has_ended = purpose == SAVING_AT_THE_END && profile_is_running();
    job_lower_shield(&shield);
    spin_unlock(&lock);
    return is_saved;
}

void saving_drop_figures(void)
{
    if (figures >= 0) {
        close(figures);
        figures = -1;
    }
}

/* Nobody expects files beside /dev/null. */
static bool is_output_a_device(void)
{
    static enum {
        NOT_ASKED,
        NO,
        YES
    } answer;
    struct stat status;
    if (answer == NOT_ASKED) {
        answer = strncmp(profile.settings.output, "/dev/", 5) == 0 &&
                         lstat(profile.settings.output, &status) == 0 && !S_ISREG(status.st_mode)
                     ? YES
                     : NO;
    }
    return answer == YES;
}

void saving_take_figures(void)
{
    saving_drop_figures();
    if (is_output_a_device()) {
        return;
    }
    figures = memfd_create("wtime", MFD_CLOEXEC);
    spin_lock(&lock);
    saves_when_taken = saves;
    if (has_ended ||
        !put_part_in(figures, (struct profile_occasion){.ended = "running", .tells_where = true})) {
        saving_drop_figures();
    }
    spin_unlock(&lock);
}

/* The lock is not held while the file system takes its time. */
void saving_write_figures(void)
{
    static scratch_path scratch;
    if (figures < 0) {
        return;
    }
    const int file = open_scratch(scratch, ".next");
    const off_t size = lseek(figures, 0, SEEK_CUR);
    off_t done = 0;
    while (file >= 0 && done < size && sendfile(file, figures, &done, (size_t)(size - done)) > 0) {
    }
    const bool is_whole = file >= 0 && close(file) == 0 && done == size;
    spin_lock(&lock);
    if (!is_whole || saves != saves_when_taken || !put_in_place(scratch, SAVING_FOR_NOW)) {
        unlink(scratch);
    }
    if (!has_ended) {
        timeline_file_catch_up();
    }
    spin_unlock(&lock);
    saving_drop_figures();
}

void saving_tidy_up(void)
{
    spin_lock(&lock);
    remove_file_for_now();
    spin_unlock(&lock);
}
