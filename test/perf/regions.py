"""A region and a read from Python, each beside what one would write without wtime. The median of rounds in turns."""
import functools
import statistics
import time
import timeit

import wtime

totals = {"step": 0.0}


class Timer:
    __slots__ = ("name", "start")

    def __init__(self, name):
        self.name = name

    def __enter__(self):
        self.start = time.perf_counter()

    def __exit__(self, kind, error, traceback):
        totals[self.name] += time.perf_counter() - self.start


def by_hand(function):
    @functools.wraps(function)
    def timed(*arguments, **keywords):
        start = time.perf_counter()
        try:
            return function(*arguments, **keywords)
        finally:
            totals["step"] += time.perf_counter() - start
    return timed


def compare(what, ours, peer, theirs):
    rounds = [[timeit.timeit(code, number=20000, globals=globals()) / 20000 * 1e9 for code in (ours, theirs)] for _ in range(41)]
    ours_ns, theirs_ns = (statistics.median(side) for side in zip(*rounds))
    print(f"  {what:36} {ours_ns:9.1f} ns  {ours_ns / theirs_ns:6.2f}x  {peer} ({theirs_ns:.1f} ns)")


timer, decorated, plain = Timer("step"), wtime.region("step")(lambda: None), by_hand(lambda: None)
compare("a Python region", "with wtime.region('step'): pass", "perf_counter in a context manager", "with Timer('step'): pass")
compare("  the same", "with wtime.region('step'): pass", "one that is made only once", "with timer: pass")
compare("a decorated Python call", "decorated()", "perf_counter in a decorator", "plain()")
compare("wtime.now", "wtime.now()", "time.perf_counter", "time.perf_counter()")
