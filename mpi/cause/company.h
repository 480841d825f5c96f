/* Whether a rank works while the others do, or while they all wait. The first tells ranks that take
 * turns from a slow rank that changes; the second finds a serial phase. All counts are of instants.
 */
#ifndef MPI_CAUSE_COMPANY_H
#define MPI_CAUSE_COMPANY_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. */
struct cause_company {
    size_t together;   /* outside MPI, while hardly anybody was waiting */
    size_t alone;      /* the longest stretch in which everybody else was waiting */
    size_t alone_from; /* its first instant */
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
