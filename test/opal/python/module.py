"""The Python package. Prints a line for each check, for `adopt` in test/support/tap.sh."""
import asyncio
import csv
import ctypes
import io
import sys
import threading
import time

import wtime

library = ctypes.CDLL(sys.argv[1])


def check(holds, what):
    print("pass" if holds else "fail", what)


def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return True
    return False


def report(**options):
    text = io.StringIO()
    wtime.report(text, **options)
    return text.getvalue()


def row(name):
    """Its depth, its count and its seconds."""
    found = next(line for line in csv.reader(io.StringIO(report(csv=True))) if line[0] == name)
    return int(found[1]), int(found[2]), float(found[3])


@wtime.region
def divide(a, b=1):
    """Its own text."""
    with wtime.region("inside"):
        time.sleep(0.005)
        return a / b


@wtime.region("producer")
def produce():
    try:
        time.sleep(0.005)
        yield (yield 1)
    except KeyError:
        yield "caught"
    return "done"


@wtime.region("task")
async def task(value):
    await asyncio.sleep(0.05)
    return value


class Methods:
    @wtime.region
    def plain(self):
        return self

    @wtime.region
    @staticmethod
    def static(value):
        return value

    @wtime.region("of the class")
    @classmethod
    def of_class(cls):
        return cls


async def two_tasks():
    return await asyncio.gather(task(1), task(2))


def check_clocks():
    library.wtime_now.restype = ctypes.c_double
    outer_s, start_s, start_ns, used = time.monotonic(), wtime.now(), wtime.ns(), wtime.usage()
    time.sleep(0.02)
    check(0.0199 < wtime.now() - start_s <= (time.monotonic() - outer_s) * 1.001, "now() follows the system's clock")
    check(start_s <= start_ns * 1e-9 + 1e-6 <= library.wtime_now(), "now() and ns() have the C library's origin")
    check(0 < wtime.tick() < 1e-3 and wtime.cycles() < wtime.cycles() + 1 and wtime.cycles_per_second() > 1e6, "tick and cycles")
    spin_until_s = time.process_time() + 0.05
    while time.process_time() < spin_until_s:
        pass
    check(sum(wtime.usage()[1:]) - sum(used[1:]) > 0.03e9 and wtime.usage(thread=True).wall_ns > used.wall_ns, "CPU time")


def check_decorators():
    check(divide(6, b=3) == 2 and divide.__doc__ == "Its own text.", "a decorated function is itself")
    check(raises(ZeroDivisionError, divide, 1, 0), "an exception passes through")
    check(row("divide")[:2] == (0, 2) and row("inside")[:2] == (1, 2) and row("inside")[2] >= 0.01, "  and ends its regions")
    methods = Methods()
    check((methods.plain(), methods.static(3), methods.of_class()) == (methods, 3, Methods) and row("Methods.static")[1] == 1 and
          raises(TypeError, wtime.region, Methods), "methods of each kind can be decorated, and a class cannot")

    items = produce()
    got = [next(items)]
    with wtime.region("consumer"):
        time.sleep(0.001)
    got += [items.send("echo"), items.throw(KeyError()), next(items, "end")]
    check(got == [1, "echo", "caught", "end"], "a decorated generator takes and gives what it did")
    check(row("producer")[2] >= 0.005 and row("consumer")[0] == 0, "  and is timed only while it runs")
    check(asyncio.run(two_tasks()) == [1, 2] and row("task")[:2] == (0, 4), "so are coroutines that take turns")


def check_sharing():
    library.wtime_region_begin(b"from C")
    with wtime.region("caf\u00e9 \udcff"):
        pass
    library.wtime_region_end(b"from C")
    check(row("caf\u00e9 \\xff")[0] == 1, "regions of any name nest inside those of C")
    threads = [threading.Thread(target=divide, args=(1,)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    check(row("divide")[:2] == (0, 6), "each thread has its own tree")
    check("did not match" not in report(), "all ends have matched so far")
    with wtime.region("guarded"):
        library.wtime_region_begin(b"left open")
    check(row("guarded")[:2] == (0, 1) and "innermost open region: 1" in report(), "one that C leaves open is ended and counted")


check_clocks()
check_decorators()
check_sharing()
check(raises(TypeError, wtime.region, 3) and raises(ValueError, wtime.region, "a\0b"), "a name that is no text is refused")
