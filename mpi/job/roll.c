#include "mpi/job/roll.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "opal/base/arithmetic.h"
#include "opal/base/hash.h"
#include "opal/wtime.h"

enum {
    MOST_ON_HOST = 4096,
    TRIES_TO_MEET = 1000,
    SHORTEST_PAUSE_NS = 500000,
    LONGEST_PAUSE_NS = 20000000,
    /* One more board is tried each time that patience_ns / STAGES has passed. */
    STAGES = 6,
};

/* The speaker's view of its host. The first socket listens, and the others lead to a rank each. */
struct host {
    struct pollfd *sockets;
    nfds_t socket_count;
    int ranks;
    bool has_rank_0;
};

static bool is_own_user(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

/* Returns a listening socket if this rank is the speaker, or else one connected to the speaker. The
 * name is abstract: it has no file, and vanishes with the process. On failure returns -1, and the
 * rank is a speaker for itself alone. */
static int meet(const struct roll *roll, bool *is_speaker)
{
    const struct timespec pause = {.tv_nsec = SHORTEST_PAUSE_NS};
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "wtime-%ld-%" PRIx64 "-%" PRIx64,
             (long)geteuid(), roll->key, opal_hash_bytes(roll->host, strlen(roll->host)));
    const struct sockaddr *name = (const struct sockaddr *)&address;
    const int own = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    *is_speaker = true;
    for (int tries = 0; own >= 0 && tries < TRIES_TO_MEET; tries++) {
        if (bind(own, name, sizeof address) == 0 && listen(own, MOST_ON_HOST) == 0) {
            return own;
        }
        if (connect(own, name, sizeof address) == 0) {
            if (!is_own_user(own)) {
                break;
            }
            *is_speaker = false;
            return own;
        }
        nanosleep(&pause, nullptr);
    }
    if (own >= 0) {
        close(own);
    }
    return -1;
}

/* Reports to the speaker, and waits for the verdict. There is no timeout, because a rank that has
 * reported may already have been counted. */
static bool follow(const struct roll *roll, int speaker)
{
    struct pollfd answer = {.fd = speaker, .events = POLLIN};
    char is_yes = false;
    if (send(speaker, &roll->rank, sizeof roll->rank, MSG_NOSIGNAL) == sizeof roll->rank) {
        while (poll(&answer, 1, -1) < 0 && errno == EINTR) {
        }
        is_yes = recv(speaker, &is_yes, 1, 0) == 1 && is_yes;
    }
    close(speaker);
    return is_yes;
}

/* False if nobody came in that time. */
static bool hear_ranks(struct host *host, int64_t pause_ns)
{
    const struct timespec pause = {.tv_nsec = pause_ns};
    if (ppoll(host->sockets, host->socket_count, &pause, nullptr) <= 0) {
        return false;
    }
    for (nfds_t i = 1; i < host->socket_count; i++) {
        int rank = -1;
        struct pollfd *socket = &host->sockets[i];
        if (socket->revents != 0) {
            const bool has_reported = recv(socket->fd, &rank, sizeof rank, 0) == sizeof rank;
            host->ranks += has_reported;
            host->has_rank_0 |= has_reported && rank == 0;
            socket->fd = ~socket->fd; /* poll ignores negative descriptors */
        }
    }
    if (host->sockets[0].revents != 0) {
        const int socket =
            accept4(host->sockets[0].fd, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (socket >= 0 && host->socket_count <= MOST_ON_HOST && is_own_user(socket)) {
            host->sockets[host->socket_count++] = (struct pollfd){.fd = socket, .events = POLLIN};
        } else if (socket >= 0) {
            close(socket);
        }
    }
    return true;
}

static void tell_ranks(struct host *host, char is_yes)
{
    for (nfds_t i = 1; i < host->socket_count; i++) {
        const int socket = host->sockets[i].fd < 0 ? ~host->sockets[i].fd : host->sockets[i].fd;
        send(socket, &is_yes, 1, MSG_NOSIGNAL);
        close(socket);
    }
}

/* Most jobs need one board or none, so the others are brought in as time passes. */
static bool look_at_boards(struct roll *roll, const struct host *host, int64_t elapsed_ns)
{
    int64_t wanted = elapsed_ns * STAGES / roll->patience_ns + !roll->expects_one_host;
    for (int i = 0; i < ROLL_BOARDS && wanted > 0; i++) {
        struct board *board = &roll->boards[i];
        if (*board->path == '\0' || !board_post(board, roll->rank, host->ranks)) {
            continue;
        }
        wanted--;
        if (host->has_rank_0) {
            board_judge(board, roll->size);
        }
        if (board_says_yes(board)) {
            return true;
        }
    }
    return false;
}

static bool give_up(struct roll *roll, const struct host *host)
{
    bool is_yes = false;
    bool has_seen_judge = false;
    roll->answered = host->ranks;
    for (struct board *board = roll->boards; board < roll->boards + ROLL_BOARDS; board++) {
        is_yes = board_give_up(board) || is_yes;
        has_seen_judge = has_seen_judge || board->has_seen_judge;
        roll->answered = OPAL_MAX(roll->answered, board->total);
    }
    roll->explains = !is_yes && (host->has_rank_0 || !has_seen_judge);
    return is_yes;
}

static bool speak(struct roll *roll, struct host *host)
{
    const int64_t start_ns = (int64_t)wtime_ns();
    for (int64_t pause_ns = SHORTEST_PAUSE_NS; host->ranks < roll->size;) {
        const bool is_quiet = !hear_ranks(host, pause_ns);
        const int64_t elapsed_ns = (int64_t)wtime_ns() - start_ns;
        if (is_quiet && look_at_boards(roll, host, elapsed_ns)) {
            return true;
        }
        if (elapsed_ns > roll->patience_ns && host->ranks < roll->size) {
            return give_up(roll, host);
        }
        pause_ns = is_quiet ? OPAL_MIN(pause_ns * 5 / 4, LONGEST_PAUSE_NS) : pause_ns;
    }
    return true;
}

bool roll_call(struct roll *roll)
{
    bool is_speaker = false;
    const int own = meet(roll, &is_speaker);
    if (!is_speaker) {
        return follow(roll, own);
    }
    for (int i = 0; i < ROLL_BOARDS; i++) {
        if (roll->folders[i] != nullptr && *roll->folders[i] != '\0') {
            snprintf(roll->boards[i].path, sizeof roll->boards[i].path,
                     "%.4000s/.wtime-%" PRIx64 "-%d", roll->folders[i], roll->key, i);
        }
    }
    struct host host = {.sockets = calloc(MOST_ON_HOST + 1, sizeof *host.sockets),
                        .socket_count = 1,
                        .ranks = 1,
                        .has_rank_0 = roll->rank == 0};
    bool is_yes = false;
    if (host.sockets != nullptr) {
        host.sockets[0] = (struct pollfd){.fd = own, .events = POLLIN};
        is_yes = speak(roll, &host);
        tell_ranks(&host, (char)is_yes);
    }
    free(host.sockets);
    if (own >= 0) {
        close(own);
    }
    return is_yes;
}

void roll_clear(struct roll *roll)
{
    for (int i = 0; i < ROLL_BOARDS; i++) {
        board_clear(&roll->boards[i]);
    }
}
