"""What one forecaster's own record says about them."""

import math

import pandas as pd

from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.core.calibration.verdict import ENOUGH_FORECASTS, NO_EVIDENCE, Verdict
from forecastlab.core.wording import counted, listed, percent, score, short
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name

MEANINGS = {
    "overconfident": ("is overconfident", "Things turn out less certain than the forecasts say."),
    "underconfident": ("is underconfident", "Things turn out more certain than the forecasts dare to say."),
    "leans yes": ("leans yes", "Things happen less often than forecast."),
    "leans no": ("leans no", "Things happen more often than forecast."),
    "otherwise miscalibrated": ("is miscalibrated", "The curve strays, though not through plain confidence or a lean."),
    NO_EVIDENCE: ("shows no evidence of miscalibration", "Luck can explain how far the curve strays."),
}
OBJECTIONS = {
    "no fault": "Tested on {}, the record shows no fault that luck cannot explain.",
    "too small": "The record of {} shows a fault, but its best correction hardly moves a forecast.",
    "no gain": "The record of {} shows a fault, but a correction gains nothing on those held out.",
    "outgrown": "The record of {} shows a fault, but correcting it would have made the later half worse.",
}


def certain_misses(rows: pd.DataFrame, name: str = "") -> str:
    """A sentence that names the questions behind an infinite log score, from the wrong certainties, if any."""
    questions = listed(rows["question"].astype(str).tolist(), most=3)
    return f"{Subject(name).they.capitalize()} were certain and wrong on {questions}." if questions else ""


def calibration_verdict(name: str, result: Verdict) -> Finding:
    """A fault's size is given only where it bears the verdict out."""
    (verdict, meaning), factor = MEANINGS[result.verdict], result.factor
    if result.too_few:
        verdict = "shows no evidence of miscalibration, but there are too few forecasts to tell"
        meaning = f"With under {ENOUGH_FORECASTS}, even a marked fault usually goes unseen."
    if result.verdict.startswith("leans"):
        meaning += f" Forecasts averaged {result.mean_forecast:.1%}, and {result.came_true:.1%} came true."
    if factor and {"overconfident": factor.low > 1, "underconfident": factor.high < 1}.get(result.verdict):
        meaning += f" Confidence factor {factor.factor:.2f} ({factor.low:.2f} to {factor.high:.2f}); 1 is just right."
    return Finding(f"{Subject(name).does(verdict)}.", f"{meaning} Tested on {counted(result.forecasts, 'question')}.")


def what_to_say(name: str, fix: Recalibration, rule: str) -> Finding:
    """At 90%, unless 10% or 50% moves more than twice as far."""
    who, record = Subject(short(name)), counted(fix.forecasts, "question")
    feel = max((0.9, 0.1, 0.5), key=lambda feel: abs(float(fix(feel)) - feel) * (2 if feel == 0.9 else 1))
    if not fix.needed:
        why = OBJECTIONS[fix.objection].format(record)
        return Finding(who.does(f"has no clear need to change {who.their} forecasts."), why)
    headline = f"When {who.they} feel {feel:.0%}, {who.mid_sentence} should say {percent(float(fix(feel)))}."
    if math.isnan(fix.after):
        return Finding(headline, f"That rests on only {record}, too few to try it out on.")
    luck = "a gain beyond luck" if fix.gain_low > 0 else "a gain that could be luck"
    change = f"takes the {score_name(rule)} from {score(fix.before)} to {score(fix.after)}"
    return Finding(headline, f"Tried on {record}, each held out, that {change}: {luck}.")
