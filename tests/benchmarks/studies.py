"""The seeded studies of real skill: python -m tests.benchmarks.studies"""

import sys
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from tests.studies import KINDS, panels, pick_ranks, predictive, range_coverage

SIZES = list(product((8, 30, 300), (5, 15, 100)))


def ranges():
    print("Holds the true rank / holds the winner's / share of the field spanned, in %")
    print(f"{'':10}", *(f"{people:>5} × {questions:<3}" for people, questions in SIZES))
    for kind in KINDS:
        cells = [range_coverage(kind, *size, trials=300) for size in SIZES]
        print(f"{kind:10}", *("{:3.0f}/{:3.0f}/{:3.0f}".format(*100 * cell) for cell in cells))


def picks():
    paper, expert = pick_ranks("paper", 300, 100, 200), pick_ranks("expert", 30, 12, 1000)
    print("The paper's field, median true rank of the estimated best and of the winner:", np.median(paper, axis=0))
    print("A lone expert among 30, picked by the estimate and by the score:", (expert == 1).mean(axis=0))


def real_panels():
    for name, frame in panels().items():
        estimate, brier = predictive(frame, splits=200)
        print(f"{name:10}correlation {estimate:.3f}, Brier's {brier:.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        for study in sys.argv[1:] or ("ranges", "picks", "real_panels"):
            globals()[study]()
