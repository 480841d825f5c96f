"""Rank 1 is slow between two lines. All reductions go through one function."""
import time

from mpi4py import MPI

world = MPI.COMM_WORLD


def total(value):
    return world.allreduce(value)  # wrapper


def load():
    world.Barrier()  # load


def solve():
    world.Barrier()  # before
    time.sleep(0.04 if world.rank == 1 else 0)
    world.bcast(0)  # after
    time.sleep(0.05)
    total(1)  # first
    total(2)  # second


load()
for _ in range(6):
    solve()
