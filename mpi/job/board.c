#include "mpi/job/board.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opened afresh for every step, because that is what makes NFS look at the server again. A folder
 * that another user has made under this name is not trusted. */
static int open_board(const struct board *board)
{
    struct stat status;
    const int folder = open(board->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder >= 0 && (fstat(folder, &status) != 0 || status.st_uid != geteuid())) {
        close(folder);
        return -1;
    }
    return folder;
}

static bool create(int folder, const char *name)
{
    const int file = openat(folder, name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    return file >= 0 && close(file) == 0;
}

static bool has(int folder, const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

bool board_post(struct board *board, int speaker, int count)
{
    char name[sizeof board->post];
    snprintf(name, sizeof name, "%d+%d", speaker, count);
    if (strcmp(name, board->post) == 0) {
        return true;
    }
    mkdir(board->path, 0700);
    const int folder = open_board(board);
    if (folder < 0) {
        return false;
    }
    if (*board->post != '\0' && unlinkat(folder, board->post, 0) == 0) {
        *board->post = '\0';
    }
    if (*board->post == '\0' && create(folder, name)) {
        memcpy(board->post, name, sizeof name);
    }
    close(folder);
    return *board->post != '\0';
}

/* A listing that overlaps an update can have a host's old file and its new one. Each speaker is
 * counted once. */
static int add_up(int folder, int size)
{
    int total = 0;
    bool *is_counted = calloc((size_t)size, sizeof *is_counted);
    const int copy = is_counted != nullptr ? dup(folder) : -1;
    DIR *listing = copy >= 0 ? fdopendir(copy) : nullptr;
    for (const struct dirent *file = nullptr;
         listing != nullptr && (file = readdir(listing)) != nullptr;) {
        char *plus = nullptr;
        const long speaker = strtol(file->d_name, &plus, 10);
        if (*plus == '+' && speaker >= 0 && speaker < size && !is_counted[speaker]) {
            is_counted[speaker] = true;
            total += (int)strtol(plus + 1, nullptr, 10);
        }
    }
    if (listing != nullptr) {
        closedir(listing);
    } else if (copy >= 0) {
        close(copy);
    }
    free(is_counted);
    return total;
}

void board_judge(struct board *board, int size)
{
    const int folder = open_board(board);
    if (folder < 0) {
        return;
    }
    /* Made only once, so that it cannot come back after a host has removed it. */
    board->is_judge = board->is_judge || create(folder, "open");
    const int total = board->is_judge ? add_up(folder, size) : 0;
    if (total == size) {
        renameat(folder, "open", folder, "yes");
    }
    board->total = total > board->total ? total : board->total;
    close(folder);
}

bool board_says_yes(struct board *board)
{
    const int folder = open_board(board);
    if (folder < 0) {
        return false;
    }
    board->has_seen_judge = board->has_seen_judge || has(folder, "open");
    const bool is_yes = has(folder, "yes");
    close(folder);
    return is_yes;
}

static void remove_file(const struct board *board, const char *name)
{
    const int folder = *name != '\0' ? open_board(board) : -1;
    if (folder >= 0) {
        unlinkat(folder, name, 0);
        close(folder);
    }
}

bool board_give_up(struct board *board)
{
    if (*board->post == '\0' && !board->is_judge) {
        return board_says_yes(board);
    }
    remove_file(board, board->post);
    remove_file(board, "open");
    return board_says_yes(board);
}

void board_clear(struct board *board)
{
    if (*board->post == '\0' && !board->is_judge) {
        return;
    }
    remove_file(board, board->post);
    if (board->is_judge) {
        remove_file(board, "open");
        remove_file(board, "yes");
    }
    rmdir(board->path);
}
