"""Ranking, the tests of luck and `forecastlab score`: python -m tests.benchmarks.ranking"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import forecastlab as fl
from tests.benchmarks.timing import duration, faster, peak_megabytes, report, seconds
from tests.fields import simulated, with_options, with_updates

DRAWS = 200


def brier_matrix(table):
    scored = table.forecasts.assign(brier=lambda rows: (rows["probability"] - rows["outcome"]) ** 2)
    return scored.pivot(index="question", columns="forecaster", values="brier")


def pandas_rank_ranges(table):
    """Plain means alone, with no adjustment for skips and no other score."""
    scores = brier_matrix(table)
    ranks = [scores.sample(frac=1, replace=True, random_state=draw).mean().rank(method="min") for draw in range(DRAWS)]
    return np.quantile(ranks, [0.05, 0.95], axis=0)


def scipy_shuffles(table):
    def spread(*forecasters, axis):
        return np.std([scores.mean(axis) for scores in forecasters], axis=0)

    scores = brier_matrix(table).to_numpy().T
    return stats.permutation_test(scores, spread, permutation_type="samples", n_resamples=DRAWS, rng=0)


def against_peers():
    for shape in ((25, 25), (300, 100), (3000, 50)):
        table, size = simulated(*shape), "{:,} × {:,}".format(*shape)
        ours = partial(fl.leaderboard, table, resamples=DRAWS)
        faster(f"Leaderboard with rank ranges, {size}, against pandas", ours, partial(pandas_rank_ranges, table))
        ours = partial(fl.luck_test, table, shuffles=DRAWS)
        faster(f"Luck test, {size}, against SciPy's permutation test", ours, partial(scipy_shuffles, table))
    duration("Leaderboard with its default draws, 3,000 × 50", partial(fl.leaderboard, table))
    duration("All four answers, 3,000 × 50", partial(fl.four_answers, table))


def pandas_day_by_day(frame):
    """Each forecast carried forward to a row for every day that it stands, and set against that day's mean."""
    rows = frame.assign(brier=(frame["probability"] - frame["outcome"]) ** 2).sort_values("time")
    stop = rows.groupby(["question", "forecaster"])["time"].shift(-1).fillna(rows["closes"] + pd.Timedelta(days=1))
    daily = rows.loc[rows.index.repeat((stop - rows["time"]).dt.days), ["question", "forecaster", "time", "brier"]]
    daily["time"] += pd.to_timedelta(daily.groupby(level=0).cumcount(), "D")
    ahead = daily["brier"] - daily.groupby(["question", "time"])["brier"].transform("mean")
    return ahead.groupby(daily["forecaster"]).sum().rank()


def pandas_grids(frame):
    """The same with a grid of days by people for each question, which is quicker where everyone answers all."""
    by_question = []
    for _, rows in frame.assign(brier=(frame["probability"] - frame["outcome"]) ** 2).groupby("question"):
        latest = rows.sort_values("time").assign(day=lambda rows: rows["time"].dt.floor("D"))
        daily = latest.pivot_table("brier", "day", "forecaster", "last")
        daily = daily.reindex(pd.date_range(daily.index[0], rows["closes"].iloc[0])).ffill()
        by_question.append(daily.sub(daily.mean(axis=1), axis=0).fillna(0).mean())
    return pd.concat(by_question, axis=1).mean(axis=1).rank()


def through_time():
    def ranked(frame):
        return fl.leaderboard(fl.read_forecasts(frame), resamples=DRAWS)

    for shape in ((2000, 100, 5, 100), (200, 500, 10, 100), (20, 2000, 25, 365)):
        frame = with_updates(*shape).sample(frac=1, random_state=0)
        name = "{:,} people × {:,} questions × {} updates, {} days".format(*shape)
        faster(f"{name}, a row a day", partial(ranked, frame), partial(pandas_day_by_day, frame), 6, their_repeats=2)
        faster(f"{name}, grids", partial(ranked, frame), partial(pandas_grids, frame), their_repeats=2)
    base = with_updates(2000, 10, 5, 100)
    for name, larger, most in (
        ("updates", with_updates(2000, 100, 5, 100), 12),
        ("days", with_updates(2000, 10, 5, 1000), 1.5),
    ):
        for measure, what, unit in ((seconds, "time", "s"), (peak_megabytes, "memory", "MB")):
            before, after = measure(partial(ranked, base)), measure(partial(ranked, larger))
            report(f"Ten times the {name}: {what}", after / before, f"{before:.3g} to {after:.3g} {unit}", at_most=most)
    duration("All four answers, a million updates", partial(fl.four_answers, fl.read_forecasts(frame)))
    duration(
        "All four answers, 3,000 × 50 × 3 options", partial(fl.four_answers, fl.read_forecasts(with_options(3000, 50)))
    )


def scaling():
    """The number of draws is held fixed, since by default it falls as a table grows."""
    jobs = {
        "Leaderboard": partial(fl.leaderboard, resamples=DRAWS),
        "Luck test": partial(fl.luck_test, shuffles=DRAWS),
        "Split halves": fl.split_halves,
    }
    for shape, small, large in (
        ("30,000 × 50", simulated(3000, 50), simulated(30_000, 50)),
        ("20,000 × 5 of 20,000", simulated(2000, 2000, each=5), simulated(20_000, 20_000, each=5)),
    ):
        for name, job in jobs.items():
            for measure, what, unit in ((seconds, "time", "s"), (peak_megabytes, "memory", "MB")):
                before, after = measure(partial(job, small)), measure(partial(job, large))
                detail = f"{after:.3g} {unit} against {before:.3g} {unit}"
                report(f"{name} {what}, {shape} against a tenth", after / before, detail, at_most=12)


def command_line():
    def run(*arguments):
        return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)

    duration("Python starting and importing pandas, for scale", run("-c", "import pandas"))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "forecasts.csv"
        for shape in ((25, 25), (20_000, 50)):
            simulated(*shape).forecasts.to_csv(file, index=False)
            for options in (["--json"], [], ["--html", file.with_suffix(".html")]):
                name = " ".join(["forecastlab score", *options[:1]]) + ", {:,} × {:,}".format(*shape)
                duration(name, run("-m", "forecastlab", "score", file, *options), repeats=2)


def main():
    against_peers()
    through_time()
    scaling()
    command_line()


if __name__ == "__main__":
    main()
