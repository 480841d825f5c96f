#include "mpi/sync/tree.h"

#include <limits.h>

#include "mpi/job/machine.h"
#include "mpi/job/messages.h"
#include "opal/base/hash.h"

struct sync_branch sync_binomial_branch(int index, int size)
{
    struct sync_branch branch = {index == 0 ? MPI_PROC_NULL : index & (index - 1), 0, {}};
    for (int step = index == 0 ? 1 << 30 : (index & -index) / 2; step > 0; step /= 2) {
        if (step < size - index) {
            branch.children[branch.count++] = index + step;
        }
    }
    return branch;
}

/* This rank's branch of a tree over `members`, and the tree's root, as ranks of `whole`. */
static int branch_over(MPI_Comm members, bool is_alone, MPI_Comm whole, struct sync_branch *branch,
                       int *root)
{
    int index = 0;
    int size = 0;
    MPI_Group from = MPI_GROUP_NULL;
    MPI_Group to = MPI_GROUP_NULL;
    PMPI_Comm_rank(members, &index);
    PMPI_Comm_size(members, &size);
    const int first = is_alone ? index : 0;
    const struct sync_branch own =
        is_alone ? sync_binomial_branch(0, 1) : sync_binomial_branch(index, size);
    *branch = own;
    SYNC_TRY(PMPI_Comm_group(members, &from));
    SYNC_TRY(PMPI_Comm_group(whole, &to));
    PMPI_Group_translate_ranks(from, 1, &first, to, root);
    PMPI_Group_translate_ranks(from, 1, &own.parent, to, &branch->parent);
    PMPI_Group_translate_ranks(from, own.count, own.children, to, branch->children);
    PMPI_Group_free(&from);
    PMPI_Group_free(&to);
    return WTIME_SUCCESS;
}

static int split_by(MPI_Comm comm, const void *key, size_t size, MPI_Comm *part)
{
    SYNC_TRY(PMPI_Comm_split(comm, (int)(opal_hash_bytes(key, size) & INT_MAX), 0, part));
    return WTIME_SUCCESS;
}

static int find_crowding(MPI_Comm kernel, struct job_machine *machine, int *crowded)
{
    int ranks = 0;
    int cores = 0;
    PMPI_Comm_size(kernel, &ranks);
    SYNC_PASS(
        sync_allreduce(machine->cores, sizeof machine->cores, MPI_BYTE, MPI_BOR, kernel, true));
    for (size_t i = 0; i < sizeof machine->cores; i++) {
        cores += __builtin_popcount(machine->cores[i]);
    }
    *crowded = ranks > cores;
    return WTIME_SUCCESS;
}

/* Equal hashes are no proof, so the identities themselves are compared: a bit that differs
 * anywhere is set in the OR of both the identity and its complement. */
static int prove_one_clock(MPI_Comm candidates, const struct job_machine *machine, bool *proven)
{
    const unsigned char *identity = (const unsigned char *)&machine->clock;
    unsigned char seen[3][sizeof machine->clock] = {{}};
    for (size_t i = 0; i < sizeof machine->clock; i++) {
        seen[0][i] = identity[i];
        seen[1][i] = (unsigned char)~identity[i];
    }
    seen[2][0] = !machine->clock_is_known;
    SYNC_PASS(sync_allreduce(seen, sizeof seen, MPI_BYTE, MPI_BOR, candidates, true));
    *proven = seen[2][0] == 0;
    for (size_t i = 0; i < sizeof machine->clock; i++) {
        *proven = *proven && (seen[0][i] & seen[1][i]) == 0;
    }
    return WTIME_SUCCESS;
}

static int build_within(MPI_Comm comm, struct sync_tree *tree, int *crowded)
{
    struct job_machine machine;
    MPI_Comm kernel = MPI_COMM_NULL;
    MPI_Comm clock = MPI_COMM_NULL;
    bool proven = false;
    job_machine_describe(&machine);
    SYNC_PASS(split_by(comm, machine.clock.kernel, sizeof machine.clock.kernel, &kernel));
    SYNC_PASS(find_crowding(kernel, &machine, crowded));
    SYNC_PASS(split_by(kernel, &machine.clock, sizeof machine.clock, &clock));
    PMPI_Comm_free(&kernel);
    SYNC_PASS(prove_one_clock(clock, &machine, &proven));
    SYNC_PASS(branch_over(clock, !proven, comm, &tree->within, &tree->leader));
    PMPI_Comm_free(&clock);
    return WTIME_SUCCESS;
}

int sync_tree_build(MPI_Comm comm, struct sync_tree *tree)
{
    int crowded = 0;
    SYNC_PASS(build_within(comm, tree, &crowded));
    const bool leads = tree->within.parent == MPI_PROC_NULL;
    int totals[] = {leads, crowded};
    SYNC_PASS(sync_allreduce(totals, 2, MPI_INT, MPI_SUM, comm, true));
    tree->clocks = totals[0];
    tree->crowded = totals[1] > 0;
    tree->across = sync_binomial_branch(0, 1);

    MPI_Comm leaders = MPI_COMM_NULL;
    if (tree->clocks > 1) {
        SYNC_TRY(PMPI_Comm_split(comm, leads ? 0 : MPI_UNDEFINED, 0, &leaders));
    }
    if (leaders != MPI_COMM_NULL) {
        int root = 0;
        SYNC_PASS(branch_over(leaders, false, comm, &tree->across, &root));
        PMPI_Comm_free(&leaders);
    }
    return WTIME_SUCCESS;
}
