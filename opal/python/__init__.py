"""wtime's clocks and region timers. Regions are the process's own, shared with C, C++ and Fortran.

    with wtime.region("step"):
        ...

    @wtime.region
    def solve(): ...

    wtime.report()
"""
import collections
import functools
import inspect
import sys
import types

from . import _native
from ._native import cycles, cycles_per_second, now, ns, region, take_cpu_time, tick

__all__ = ["Usage", "cycles", "cycles_per_second", "now", "ns", "region", "report", "take_cpu_time", "tick", "usage"]

Usage = collections.namedtuple("Usage", "wall_ns user_ns system_ns")


def usage(thread=False):
    """The wall time, with the CPU time of the process or of the calling thread."""
    return Usage(*_native.read_usage(bool(thread)))


def report(file=None, csv=False):
    """Writes all threads' regions to a text file, by default to sys.stdout."""
    print(_native.report_text(bool(csv)), end="", file=file or sys.stdout, flush=True)


@types.coroutine
def _resume_in(timer, steps):
    """Runs a generator or a coroutine. The region is open only while that runs, not while it is suspended."""
    resume, value = steps.send, None
    while True:
        try:
            with timer:
                item = resume(value)
        except StopIteration as stop:
            return stop.value
        try:
            resume, value = steps.send, (yield item)
        except GeneratorExit:
            with timer:
                steps.close()
            raise
        except BaseException as error:
            resume, value = steps.throw, error


def _decorate(function, timer=None):
    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(_decorate(function.__func__, timer))
    if isinstance(function, type):
        raise TypeError("a region cannot decorate a class; decorate its methods")
    if not callable(function):
        raise TypeError("a region takes a name as a str, or a function, not " + type(function).__name__)
    if inspect.isasyncgenfunction(function):
        raise TypeError("a region cannot decorate an asynchronous generator; use a with statement between its yields")
    timer = timer or region(getattr(function, "__qualname__", type(function).__qualname__))

    if inspect.iscoroutinefunction(function):
        async def timed(*arguments, **keywords):
            return await _resume_in(timer, function(*arguments, **keywords))
    elif inspect.isgeneratorfunction(function):
        def timed(*arguments, **keywords):
            return (yield from _resume_in(timer, function(*arguments, **keywords)))
    else:
        # Quicker than a with statement, which looks both methods up each time.
        begin, end = timer.__enter__, timer.__exit__

        def timed(*arguments, **keywords):
            begin()
            try:
                return function(*arguments, **keywords)
            finally:
                end()

    return functools.wraps(function)(timed)


_native.set_decorator(_decorate)
