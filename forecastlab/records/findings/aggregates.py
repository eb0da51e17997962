"""What the ways of combining forecasts do with one crowd, and how they score on many."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.formulas import TIE
from forecastlab.core.aggregation.methods import AGGREGATORS, neyman_factor
from forecastlab.core.aggregation.scoring import TRACK_RECORD, MethodScores
from forecastlab.core.fitting import FOLDS
from forecastlab.core.wording import counted, listed, percent, score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name

LABELS = {name: method.label for name, method in AGGREGATORS.items()}
MOST_NAMED = 4
PLACES = 4


def chance(value: float) -> str:
    """A percentage to one decimal, without a needless .0."""
    return percent(value, 1).replace(".0%", "%")


def how_methods_differ(aggregates: Mapping[str, float], method: str, working: pd.DataFrame) -> Finding:
    """With the `working` of one method in words."""
    low, high = chance(min(aggregates.values())), chance(max(aggregates.values()))
    headline = f"The same crowd says anything from {low} to {high}, depending on how you combine it."
    return Finding(f"Every method says {low}." if low == high else headline, _working(aggregates, method, working))


def _working(aggregates: Mapping[str, float], method: str, working: pd.DataFrame) -> str:
    forecasts, used, kept = (working[column].to_numpy() for column in ("forecast", "used", "kept"))
    steps = [f"{LABELS[method]}: {chance(aggregates[method])}."]
    if not kept.all():
        dropped, run = forecasts[~kept], forecasts[kept]
        named = f" ({listed([chance(each) for each in dropped])})" if len(dropped) <= MOST_NAMED else ""
        span = f"{len(run):,} from {chance(run[0])} to {chance(run[-1])}" if len(run) > 1 else chance(run[0])
        steps.append(f"It drops {counted(len(dropped), 'forecast')}{named} and keeps {span}.")
    elif AGGREGATORS[method].setting == "p":
        steps.append("Here it drops nothing.")
    else:
        steps.append(AGGREGATORS[method].summary)
    for certainty in (0, 1):
        stand_ins = used[(forecasts == certainty) & (used != forecasts)]
        if stand_ins.size:
            steps.append(
                f"It counts {counted(stand_ins.size, 'forecast')} of {certainty:.0%} as {chance(stand_ins[0])}."
            )
    if method == "neyman":
        steps.append(
            f"With {counted(len(forecasts), 'member')} it multiplies the log odds by "
            f"{neyman_factor(len(forecasts)):.2f}, starting from {chance(aggregates['geo_mean_of_odds'])}."
        )
    return " ".join(steps)


def what_certainty_does(rules: pd.DataFrame) -> Finding:
    """From `compare_certainty_rules`."""
    ours, theirs = (chance(value) for value in rules.T["geo_mean_of_odds"])
    return Finding(
        f"Someone is certain, and there are two rules for that. The geometric mean of odds is {ours} by "
        + ("both." if ours == theirs else f"ours, but {theirs} by aggutils'."),
        "Methods that multiply cannot use 0% or 100%. We take the member at their word, as 0.1% or 99.9%, so one "
        "certain voice can outweigh several doubters. The R package aggutils borrows a value from the rest of the "
        "crowd instead, so a certain majority can be overruled by one dissenter. With no uncertain member to borrow "
        "from, our rule applies.",
    )


def points_moved(sweep: pd.DataFrame) -> pd.Series:
    """How far one member can move each method, in percentage points, the furthest first."""
    return (100 * (sweep.max() - sweep.min())).round(1).sort_values(ascending=False, kind="stable")


def one_members_pull(sweep: pd.DataFrame, says: float, aggregates: Mapping[str, float]) -> Finding:
    moves = points_moved(sweep)
    most, least = moves.index[0], moves.index[-1]
    if moves[most] == moves[least]:
        return Finding(
            f"When they say {chance(says)}, {_named(most)} is {chance(aggregates[most])}.",
            f"One member can move every method by {moves[most]:g} percentage points.",
        )
    return Finding(
        f"When they say {chance(says)}, {_named(most)} is {chance(aggregates[most])} and {_named(least)} "
        f"{chance(aggregates[least])}.",
        f"One member can move {_named(most)} by {moves[most]:g} percentage points, but {_named(least)} by "
        f"{moves[least]:g}.",
    )


def whether_sides_add_up(sides: pd.DataFrame) -> Finding:
    off = sides.loc[~sides["consistent"], "total"]
    if not len(off):
        return Finding("For this crowd, every method's yes and no add up to 100%.", "So every pair of bars meets.")
    totals = listed([f"{chance(total)} for {_named(str(name))}" for name, total in off.items()])
    return Finding(
        f"Yes and no should add up to 100%, but come to {totals}.",
        "With such a method, the crowd's view depends on which way round the question was asked.",
    )


def whether_extremizing_helps(shared: float, verdict: str) -> str:
    effect = {"better": "beats", "worse": "loses to", "unclear": "cannot be told from"}[verdict]
    return f"With {shared:.0%} of their evidence shared, extremizing (Neyman) {effect} the plain mean."


def where_extremizing_helps(neyman: pd.DataFrame) -> str:
    """From `extremizing_by_sharing`."""
    parts = []
    for verdict, verb in (("better", "beats"), ("worse", "loses to")):
        shares = neyman.index[neyman["verdict"] == verdict]
        if len(shares):
            span = f"from {shares[0]:.0%} to {shares[-1]:.0%}" if len(shares) > 1 else f"at {shares[0]:.0%}"
            parts.append(f"{verb} the plain mean {span} shared")
    return f"With these members, Neyman {', and '.join(parts) or 'cannot be told from the plain mean at any share'}."


def best_method(methods: pd.DataFrame) -> tuple[str, str]:
    """Which of the untuned methods scores best in a `score_table`, and whether its lead could be luck."""
    best, plain = methods.iloc[methods["score"][list(AGGREGATORS)].argmin()], score(methods["score"]["mean"], PLACES)
    if score(best["score"], PLACES) == plain:
        return f"No standard method improves on the plain mean's score, which is {plain}.", ""
    headline = (
        f"{best['label']} is the best standard method here: it scores {score(best['score'], PLACES)}, "
        f"against {plain} for the plain mean."
    )
    if math.isnan(best["difference_low"]):
        return headline, "With one question, or an infinite score, there is no telling how much of that is luck."
    if best["verdict"] == "better":
        return headline, "Its lead over the mean is more than luck would explain."
    return headline, "A lead of that size could well be luck."


def recommendation(crowd: MethodScores, rule: str) -> Finding:
    """How to combine this crowd: the same words wherever that is asked."""
    advice, methods = crowd.recommended, crowd.methods
    plain, method = score(methods["score"]["mean"]), methods.loc[advice.method]
    members = f"a typical member's is {score(crowd.individual_score)}"
    if advice.fit is None:
        why = f"Under {FOLDS} resolved questions are too few to learn a better way from."
        return Finding("Take the plain mean.", f"{why} Its {score_name(rule)} is {plain}, where {members}.")
    alone = "did better, with" if advice.best_member_score < advice.score - 5e-4 else "scored"
    best = f"Following the member with the best record {alone} {score(advice.best_member_score)}; {members}."
    if advice.method == "mean":
        why = f"On held-out questions, choosing another method did not beat its {score_name(rule)} of {plain}."
        return Finding("Take the plain mean.", f"{why} {best}")
    headline = (
        f"Combine by {_named(advice.method)}." if advice.method != TRACK_RECORD else _by_record(advice.fit.factor)
    )
    luck = "more than luck explains" if method["verdict"] == "better" else "though that could be luck"
    result = f"On held-out questions that advice had a {score_name(rule)} of {score(advice.score)}"
    return Finding(headline, f"{result}, against {plain} for the plain mean, {luck}. {best}")


def _by_record(factor: float) -> str:
    how = "push the result away from" if factor > 1 else "pull the result toward"
    stretch = "" if round(factor, 1) == 1 else f", and {how} 50% (log odds times {factor:.1f})"
    return f"Give more weight to those with better records{stretch}."


def scores_in_words(methods: pd.DataFrame) -> pd.DataFrame:
    """The best method first."""
    methods = methods.sort_values("score", kind="stable")
    columns = {
        "Score": methods["score"].combine(methods["high"], _give_or_take),
        "Minus the mean's": methods["difference"].combine(methods["difference_high"], _give_or_take),
        "People beaten": methods["beats"].map(percent),
    }
    shown = pd.DataFrame(columns)
    shown.loc["mean", "Minus the mean's"] = ""
    return shown


def remarks_on_scores(comparison: MethodScores) -> list[str]:
    methods = comparison.methods
    infinite = "A score is infinite when the method was once certain and wrong. It then has no interval to draw."
    same = "A method that drops nobody from a crowd of this size is the same as the mean."
    return [
        *([infinite] if np.isinf(methods["score"]).any() else []),
        *([same] if (methods["difference"].drop("mean").abs() < TIE).any() else []),
        _tuning_in_words(comparison),
    ]


def _give_or_take(value: float, high: float) -> str:
    if math.isfinite(high):
        return f"{score(value, PLACES)} ±\u00a0{score(high - value, PLACES)}"
    return "undefined" if math.isnan(value) else "infinitely better" if value == -math.inf else score(value, PLACES)


def _tuning_in_words(comparison: MethodScores) -> str:
    if not comparison.tuned:
        return f"With {FOLDS} or more resolved questions, three methods that learn from the record are scored too."
    return (
        "The fitted methods learn from other questions than the one they are scored on. For new questions the two "
        f"tuned ones would trim {comparison.tuned['tuned_trim']:.0%} from each end, or multiply the mean log odds "
        f"by {comparison.tuned['tuned_extremizing']:g} (above 1 pushes away from 50%; below 1 pulls towards it)."
    )


def _named(method: str) -> str:
    return LABELS[method] if method == "neyman" else f"the {LABELS[method].lower()}"
