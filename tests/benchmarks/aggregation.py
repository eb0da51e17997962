"""python -m tests.benchmarks.aggregation"""

import math
from functools import partial
from itertools import count

import numpy as np
from scipy import stats

import forecastlab as fl
from forecastlab.core.aggregation.formulas import neyman_factor
from forecastlab.scenes.aggregators import one_crowd, simulated
from forecastlab.scenes.given import Given
from forecastlab.scenes.settings import SEED
from tests.benchmarks.timing import duration, faster, peak_megabytes

SIX = ["trimmed_mean", "hd_trimmed_mean", "softened_mean", "geo_mean", "geo_mean_of_odds", "neyman"]
SEEDS = count(1)


def answered(row):
    return np.sort(row[~np.isnan(row)])


def uncertain(x):
    if x[0] == 0 or x[-1] == 1:
        inner = x[(x > 0) & (x < 1)]
        x = x.clip(inner.min(initial=0.001), inner.max(initial=0.999))
    return x


def trimmed_mean(x):
    dropped = round(0.1 * len(x))
    return x[dropped : len(x) - dropped].mean()


def hd_trimmed_mean(x):
    dropped = math.floor(0.1 * len(x))
    start = (x[len(x) - dropped - 1 :] - x[: dropped + 1]).round(12).argmin()
    return x[start : start + len(x) - dropped].mean()


def softened_mean(x):
    kept, lean = max(math.floor(0.9 * len(x)), 1), x.mean() - 0.5
    return (x[:kept] if lean > 1e-12 else x[-kept:] if lean < -1e-12 else x).mean()


def geo_mean(x):
    return math.exp(np.log(x).mean())


def mean_log_odds(x):
    return np.log(x / (1 - x)).mean()


def chance(log_odds):
    return 1 / (1 + math.exp(-log_odds))


def each_apart(row):
    """Six functions, each of which starts from the raw forecasts, as aggutils' do."""
    trims = [recipe(answered(row)) for recipe in (trimmed_mean, hd_trimmed_mean, softened_mean)]
    first, second, third = (uncertain(answered(row)) for _ in range(3))
    factor = neyman_factor(len(third))
    return [*trims, geo_mean(first), chance(mean_log_odds(second)), chance(factor * mean_log_odds(third))]


def all_together(row):
    """The same, sharing the sort, the replacement of certainties and the log odds."""
    x = answered(row)
    trims, used = [recipe(x) for recipe in (trimmed_mean, hd_trimmed_mean, softened_mean)], uncertain(x)
    log_odds = mean_log_odds(used)
    return [*trims, geo_mean(used), chance(log_odds), chance(neyman_factor(len(x)) * log_odds)]


def six_calls(crowds):
    return [fl.AGGREGATORS[name].function(crowds) for name in SIX]


def one_call(crowds):
    aggregates = fl.aggregate(crowds)
    return [aggregates[name] for name in SIX]


def by_question(recipe, matrix):
    return [recipe(row) for row in matrix]


def against_recipes(name, matrix, at_least):
    for how, ours, recipe in (("apart", six_calls, each_apart), ("together", one_call, all_together)):
        np.testing.assert_allclose(np.transpose(ours(matrix[:500])), by_question(recipe, matrix[:500]))
        theirs = partial(by_question, recipe, matrix)
        faster(f"Six aggregators {how}, {name}", partial(ours, matrix), theirs, at_least, 2)


def table_of(question, forecaster):
    forecasts = np.random.default_rng(0).random(len(question)).round(2)
    return fl.ForecastTable.from_columns(forecaster, question, forecasts, question % 2)


def simulated_view(size, questions):
    """At a new seed, so that nothing is cached."""
    simulated.scene(Given() | {simulated.SIZE: size, simulated.QUESTION_COUNT: questions, SEED: next(SEEDS)})


def repeated(work):
    return lambda: [work() for _ in range(1000)]


def main():
    generator = np.random.default_rng(0)
    full = generator.random((20_000, 50))
    typed = full.round(2)
    against_recipes("20,000 × 50, in percents", typed, 12)
    against_recipes("in percents from 1 to 99", typed.clip(0.01, 0.99), 12)
    against_recipes("in tenths", full.round(1), 12)
    against_recipes("in percents, 30% skipped", np.where(generator.random(full.shape) < 0.3, np.nan, typed), 12)
    against_recipes("not rounded", full, 12)
    against_recipes("100 × 25", typed[:100, :25], 2)

    crowd = full[0, :12]
    ours = repeated(lambda: fl.aggregate(crowd))
    recipes = repeated(lambda: (each_apart(crowd), np.mean(answered(crowd)), np.median(answered(crowd))))
    faster("All eight on one crowd of 12, 1,000 times", ours, recipes)
    ours = repeated(lambda: (fl.trimmed_mean(crowd), fl.geo_mean(crowd)))
    faster(
        "Two on that crowd, against SciPy's", ours, repeated(lambda: (stats.trim_mean(crowd, 0.1), stats.gmean(crowd)))
    )

    for size in (12, 1000, 2_000_000):
        x = generator.random(size).round(2)
        duration(f"One crowd view, {size:,} forecasts", lambda x=x: (fl.aggregate(x), fl.show_working(x, "neyman")))
    for size in (12, one_crowd.MOST_SWEPT):
        x = generator.random(size).round(2)
        duration(f"Move one member, {size:,} forecasts", lambda x=x: fl.sweep_member(x, 0))
    for size in (12, 2_000_000):
        x = generator.random(size).round(2)
        duration(f"Swap yes and no, {size:,} forecasts", lambda x=x: fl.swap_yes_and_no(x))

    for limit in ("default", "high"):
        size, questions = getattr(simulated.SIZE, limit), getattr(simulated.QUESTION_COUNT, limit)
        work = partial(simulated_view, size, questions)
        duration(f"Which method wins, {size} × {questions:,} ({peak_megabytes(work):,.0f} MB)", work)

    everyone, rows = np.arange(20_000), np.arange(2_000_000)
    tables = {
        "25 × 25": table_of(rows[:625] // 25, rows[:625] % 25),
        "20,000 × 20,000 sparse, one full": table_of(
            np.r_[rows[:60_000] // 3, np.full(20_000, -1)], np.tile(everyone, 4)
        ),
        "2 million, 40,000 questions": table_of(rows // 50, rows % 50),
        "2 million, a million questions": table_of(rows // 2, rows % 2),
        "2 million, every size to 2,000": table_of(*np.tril_indices(1999)),
    }
    for name, table in tables.items():
        megabytes = peak_megabytes(lambda table=table: fl.score_aggregators(table))
        duration(f"Data set view, {name} ({megabytes:,.0f} MB)", lambda table=table: fl.score_aggregators(table))


if __name__ == "__main__":
    main()
