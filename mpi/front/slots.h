/* A slot is where the loader puts the address of a function that an object takes from another. */
#ifndef MPI_FRONT_SLOTS_H
#define MPI_FRONT_SLOTS_H

#include <stdbool.h>

struct slot {
    const char *name;
    bool is_weak; /* the object can do without the function */
    void *const *place;
};

/* Returns true to have the slot changed to what it has stored in *target. */
typedef bool (*slot_reviewer)(const struct slot *slot, void **target);

/* Shows the reviewer the slots of all loaded objects, or only those whose address the code can see.
 */
void slots_review(slot_reviewer reviewer, bool only_addresses);

#endif
