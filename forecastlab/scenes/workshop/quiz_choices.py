"""What two-choice answers say about how sure someone should be, in words and a chart."""

import math

import numpy as np
import pandas as pd

from forecastlab.core.calibration.verdict import ENOUGH_FORECASTS, FURTHER_ANSWERS, NO_EVIDENCE, RunningVerdict
from forecastlab.core.wording import counted, percent, score
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, IDEAL, Figure
from forecastlab.workshop.sureness import Totals, picks


def expected_and_right(tally: Totals) -> Finding:
    halves = " An answer of 50% counts as half right." if tally.right % 1 else ""
    return Finding(
        f"You expected to get {tally.expected:.1f} of {tally.answers:,} right, and got {_right(tally)}.",
        f"Being 70% sure is expecting 0.7 of a right answer.{halves} In the same way you expected a Brier score of "
        f"{score(tally.subjective)}, your subjective score, and really scored {score(tally.actual)}. Lower is better: "
        "always saying 50% scores 0.250.",
    )


def round_in_review(questions: pd.Series, p: pd.Series, y: pd.Series) -> pd.DataFrame:
    sure, right = picks(p, y)
    said = np.select([p > 0.5, p < 0.5], ["Yes", "No"], "Either")
    return pd.DataFrame(
        {
            "Question": questions.to_numpy(),
            "You said": [f"{side}, {percent(each)}" for side, each in zip(said, sure, strict=True)],
            "Right": pd.Series(right).map({1: "✓", 0.5: "½", 0: "✗"}),
        }
    )


def challenge(own: float, friends: float) -> str:
    if score(own) == score(friends):
        return f"A tie: your friend also scored {score(friends)}."
    result = "You beat" if own < friends else "You lost to"
    return f"{result} your friend, {score(own)} to {score(friends)}. Over one round, luck has a large say."


def verdict(tally: Totals, test: RunningVerdict) -> Finding:
    so_far = (
        f"Over {counted(tally.answers, 'answer')} you expected {tally.expected:,.1f} right and got {_right(tally)}. "
        f"You expected to score {score(tally.subjective)}, and scored {score(tally.actual)}."
    )
    if test.verdict != NO_EVIDENCE:
        cure = f"Being {'less' if test.verdict == 'overconfident' else 'more'} sure of the same answers"
        return Finding(f"You are {test.verdict}.", f"{so_far} {cure} would have done better, by more than luck.")
    if math.isinf(test.more_answers):
        wait = f"Answers like these would show no fault even after {FURTHER_ANSWERS[-1]:,} more."
    else:
        wait = f"About {test.more_answers:,.0f} more answers just like these would show a fault."
    if tally.answers < ENOUGH_FORECASTS:
        floor = f"Before {ENOUGH_FORECASTS} answers, even a marked fault usually goes unseen."
        return Finding("Too early to tell whether you are calibrated.", f"{so_far} {wait} {floor}")
    return Finding("You show no evidence of miscalibration.", f"{so_far} {wait}")


def curve_in_words(curve: pd.DataFrame) -> str:
    points = curve[["forecast", "observed"]].to_numpy()
    return "; ".join(f"{percent(sure)} sure, right {percent(right)} of the time" for sure, right in points)


def class_expected_and_right(tally: Totals) -> Finding:
    expected, right = percent(tally.expected / tally.answers), percent(tally.right / tally.answers)
    return Finding(
        f"The class expected to get {expected} right, and got {right}.",
        "Everyone met the same questions, so one surprise among them moves the whole class.",
    )


def sureness_chart(curve: pd.DataFrame, height: int = 360, type_size: int = 13) -> Figure:
    sure, right, count, low, high = curve.to_numpy(float).T
    dots = style.points(
        sure,
        right,
        "Answers",
        ACTUAL,
        size=8 + 12 * (count / count.max(initial=1)) ** 0.5,
        mode="lines+markers",
        line={"color": style.faded(ACTUAL, 0.5), "width": 2},
        error_y=style.whiskers(right, low, high, ACTUAL),
        customdata=count,
        hovertemplate="%{x:.0%} sure: %{y:.0%} of %{customdata:,} right<extra></extra>",
    )
    ideal = style.line([0.5, 1], [0.5, 1], "Right as often as said", IDEAL, dash="dot", width=2, hoverinfo="skip")
    font = {"size": type_size}
    return style.figure(
        [dots, ideal],
        style.axis("How sure", range=[0.48, 1.03], tickformat=".0%", dtick=0.1, tickfont=font),
        style.axis("How often right", range=[-0.08, 1.2], tickformat=".0%", dtick=0.25, tickfont=font),
        height=height,
        font=font,
        annotations=[
            style.label(0.49, 1.13, "Too modest", xanchor="left"),
            style.label(0.95, 0.12, "Too sure"),
        ],
    )


def _right(tally: Totals) -> str:
    return f"{tally.right:,.1f}".removesuffix(".0")
