/* A program can ask whether its MPI has a function, by declaring the function weak and testing its
 * address. mpi4py does so for the calls of MPI 4. A front defines every MPI name, and so would make
 * a missing function seem present. */
#ifndef MPI_FRONT_WEAK_H
#define MPI_FRONT_WEAK_H

/* Sets to null the weak references to functions that the front defines and the MPI lacks. It runs
 * as a constructor, and must be called again for objects that are loaded later. */
void weak_clear_false_names(void);

#endif
