"""Each forecaster's track record, taken from a table, and what it says about them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecastlab import calibration, wording
from forecastlab.analysis.crowd import crowd_members
from forecastlab.calibration.decomposition import Decomposition
from forecastlab.calibration.pooling import independent
from forecastlab.calibration.verdict import ENOUGH_FORECASTS, NO_EVIDENCE
from forecastlab.checks import Floats, Ints
from forecastlab.scores import scoring_rule
from forecastlab.table import ForecastTable

MEANINGS = {
    "overconfident": ("is overconfident", "Things turn out less certain than the forecasts say."),
    "underconfident": ("is underconfident", "Things turn out more certain than the forecasts dare to say."),
    "leans yes": ("leans yes", "Things happen less often than forecast."),
    "leans no": ("leans no", "Things happen more often than forecast."),
    "otherwise miscalibrated": (
        "is miscalibrated",
        "The curve strays from the diagonal by more than luck, but not through plain confidence or a lean.",
    ),
    NO_EVIDENCE: (
        "shows no evidence of miscalibration",
        "Luck can explain how far the curve strays from the diagonal.",
    ),
}


def rows_of(table: ForecastTable, forecaster: str | None, group: str | None = None) -> pd.DataFrame:
    """One forecaster's rows or, for None, everyone's but the benchmarks'."""
    rows = crowd_members(table) if forecaster is None else table.forecasts[table.forecasts["forecaster"] == forecaster]
    return rows if group is None else rows[rows["group"] == group]


def by_activity(table: ForecastTable) -> list[str]:
    """The forecasters, those with most forecasts first."""
    counts = table.forecasts["forecaster"].value_counts(sort=False)
    return counts.sort_values(ascending=False, kind="stable").index.tolist()


def score_parts(table: ForecastTable, rule: str, most: int) -> pd.DataFrame:
    """The decomposed and the subjective score of the `most` active forecasters."""
    subjective = scoring_rule(rule).subjective
    rows = [
        (name, p.size, *calibration.decompose(p, y, rule), subjective(p).mean())
        for name, p, y in _each(table, by_activity(table)[:most])
    ]
    scores = [*Decomposition._fields, "subjective"]
    return pd.DataFrame(rows, columns=["forecaster", "forecasts", *scores]).astype(dict.fromkeys(scores, float))


def wrong_certainties(rows: pd.DataFrame) -> pd.DataFrame:
    """The forecasts that make a log score infinite."""
    return rows[rows["probability"] == 1 - rows["outcome"]]


def certain_misses(rows: pd.DataFrame) -> str:
    """A sentence that names the questions behind an infinite log score, if there are any."""
    questions = wrong_certainties(rows)["question"].astype(str).tolist()
    return f"They were certain and wrong on {wording.listed(questions, most=3)}." if questions else ""


def verdict_sentences(name: str, p: Floats, y: Floats, question: Ints | None, seed: int) -> tuple[str, str]:
    """The verdict, and what it means. `question` is given when forecasters are pooled."""
    tested_record = independent(p, y, question, seed)
    test = calibration.calibration_test(*tested_record)
    verdict, meaning = MEANINGS[test.verdict]
    if test.too_few:
        verdict = "shows no evidence of miscalibration, but there are too few forecasts to tell"
        meaning = f"With under {ENOUGH_FORECASTS}, even a marked fault usually goes unseen."
    if test.verdict.startswith("leans"):
        meaning += f" Forecasts averaged {p.mean():.1%}, and {y.mean():.1%} came true."
    size = "There is no telling the confidence factor from these forecasts."
    if factor := calibration.confidence_factor(*tested_record):
        size = (
            f"Confidence factor {factor.factor:.2f} (95% interval {factor.low:.2f} to {factor.high:.2f}), "
            "where 1 is just right, more is too extreme and less is too timid."
        )
        if test.verdict.endswith("confident") and factor.low < 1 < factor.high:
            size += " That interval still includes 1, so the fault may be small, or partly a lean."
    tested = wording.counted(test.forecasts, "forecast") + ("" if question is None else ", one from each question")
    return f"{name} {verdict}.", f"Tested on {tested}. {meaning} {size}"


def _each(table: ForecastTable, names: list[str]) -> Iterator[tuple[str, Floats, Floats]]:
    rows = table.forecasts.groupby("forecaster").indices
    p, y = table.forecasts["probability"].to_numpy(), table.forecasts["outcome"].to_numpy()
    return ((name, np.take(p, rows[name]), np.take(y, rows[name])) for name in names)
