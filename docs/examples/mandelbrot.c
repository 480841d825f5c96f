/* The area of the Mandelbrot set, on finer and finer grids. The ranks share the rows of its upper
 * half. The tutorial finds out why two ranks are hardly faster than one. */
#include <mpi.h>
#include <stdio.h>

enum {
    ROWS = 240,
    MOST_ITERATIONS = 1000,
};

static int owner_of(int row, int size)
{
    return row * size / ROWS;
}

static int is_inside(double real, double imaginary)
{
    double x = 0;
    double y = 0;
    int iteration = 0;
    for (; iteration < MOST_ITERATIONS && x * x + y * y <= 4; iteration++) {
        const double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return iteration == MOST_ITERATIONS;
}

static double area_of_row(int row, int columns)
{
    int inside = 0;
    for (int column = 0; column < columns; column++) {
        inside += is_inside(-2 + 2.5 * (column + 0.5) / columns, 1.25 * (row + 0.5) / ROWS);
    }
    return inside * (2.5 / columns) * (1.25 / ROWS);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    double area = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    for (int columns = 100; columns <= 800; columns += 50) {
        double own = 0;
        for (int row = 0; row < ROWS; row++) {
            own += owner_of(row, size) == rank ? area_of_row(row, columns) : 0;
        }
        MPI_Allreduce(&own, &area, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0) {
        printf("the area is %.3f\n", 2 * area);
    }
    MPI_Finalize();
    return 0;
}
