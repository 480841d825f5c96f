"""Rank 1 is slow in a region. Each rank then leaves two regions in the wrong order."""
import time

import wtime
from mpi4py import MPI

for _ in range(5):
    with wtime.region("step"):
        with wtime.region("solve"):
            time.sleep(0.06 * MPI.COMM_WORLD.rank)
        MPI.COMM_WORLD.Barrier()

outer, inner = wtime.region("outer").__enter__(), wtime.region("inner").__enter__()
outer.__exit__()
inner.__exit__()
