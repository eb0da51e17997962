"""What a score says: beside the forecaster's own expectation, and beside how easy the questions were."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit

from forecastlab.core.experiments import Experiment
from forecastlab.core.forecaster import Forecaster, MeanScores, Replications
from forecastlab.core.scores import RULES
from forecastlab.core.wording import listed, percent, score
from forecastlab.records.analysis.assessment import Luck
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import certain_misses

SAME = 0.0005
"""Scores this close print alike."""


def one_forecast(forecast: float, truth: float, rule: str) -> Finding:
    scoring, p, t = RULES[rule], np.array(forecast), np.array(truth)
    expected, subjective = float(scoring.expected(p, t)), float(scoring.subjective(p))
    if forecast == truth:
        region = "is exactly right"
    elif forecast == 0.5:
        region = "is off, but costs just what you thought"
    elif (forecast - 0.5) * (truth - 0.5) < 0:
        region = "is on the wrong side of 50%"
    else:
        region = "is overconfident" if expected > subjective else "is underconfident"
    return Finding(
        f"Saying {forecast:.0%} when the truth is {truth:.0%} {region}.",
        f"You count on a penalty of {score(subjective)} and would really average {score(expected)}. The lowest "
        f"average, {score(float(scoring.subjective(t)))}, comes from saying {truth:.0%}.",
    )


def on_easy_questions(runs: Replications, favourite: float, rule: str) -> Finding:
    kind = "on coin flips" if favourite == 0.5 else f"when the favourite wins {favourite:.0%} of the time"
    return Finding(
        f"They average a {score_name(rule)} of {score(runs.actual.mean())} {kind}.",
        f"They count on {score(runs.subjective.mean())}. Their habits never change: a low score may only mean easy "
        "questions.",
    )


def ease_implied(mean_score: float, favourite: float | None, rule: str) -> Finding:
    """`favourite` is None for a score that no questions explain."""
    subject = f"A {score_name(rule)} of {mean_score:.3f}"
    if favourite is None:
        return Finding(
            f"{subject} is worse than always saying 50%, which scores {RULES[rule].coin_flip:.3f}.",
            "No questions are hard enough to explain it: the forecasts were wrong, or very unlucky.",
        )
    return Finding(
        f"{subject} is what a perfect forecaster gets if every question has a {percent(favourite, 1)} favourite.",
        "Nobody can expect to do better on such questions, so a score describes the questions as much as the person.",
    )


def counted_on_and_got(scores: MeanScores, ideal: float, rule: str) -> Finding:
    got, hoped = score(scores.actual), score(scores.subjective)
    side = "worse" if scores.gap > 0 else "better"
    result = "and get just that" if got == hoped else f"but do {side}: {got}"
    return Finding(
        f"They count on a {score_name(rule)} of {hoped}, {result}.",
        f"A perfect forecaster would average {score(ideal)} on the same questions. So their faults cost "
        f"{score(scores.actual - ideal)}, and open a gap of {score(scores.gap)}.",
    )


def which_score_moves(experiment: Experiment, exact: pd.DataFrame) -> Finding:
    """From the `exact` scores at each level, on questions of one difficulty."""
    actual, subjective = exact["actual"], exact["subjective"]
    moves = {"the score they get": np.ptp(actual), "the score they count on": np.ptp(subjective)}
    less, more = sorted(moves, key=moves.__getitem__)
    headline = f"{experiment.fault} moves {more} by {moves[more]:.3f}, and {less} by only {moves[less]:.3f}."
    if moves[more] - moves[less] < SAME:
        headline = f"{experiment.fault} moves both scores by the same {moves[more]:.3f} in the end."
    return Finding(
        headline,
        f"Across these levels the actual score runs from {actual.min():.3f} to {actual.max():.3f}, and the subjective "
        f"score from {subjective.min():.3f} to {subjective.max():.3f}.",
    )


def widest_gap(experiment: Experiment, gaps: pd.Series) -> Finding:
    """From the gap of each difficulty at the experiment's last level."""
    at = f"At {experiment.fault.lower()} {experiment.levels[-1]:g}"
    if gaps.abs().max() < SAME:
        return Finding(f"{at} the gap has closed, whatever the difficulty.")
    widest, *others = gaps.abs().sort_values(ascending=False).index
    rest = listed([f"{score(gaps[name])} on {name} ones" for name in others])
    return Finding(f"{at} the gap is widest on {widest} questions: {score(gaps[widest])}.", f"It is {rest}.")


def gap_gamed(honest: MeanScores, gamed: MeanScores, share: float, rule: str) -> Finding:
    before, after = score(honest.actual), score(gamed.actual)
    verb = "worsens" if gamed.actual > honest.actual else "improves"
    change = f"stays at {after}" if before == after else f"{verb} from {before} to {after}"
    was, left = score(honest.gap), score(gamed.gap)
    gap = f"leaves the gap at {left}" if was == left else f"takes the gap from {was} to {left}"
    return Finding(
        f"Saying 50% on {share:.0%} of the questions {gap}.",
        f"Meanwhile their real {score_name(rule)} {change}. Anyone can close the gap by knowing nothing, so never rank "
        "people by it.",
    )


def habits(forecaster: Forecaster, lean: float = 0.0) -> str:
    """What a simulated forecaster does with a true 80%, to follow "who".

    >>> habits(Forecaster(confidence=1.4))
    'is too bold, and calls a true 80% chance 87%'
    """
    low, usual, high = expit(forecaster.log_odds(np.array(0.8), np.array([-1, 0, 1])) + lean)
    faults = [
        *(["too bold" if forecaster.confidence > 1 else "too timid"] if forecaster.confidence != 1 else []),
        *(["sloppy"] if forecaster.noise else []),
        *([f"too fond of {'yes' if lean > 0 else 'no'}"] if lean else []),
    ]
    if not faults:
        return "always says the true chance"
    said = percent(usual) if percent(low) == percent(high) else f"anything from {percent(low)} to {percent(high)}"
    return f"is {listed(faults)}, and calls a true 80% chance {said}"


def score_against_hope(name: str, luck: Luck, rule: str) -> Finding:
    """Where a pair of scores falls on the map."""
    got, hoped, coin_flip = score(luck.actual), score(luck.subjective), RULES[rule].coin_flip
    side = "worse" if luck.actual > luck.subjective else "better"
    result = "and got just that" if got == hoped else f"but did {side}: {got}"
    headline = f"{name} counted on a {score_name(rule)} of {hoped}, {result}."
    if math.isinf(luck.actual):
        return Finding(headline, certain_misses(luck.wrong_certainties, name))
    if not luck.explains_the_gap:
        fault = "overconfidence" if side == "worse" else "underconfidence"
        return Finding(headline, f"The gap is more than luck. It points to {fault}, or a steady lean to yes or no.")
    if luck.subjective < 0.5 * coin_flip:
        reading = "low, so the questions were easy, and skill is hard to judge"
    elif luck.subjective < 0.8 * coin_flip:
        reading = "middling, as on a mix of easy and hard questions"
    else:
        reading = "high: hard questions, a poor forecaster, or one who hugs 50%"
    return Finding(headline, f"A gap of this size could be luck. The scores are {reading}.")


def whether_the_gap_is_luck(name: str, luck: Luck, rule: str) -> Finding:
    who = Subject(name)
    if math.isinf(luck.actual):
        headline = who.does(f"has an infinite {score_name(rule)}, which {who.their} own forecasts called impossible.")
        return Finding(headline, certain_misses(luck.wrong_certainties, name))
    low, high = luck.usual
    explanation = (
        f"If {who.their} forecasts were exactly right {who.they} would average {luck.subjective:.3f}, and land between "
        f"{low:.3f} and {high:.3f} in 19 replays out of 20. {who.they.capitalize()} scored {luck.actual:.3f}."
    )
    gap, side = score(abs(luck.actual - luck.subjective)), "worse" if luck.actual > luck.subjective else "better"
    if gap == score(0):
        return Finding(f"{name} scored just what {who.they} counted on.", explanation)
    verdict = "luck can explain" if luck.explains_the_gap else "is more than luck"
    return Finding(f"{name} scored {gap} {side} than {who.they} counted on, which {verdict}.", explanation)
