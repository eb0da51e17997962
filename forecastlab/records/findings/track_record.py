"""What one forecaster's own record says about them."""

import math

import numpy as np
import pandas as pd

from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.core.calibration.verdict import ENOUGH_FORECASTS, NO_EVIDENCE
from forecastlab.core.wording import counted, listed, percent, score, short
from forecastlab.records.analysis.course import Course
from forecastlab.records.analysis.track_records import Verdict
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name

DETOUR = 0.1 - 1e-9
"""How far outside its start and end a forecast must stray for that to be worth telling."""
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


def certain_misses(rows: pd.DataFrame, name: str = "") -> str:
    """A sentence that names the questions behind an infinite log score, from the wrong certainties, if any."""
    questions = rows["question"].astype(str).tolist()
    return (
        f"{Subject(name).they.capitalize()} were certain and wrong on {listed(questions, most=3)}." if questions else ""
    )


def calibration_verdict(name: str, result: Verdict) -> Finding:
    test, factor = result.test, result.factor
    verdict, meaning = MEANINGS[test.verdict]
    if test.too_few:
        verdict = "shows no evidence of miscalibration, but there are too few forecasts to tell"
        meaning = f"With under {ENOUGH_FORECASTS}, even a marked fault usually goes unseen."
    if test.verdict.startswith("leans"):
        meaning += f" Forecasts averaged {result.mean_forecast:.1%}, and {result.came_true:.1%} came true."
    size = "There is no telling the confidence factor from these forecasts."
    if factor:
        size = f"Confidence factor {factor.factor:.2f} ({factor.low:.2f} to {factor.high:.2f}), where 1 is just right."
        if test.verdict.endswith("confident") and factor.low < 1 < factor.high:
            size += " That interval still includes 1, so the fault may be small, or partly a lean."
    tested = counted(test.forecasts, "forecast") + (", one from each question" if result.sampled else "")
    return Finding(f"{Subject(name).does(verdict)}.", f"{meaning} Tested on {tested}. {size}")


def who_is_off_the_chart(plotted: pd.DataFrame, everyone: int) -> str:
    """From the `forecaster` and `score` of the most active."""
    remarks = []
    if everyone > len(plotted):
        remarks.append(f"These are the {len(plotted):,} forecasters with most forecasts, of {everyone:,}.")
    if infinite := plotted.loc[np.isinf(plotted["score"]), "forecaster"].tolist():
        remarks.append(f"Off the chart, with an infinite score for being certain and wrong: {listed(infinite)}.")
    return " ".join(remarks)


def telling_feeling(fix: Recalibration) -> float:
    """90%, unless 10% or 50% moves more than twice as far."""
    return max((0.9, 0.1, 0.5), key=lambda feel: abs(float(fix(feel)) - feel) * (2 if feel == 0.9 else 1))


def what_to_say(name: str, fix: Recalibration, rule: str) -> Finding:
    who = Subject(short(name))
    if not fix.needed:
        why = "The record shows no fault that luck cannot explain, and a correction fitted to luck would do harm."
        return Finding(f"{who.name} should leave {who.their} forecasts as they are.", why)
    feel = telling_feeling(fix)
    headline = f"When {who.they} feel {feel:.0%}, {who.mid_sentence} should say {percent(float(fix(feel)))}."
    if math.isnan(fix.after):
        return Finding(headline, "There are too few forecasts to try that on any that are held out.")
    change = f"Held out, the correction takes the {score_name(rule)} from {score(fix.before)} to {score(fix.after)}"
    if fix.after >= fix.before:
        return Finding(headline, f"{change}: no gain, so treat it as a hint.")
    return Finding(headline, f"{change}, {'a gain beyond luck' if fix.gain_low > 0 else 'a gain that could be luck'}.")


def corrections_in_words(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(percent).set_axis(["Feel", "Say"], axis=1).set_index("Feel")


def corrected_in_words(table: pd.DataFrame) -> str:
    return "Say instead: " + ", ".join(f"{percent(feel)} → {percent(say)}" for feel, say in table.to_numpy()) + "."


def course_of_a_question(course: Course) -> Finding:
    mean = course.mean["probability"].dropna().to_numpy()
    who = "The forecast" if course.forecasters == 1 else "The average forecast"
    what = f" for “{short(course.option)}”" if course.option else ""
    first, last = percent(mean[0]), percent(mean[-1])
    move = f"began and ended at {first}" if first == last else f"went from {first} to {last}"
    detours = [mean.min()] if mean.min() <= min(mean[0], mean[-1]) - DETOUR else []
    detours += [mean.max()] if mean.max() >= max(mean[0], mean[-1]) + DETOUR else []
    if detours:
        move += f", by way of {listed([percent(each) for each in sorted(detours, key=list(mean).index)])}"
    ending = "The question is still open."
    if not math.isnan(course.outcome):
        ending = "It happened." if course.outcome else "It did not happen."
    days = np.ptp(course.mean["time"].to_numpy()) / np.timedelta64(1, "D")
    length = f" over {counted(round(days), 'day')}" if days >= 1 else ""
    return Finding(
        f"{who}{what} {move}. {ending}",
        f"{counted(course.forecasters, 'forecaster')} made {counted(course.updates, 'forecast')} of "
        f"“{short(course.question, 160)}”{length}. Each stands until its author changes or withdraws it.",
    )
