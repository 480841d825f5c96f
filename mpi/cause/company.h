/* Counts the instants at which a rank computes while the other ranks do too, and those at which it
 * computes while they all wait. The first count distinguishes ranks that take turns from a job in
 * which the slow rank keeps changing. The second reveals a serial phase. */
#ifndef MPI_CAUSE_COMPANY_H
#define MPI_CAUSE_COMPANY_H

#include <stddef.h>

/* Starts zeroed. */
struct cause_company {
    size_t together;   /* outside MPI, while at most a quarter of all threads were waiting */
    size_t alone;      /* the longest series outside MPI while all other threads were waiting */
    size_t alone_from; /* the first instant of that series */
    size_t instants;
    size_t alone_lately;
};

/* For each instant in turn: whether the rank is outside MPI, and how many of all the threads wait.
 */
static inline void cause_company_add(struct cause_company *company, bool works, size_t waiting,
                                     size_t threads)
{
    company->instants++;
    company->together += works && waiting <= threads / 4;
    company->alone_lately =
        works && threads > 1 && waiting + 1 >= threads ? company->alone_lately + 1 : 0;
    if (company->alone_lately > company->alone) {
        company->alone = company->alone_lately;
        company->alone_from = company->instants - company->alone;
    }
}

#endif
