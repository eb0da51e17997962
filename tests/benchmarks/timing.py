"""Benchmarks compare two things in one run, on one thread, and report the ratio."""

import time
import tracemalloc

from threadpoolctl import threadpool_limits


def seconds(work, repeats=3):
    """The quickest of a few runs."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def report(name, ratio, detail="", *, at_least=None, at_most=None, unit="×"):
    goal = ""
    if at_least is not None:
        goal = f"goal ≥ {at_least}: {'met' if ratio >= at_least else 'MISSED'}"
    if at_most is not None:
        goal = f"goal ≤ {at_most}: {'met' if ratio <= at_most else 'MISSED'}"
    print(f"{name:<66}{ratio:>9.2f}{unit:<3}{goal:<20}{detail}", flush=True)


def faster(name, ours, theirs, at_least=2, their_repeats=3):
    our_time, their_time = seconds(ours), seconds(theirs, their_repeats)
    detail = f"{our_time * 1000:,.1f} ms against {their_time * 1000:,.1f} ms"
    report(name, their_time / our_time, detail, at_least=at_least)


def duration(name, work, repeats=3):
    print(f"{name:<66}{seconds(work, repeats) * 1000:>9,.1f} ms", flush=True)
