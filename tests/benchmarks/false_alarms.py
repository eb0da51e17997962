"""How often a difference in skill is claimed among equals: python -m tests.benchmarks.false_alarms"""

import numpy as np
from threadpoolctl import threadpool_limits

import forecastlab as fl
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings.answers import was_it_luck
from tests.fields import equals, with_options, with_updates

TRIALS = 1000
FIELDS = {
    "50 questions": lambda seed: equals(np.random.default_rng(seed), 20, 50, 1, False),
    "50 questions, 60% skipped": lambda seed: equals(np.random.default_rng(seed), 20, 50, 0.4, False),
    "50 questions; half too bold, half too shy": lambda seed: equals(np.random.default_rng(seed), 20, 50, 1, True),
    "The same, 200 questions, 20% skipped": lambda seed: equals(np.random.default_rng(seed), 20, 200, 0.8, True),
    "50 questions, each forecast three times": lambda seed: fl.read_forecasts(with_updates(20, 50, seed=seed)),
    "50 questions of three options": lambda seed: fl.read_forecasts(with_options(20, 50, seed=seed)),
}


def claims(table):
    review = Review.of(table)
    return review.luck.spread.p_value <= 0.05, not was_it_luck(review).headline.startswith("It could")


if __name__ == "__main__":
    with threadpool_limits(1):
        for name, field in FIELDS.items():
            shuffling, page = np.mean([claims(field(seed)) for seed in range(TRIALS)], axis=0)
            print(f"{name:<50}shuffling alone {shuffling:.1%}, the page {page:.1%}", flush=True)
