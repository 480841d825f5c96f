#include "mpi/job/join.h"

#include <stdlib.h>
#include <unistd.h>

#include "mpi/job/facts.h"
#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "mpi/job/roll.h"
#include "mpi/job/say.h"
#include "mpi/job/session.h"
#include "mpi/job/watchdog.h"
#include "opal/base/arithmetic.h"
#include "opal/base/hash.h"

/* A larger job gets a millisecond more for each rank. */
static constexpr int64_t PATIENCE_NS = 3 * OPAL_NS_PER_S;

static bool is_spawned(void)
{
    MPI_Comm parent = MPI_COMM_NULL;
    PMPI_Comm_get_parent(&parent);
    return parent != MPI_COMM_NULL;
}

static void take_group(struct job_place *place)
{
    PMPI_Group_rank(place->group, &place->rank);
    PMPI_Group_size(place->group, &place->size);
    place->has_twin = launcher_size() > place->size;
}

struct job_place job_place_alone(void)
{
    struct job_place place = {
        .rank = OPAL_MAX(launcher_rank(), 0), .group = MPI_GROUP_NULL, .comm = MPI_COMM_NULL};
    int is_initialized = 0;
    int is_finalized = 0;
    place.size = OPAL_MAX(launcher_size(), place.rank + 1);
    PMPI_Initialized(&is_initialized);
    PMPI_Finalized(&is_finalized);
    place.has_world = is_initialized && !is_finalized;
    if (place.has_world) {
        PMPI_Comm_group(MPI_COMM_WORLD, &place.group);
        take_group(&place);
        place.has_twin = place.has_twin || is_spawned();
    }
    return place;
}

/* Whether the user has promised that all ranks run the tool. Open MPI's mpirun passes the user's
 * variables only to the ranks on its own host, so WTIME_ALL_RANKS=1 is not trusted there.
 * --all-ranks, which sets "always", is in every rank's command. */
static bool is_promised(void)
{
    const char *promise = getenv("WTIME_ALL_RANKS");
    return promise != nullptr &&
           (strcmp(promise, "always") == 0 ||
            (strcmp(promise, "1") == 0 && launcher_kind() != LAUNCHER_OPEN_MPI));
}

static void explain(const struct roll *roll, const char *otherwise)
{
    const char *first = roll->folders[0] != nullptr ? roll->folders[0] : "a folder";
    const char *second = roll->folders[1];
    job_say("only %d of %d ranks answered in %.0f s, so %s. Either the others do not run wtime, or "
            "they are slow, or their hosts do not share %.500s%s%.500s. If all ranks run this "
            "command and start MPI in the same way, add --all-ranks to it",
            roll->answered, roll->size, opal_seconds_from_ns(roll->patience_ns), otherwise, first,
            second != nullptr ? " or " : "", second != nullptr ? second : "");
}

static bool all_take_part(struct roll *roll, const struct job_joining *joining)
{
    if (roll->size == 1 || is_promised()) {
        return true;
    }
    if (joining->key == 0) {
        if (roll->rank == 0) {
            job_say("this launcher gives the ranks no way to find each other, so %s. If all ranks "
                    "run this command, add --all-ranks to it",
                    joining->otherwise);
        }
        return false;
    }
    const bool is_yes = roll_call(roll);
    if (roll->explains) {
        explain(roll, joining->otherwise);
    }
    return is_yes;
}

static MPI_Comm make_comm(const struct job_place *place, bool is_by_session)
{
    MPI_Comm comm = MPI_COMM_NULL;
    int nothing = 0;
    const bool is_made = is_by_session ? session_make_comm(place->group, &comm)
                                       : sync_private_comm(MPI_COMM_WORLD, &comm) == WTIME_SUCCESS;
    /* Making the communicator does not always wait for all ranks. The allreduce does, so that no
     * board is removed before the slowest rank has read it. */
    return is_made && sync_allreduce(&nothing, 1, MPI_INT, MPI_MAX, comm, true) == WTIME_SUCCESS
               ? comm
               : MPI_COMM_NULL;
}

static MPI_Comm join(const struct job_place *place, const struct job_joining *joining)
{
    static struct roll roll;
    static char here[PATH_MAX];
    const struct job_text host = job_host();
    const char *chosen = launcher_first_of((const char *[]){"WTIME_JOIN_FOLDER", nullptr});
    roll = (struct roll){.key = opal_hash_mix(joining->key, joining->is_by_session),
                         .rank = place->rank,
                         .size = place->size,
                         .host = host.text,
                         .expects_one_host = launcher_has_one_host(),
                         .folders = {chosen != nullptr ? chosen : launcher_folder(here),
                                     chosen != nullptr ? nullptr : getenv("HOME")},
                         .patience_ns = PATIENCE_NS + place->size * OPAL_NS_PER_MS};
    struct watchdog watchdog = {
        .seconds = (int)(3 * roll.patience_ns / OPAL_NS_PER_S),
        .line = is_promised() ? "some ranks have not joined yet. They may be slow; if they do not "
                                "run wtime, leave out --all-ranks and WTIME_ALL_RANKS"
                              : "some ranks have not joined yet. They may be slow or stopped, or "
                                "the working folder may hang; WTIME_JOIN_FOLDER names another"};
    watchdog_start(&watchdog);
    MPI_Comm comm =
        all_take_part(&roll, joining) ? make_comm(place, joining->is_by_session) : MPI_COMM_NULL;
    roll_clear(&roll);
    watchdog_stop(&watchdog);
    return comm;
}

struct job_place job_join(const struct job_joining *joining)
{
    struct job_place place = job_place_alone();
    if (joining->is_by_session && session_open(&place.group)) {
        take_group(&place);
    }
    if (place.group == MPI_GROUP_NULL) {
        job_say("this MPI does not tell a session who the ranks are, so %s", joining->otherwise);
    } else if (!joining->is_by_session && is_spawned()) {
        if (place.rank == 0) {
            job_say("these ranks were spawned, so %s", joining->otherwise);
        }
    } else if (place.size == 1 && launcher_size() > 1) {
        if (launcher_rank() == 0) {
            job_say("the launcher started %d ranks, but each is alone, so %s; %s %s",
                    launcher_size(), joining->otherwise, launcher_remedy(), job_mpi_library());
        }
    } else {
        place.comm = join(&place, joining);
    }
    return place;
}
