/* A program can ask whether its MPI has a function, by declaring that weak and testing its address.
 * mpi4py does so for the calls of MPI 4. A front has every name, and must not turn a no into a yes.
 */
#ifndef MPI_FRONT_WEAK_H
#define MPI_FRONT_WEAK_H

/* Clears the weak references to entries that lead nowhere. It runs at the start by itself, and must
 * be called again for objects that are loaded later. */
void weak_clear_false_names(void);

#endif
