"""What a calibration curve shows, in the reader's units, and what a score is made of."""

import math
from collections.abc import Mapping

import pandas as pd

from forecastlab.core.calibration.verdict import ENOUGH_FORECASTS
from forecastlab.core.wording import counted, percent, score
from forecastlab.records.analysis.assessment import Assessment, Split
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import calibration_verdict, certain_misses

FEW = 20
"""Below this many forecasts, a percentage would sound surer than it is."""


def said_and_happened(assessments: Mapping[str, Assessment], name: str, row: int) -> Finding:
    """About one point of one forecaster's curve, then the verdict on each."""
    point, who = assessments[name].curve.iloc[row], Subject(name).mid_sentence
    happened = f"{percent(point['observed'])} of the time"
    if point.get("count", math.inf) < FEW:
        happened = f"{counted(round(point['observed'] * point['count']), 'time')} out of {point['count']:.0f}"
    verdicts = [calibration_verdict(each, assessment.verdict) for each, assessment in assessments.items()]
    return Finding(
        f"When {who} said {percent(point['forecast'])}, it happened {happened}.",
        " ".join(verdicts[0] if len(verdicts) == 1 else [verdict.headline for verdict in verdicts]),
    )


def forecasts_in_words(rows: pd.DataFrame) -> pd.DataFrame:
    """The forecasts behind a point, as a reader would say them."""
    question = rows["question"].astype("str")
    if "question_text" in rows:
        question = rows["question_text"].astype("str").fillna(question)
    if "option" in rows:
        question = (question + ": " + rows["option"].astype("str")).fillna(question)
    shown = {"Said": rows["probability"].map(percent), "Happened": rows["outcome"].map({1: "Yes", 0: "No"})}
    several = "forecaster" in rows and rows["forecaster"].nunique() > 1
    return pd.DataFrame({**shown, "Question": question, **({"Who": rows["forecaster"]} if several else {})})


def lost_to_miscalibration(name: str, split: Split, rule: str) -> Finding:
    total, miscalibration, discrimination, uncertainty = map(score, split.parts)
    steps = (
        f"Knowing only how often the answer is yes would score {uncertainty}. Telling yeses from noes takes off "
        f"{discrimination}."
    )
    if math.isinf(split.parts.score):
        headline = Subject(name).does(f"has an infinite {score_name(rule)}.")
        return Finding(headline, f"{certain_misses(split.wrong_certainties, name)} {steps}")
    caveat = f"Some of that is luck, even over {counted(split.forecasts, 'forecast')}."
    if split.forecasts < ENOUGH_FORECASTS:
        caveat = f"With only {counted(split.forecasts, 'forecast')}, all of that could be luck."
    return Finding(
        Subject(name).does(
            f"has a {score_name(rule)} of {total}, of which {miscalibration} is lost to miscalibration."
        ),
        f"{steps} Numbers that do not mean what they say add {miscalibration}. {caveat}",
    )


def calibrated_yet_unequal(parts: pd.DataFrame, rule: str) -> Finding:
    """From each rain forecaster's decomposed score."""
    return Finding(
        f"No: their {score_name(rule)}s run from {parts['score'].max():.3f} down to {parts['score'].min():.3f}.",
        f"Nobody loses over {score(parts['miscalibration'].max())} to miscalibration. Being calibrated means that your "
        "numbers can be taken at face value, not that you know much.",
    )
