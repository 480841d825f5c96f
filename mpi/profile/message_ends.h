/* Tells the timeline which messages each call sends and receives, so that the reporter can join
 * their ends with arrows. It is called only while there is a timeline, but also when that is full
 * or paused, so that the messages' numbers stay true. Where threads may be in MPI at once, the
 * caller holds the lock in matching.h. */
#ifndef MPI_PROFILE_MESSAGE_ENDS_H
#define MPI_PROFILE_MESSAGE_ENDS_H

#include "mpi/profile/requests.h"
#include "opal/text/writer.h"

/* In these three, the lane may be null, and then nothing is noted. */
OPAL_COLD void message_ends_send(const struct cause_lane *lane, const struct profile_team *team,
                                 int tag, int64_t bytes);
OPAL_COLD void message_ends_receive(const struct cause_lane *lane, const struct profile_team *team,
                                    int tag);
OPAL_COLD void message_ends_mention(const struct cause_lane *lane);

/* A request has been made, for messages or not. Unless it is persistent, it has also been started.
 */
OPAL_COLD void message_ends_make(struct profile_request *request, bool is_for_peers, int64_t bytes);
void message_ends_start(struct profile_request *request, int64_t bytes);
void message_ends_complete(struct profile_request *request);

/* The counts of messages, as records for the reporter. */
void message_ends_put_totals(struct opal_writer *out);

#endif
