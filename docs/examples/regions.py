"""Regions from Python, as a with statement and as a decorator."""
import wtime


@wtime.region
def solve(count):
    return sum(number * number for number in range(count))


for _ in range(10):
    with wtime.region("step"):
        solve(10000)

wtime.report()
