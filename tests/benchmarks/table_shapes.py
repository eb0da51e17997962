"""A million forecasts in many shapes: python -m tests.benchmarks.table_shapes [functions] [SHAPE…]

The job is that of `forecastlab score`: read the CSV, give the four answers and print the leaderboard. Each shape runs
in a process of its own, so its memory is the real peak, Arrow's included. The ratios leave out what starting
Python and importing take, and are then given with it, as the command's user meets them. With `functions`, every table
function is timed instead, on a table already read.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scipy.special import expit
from threadpoolctl import threadpool_limits

import forecastlab as fl
from forecastlab.export import terminal
from forecastlab.records.analysis.review import Review
from tests.benchmarks.timing import report
from tests.fields import with_options, with_updates

MILLION = 1_000_000
RANDOM = np.random.default_rng(0)


def record(who, which):
    """These people's forecasts of these questions. Some people are noisier than others."""
    truth, noise = RANDOM.logistic(size=which.max() + 1), RANDOM.uniform(0.3, 1, who.max() + 1)
    columns = {
        "forecaster": "P" + pd.Series(who).astype("str"),
        "question": "Q" + pd.Series(which).astype("str"),
        "probability": expit(truth[which] + noise[who] * RANDOM.standard_normal(who.size)).round(2).clip(0.01, 0.99),
        "outcome": (truth > RANDOM.logistic(size=truth.size)).astype(int)[which],
    }
    return pd.DataFrame(columns)


def grid(people, questions, groups=1):
    group, who, which = np.indices((groups, people, questions)).reshape(3, -1)
    return record(group * people + who, group * questions + which)


def drawn(who, which):
    """The first million different pairs."""
    return record(*pd.DataFrame({"who": who, "which": which}).drop_duplicates().head(MILLION).to_numpy().T)


def power_law(count, exponent):
    weights = np.arange(1, count + 1) ** -exponent
    return RANDOM.choice(count, 2 * MILLION, p=weights / weights.sum())


def chains(length):
    """Each person's five questions begin one after those of the person before, until the chain ends."""
    who, turn = np.indices((MILLION // 5, 5)).reshape(2, -1)
    return record(who, who + turn + who // length * 4)


def staircase(questions):
    """Every question has a crowd of a different size."""
    return record(*np.triu_indices(questions))


SHAPES = {
    "dense": ("2,000 people × 500 questions", lambda: grid(2000, 500)),
    "pairs": ("500,000 people × 2 questions", lambda: grid(500_000, 2)),
    "poll": ("A million people × 1 question", lambda: grid(MILLION, 1)),
    "duel": ("2 people × 500,000 questions", lambda: grid(2, 500_000)),
    "lone": ("1 person × a million questions", lambda: grid(1, MILLION)),
    "sparse": (
        "200,000 people × 5 of 20,000 questions",
        lambda: drawn(np.arange(2 * MILLION) // 5, RANDOM.integers(20_000, size=2 * MILLION)),
    ),
    "uneven": ("Power-law people and questions", lambda: drawn(power_law(200_000, 0.9), power_law(50_000, 0.8))),
    "groups": ("40,000 separate groups of 5 × 5", lambda: grid(5, 5, 40_000)),
    "chains": ("1,000 chains of 200 people × 5 questions", lambda: chains(200)),
    "chain": ("One chain of 200,000 people", lambda: chains(200_000)),
    "couples": ("500,000 separate pairs × 1 question", lambda: grid(2, 1, 500_000)),
    "once": ("A million people × 1 of 1,000 questions", lambda: grid(1000, 1, 1000)),
    "thin": (
        "500,000 people × 2 of 300,000 questions",
        lambda: drawn(np.arange(2 * MILLION) // 2, RANDOM.integers(300_000, size=2 * MILLION)),
    ),
    "crowds": ("Crowds of 1,414 different sizes", lambda: staircase(1414)),
    "updates": ("2,000 people × 100 questions × 5 updates", lambda: with_updates(2000, 100, 5, 100)),
    "revised": ("500,000 people × 1 question × 2 updates", lambda: with_updates(500_000, 1, 2, 100)),
    "options": ("2,000 people × 167 questions × 3 options", lambda: with_options(2000, 167).round(3)),
}
EXTREMES = ("poll", "duel", "lone", "sparse", "updates", "options")
FUNCTIONS = {
    "board": fl.leaderboard,
    "luck": fl.luck_test,
    "halves": fl.split_halves,
    "compare": lambda table: fl.compare_forecasters(table, "P0", "P1"),
    "methods": fl.score_aggregators,
    "crowd": fl.crowd_forecasts,
    "scores": fl.question_scores,
    "means": lambda table: fl.mean_scores(table, "brier"),
    "at": fl.forecasts_at,
    "record": lambda table: fl.track_record(table, "P0"),
    "field": fl.field_like,
    "json": lambda table: sum(map(len, terminal.as_json(Review.of(table)))),
    "report": fl.html_report,
}


def write(shape, file):
    SHAPES[shape][1]().to_csv(file, index=False)


def whole_job(file):
    """Seconds of processor time and megabytes: a row for the job alone, and one for the whole process."""
    with threadpool_limits(1):
        held, start = psutil.Process().memory_info().rss, time.process_time()
        terminal.as_text(Review.of(fl.read_forecasts(file)))
        end = time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return np.array([[end - start, (peak - held) / 1e6], [end, peak / 1e6]])


def each_function(file):
    """Seconds of processor time; NaN where the shape gives the function nothing to compare."""
    table, times = fl.read_forecasts(file), {}
    with threadpool_limits(1):
        for name, function in FUNCTIONS.items():
            start = time.process_time()
            try:
                function(table)
                times[name] = time.process_time() - start
            except fl.InputError:
                times[name] = np.nan
    return pd.Series(times)


def measured(job, shapes):
    # A fork server's children start small, whatever this process has held.
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool,
    ):
        for shape in shapes:
            pool.apply(write, (shape, file := Path(folder) / "forecasts.csv"))
            yield shape, pool.apply(job, (file,))


def main(arguments):
    chosen = [each for each in arguments if each not in ("functions", "dense")]
    if "functions" in arguments:
        times = pd.DataFrame(dict(measured(each_function, ["dense", *(chosen or EXTREMES)]))).T
        print(f"Seconds\n{times.round(2)}\n\nAgainst the dense shape\n{(times / times.loc['dense']).round(1)}")
        return
    dense = None
    for shape, costs in measured(whole_job, ["dense", *chosen] if chosen else SHAPES):
        dense = costs if dense is None else dense
        for what, unit, cost, ratio in zip(("time", "memory"), ("s", "MB"), costs.T, (costs / dense).T, strict=True):
            detail = f"{cost[0]:.4g} {unit}; with start-up {ratio[1]:.2f}×, {cost[1]:.4g} {unit}"
            report(f"{SHAPES[shape][0]}: {what}", ratio[0], detail, at_most=3)


if __name__ == "__main__":
    pd.set_option("display.width", 200, "display.max_columns", None)
    main(sys.argv[1:])
