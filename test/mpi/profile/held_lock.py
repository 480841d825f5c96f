"""While one thread sends, another takes the interpreter's lock, and keeps it until the message has
arrived. A profiler that asked for the lock before the send would never get it."""
import ctypes
import sys
import threading

from mpi4py import MPI

world = MPI.COMM_WORLD
holding = ctypes.PyDLL(None)  # its calls keep the lock
sys.setswitchinterval(100)


def hold(started):
    started.wait()
    while holding.access(b"arrived", 0) != 0:
        holding.usleep(1000)


if world.rank == 0:
    started = threading.Event()
    holder = threading.Thread(target=hold, args=(started,))
    holder.start()
    started.set()
    holding.usleep(50000)
    world.Send(bytearray(1), 1)
    holder.join()
else:
    world.Recv(bytearray(1), 0)
    open("arrived", "w").close()
