"""python -m tests.benchmarks.aggregation"""

import math
from functools import partial

import numpy as np
from scipy import stats

import forecastlab as fl
from forecastlab.ui.aggregators import simulated, what_if
from tests.benchmarks.timing import duration, faster, peak_megabytes

SIX = ["trimmed_mean", "hd_trimmed_mean", "softened_mean", "geo_mean", "geo_mean_of_odds", "neyman"]


def answered(row):
    return np.sort(row[~np.isnan(row)])


def uncertain(row):
    x = answered(row)
    if x[0] == 0 or x[-1] == 1:
        inner = x[(x > 0) & (x < 1)]
        x = x.clip(inner.min(initial=0.001), inner.max(initial=0.999))
    return x


def trimmed_mean(row):
    x = answered(row)
    dropped = round(0.1 * len(x))
    return x[dropped : len(x) - dropped].mean()


def hd_trimmed_mean(row):
    x = answered(row)
    dropped = math.floor(0.1 * len(x))
    widths = x[len(x) - dropped - 1 :] - x[: dropped + 1]
    start = widths.argmin()
    return x[start : start + len(x) - dropped].mean()


def softened_mean(row):
    x = answered(row)
    kept = max(math.floor(0.9 * len(x)), 1)
    return (x[:kept] if x.mean() > 0.5 else x[-kept:]).mean()


def geo_mean(row):
    return math.exp(np.log(uncertain(row)).mean())


def geo_mean_of_odds(row):
    x = uncertain(row)
    return 1 / (1 + math.exp(-np.log(x / (1 - x)).mean()))


def neyman(row):
    x = uncertain(row)
    return 1 / (1 + math.exp(-fl.neyman_factor(len(x)) * np.log(x / (1 - x)).mean()))


RECIPES = [trimmed_mean, hd_trimmed_mean, softened_mean, geo_mean, geo_mean_of_odds, neyman]


def by_recipe(matrix):
    return [[recipe(row) for row in matrix] for recipe in RECIPES]


def by_forecastlab(crowds):
    return [fl.AGGREGATORS[name].function(crowds) for name in SIX]


def against_recipes(name, matrix, at_least):
    np.testing.assert_allclose(by_forecastlab(matrix[:500]), by_recipe(matrix[:500]))
    faster(f"Six aggregators, {name}", lambda: by_forecastlab(matrix), lambda: by_recipe(matrix), at_least, 2)


def table_of(question, forecaster):
    forecasts = np.random.default_rng(0).random(len(question)).round(2)
    return fl.ForecastTable.from_columns(forecaster, question, forecasts, question % 2)


def simulated_view(size, questions):
    fl.simulate_crowds(fl.CrowdModel(), simulated.sizes_up_to(size), questions=questions)
    for share in simulated.SHARES:
        fl.simulate_crowds(fl.CrowdModel(share), [size], questions=questions)


def repeated(work):
    return lambda: [work() for _ in range(1000)]


def main():
    generator = np.random.default_rng(0)
    full = generator.random((20_000, 50))
    patchy = np.where(generator.random(full.shape) < 0.3, np.nan, np.where(full < 0.02, 0, full))
    against_recipes("20,000 questions × 50", full, 8)
    against_recipes("20,000 × 50, 30% skipped, 2% certain", patchy, 8)
    against_recipes("100 × 25", full[:100, :25], 2)

    crowd = full[0, :12]
    ours = repeated(lambda: fl.aggregate(crowd))
    recipes = repeated(lambda: (by_recipe([crowd]), np.mean(answered(crowd)), np.median(answered(crowd))))
    faster("All eight on one crowd of 12, 1,000 times", ours, recipes)
    ours = repeated(lambda: (fl.trimmed_mean(crowd), fl.geo_mean(crowd)))
    faster(
        "Two on that crowd, against SciPy's", ours, repeated(lambda: (stats.trim_mean(crowd, 0.1), stats.gmean(crowd)))
    )

    for size in (12, 1000, 2_000_000):
        x = generator.random(size).round(2)
        duration(f"One crowd view, {size:,} forecasts", lambda x=x: (fl.aggregate(x), fl.show_working(x, "neyman")))
    for size in (12, what_if.MOST_SWEPT):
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
