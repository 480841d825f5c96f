/* PETSc solves diffusion on a square grid, whose last rank has been given most of the rows. */
#include <petscksp.h>

enum {
    SIDE = 300,
    ROWS = SIDE * SIDE,
};

static void fill_row(Mat matrix, PetscInt row)
{
    /* PETSc ignores negative columns. */
    const PetscInt columns[] = {row, row % SIDE > 0 ? row - 1 : -1,
                                (row + 1) % SIDE > 0 ? row + 1 : -1, row - SIDE,
                                row + SIDE < ROWS ? row + SIDE : -1};
    const PetscScalar values[] = {4, -1, -1, -1, -1};
    MatSetValues(matrix, 1, &row, 5, columns, values, INSERT_VALUES);
}

int main(int argc, char **argv)
{
    Mat matrix = nullptr;
    Vec solution = nullptr;
    Vec source = nullptr;
    KSP solver = nullptr;
    int rank = 0;
    int size = 0;
    PetscInitialize(&argc, &argv, nullptr, nullptr);
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &size);
    const PetscInt first = rank * (ROWS / 16);
    const PetscInt count = rank + 1 < size ? ROWS / 16 : ROWS - first;
    MatCreateAIJ(PETSC_COMM_WORLD, count, count, ROWS, ROWS, 5, nullptr, 2, nullptr, &matrix);
    for (PetscInt row = first; row < first + count; row++) {
        fill_row(matrix, row);
    }
    MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY);
    MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY);
    MatCreateVecs(matrix, &solution, &source);
    VecSet(source, 1);
    KSPCreate(PETSC_COMM_WORLD, &solver);
    KSPSetOperators(solver, matrix, matrix);
    KSPSetType(solver, KSPCG);
    KSPSetTolerances(solver, 0, 0, PETSC_DEFAULT, 400);
    KSPSolve(solver, source, solution);
    return PetscFinalize();
}
