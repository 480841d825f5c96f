/* A slot is an entry of an object's global offset table: the place where the loader puts the
 * address of an imported function. */
#ifndef MPI_FRONT_SLOTS_H
#define MPI_FRONT_SLOTS_H

struct slot {
    const char *name;
    bool is_weak; /* the object can do without the function */
    void *const *place;
};

/* Returns true to have the slot changed to what it has stored in *target. */
typedef bool (*slot_reviewer)(const struct slot *slot, void **target);

/* Calls the reviewer for the slots of all loaded objects. `only_addresses` leaves out the PLT's
 * slots, whose values the code cannot test. */
void slots_review(slot_reviewer reviewer, bool only_addresses);

#endif
