"""The advice on how to combine a crowd, as every front end gives it."""

import math

import pandas as pd

from forecastlab.core.aggregation.fitted import BEST_MEMBER, BY_RECORD, TUNED_BOLDNESS, TUNED_TRIM, WEIGHTED
from forecastlab.core.aggregation.recommendation import LABELS, NEW, MethodScores
from forecastlab.core.fitting import FOLDS
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name

ADVICE = "advice"


def recommendation(crowd: MethodScores, rule: str) -> Finding:
    """How to combine this crowd: the same words wherever that is asked."""
    held = ", with no forecast counted as surer than 99.9%" if rule == "log" else ""
    typical = f"A typical member scores {score(crowd.individual_score)}{held}."
    return Finding(_advice(crowd), " ".join(filter(None, [_grounds(crowd, rule), _why_not_another(crowd), typical])))


def _advice(crowd: MethodScores) -> str:
    method = crowd.recommended.method
    if method == TUNED_TRIM:
        return f"Drop {crowd.tuned[method]:.0%} of the forecasts from each end, and average the rest."
    if method == TUNED_BOLDNESS:
        return f"Average the log odds{_stretch(crowd.tuned[method])}."
    if method == WEIGHTED:
        return f"Give more weight to those with better records{_stretch(crowd.recommended.choices.fits[NEW].factor)}."
    if method == BEST_MEMBER:
        return "On each question, follow the member with the best record."
    return "Take the plain mean." if method == "mean" else f"Combine by {named(method)}."


def _stretch(factor: float) -> str:
    how = "push the result away from" if factor > 1 else "pull the result toward"
    return "" if round(factor, 1) == 1 else f", and {how} 50% (log odds times {factor:.1f})"


def _grounds(crowd: MethodScores, rule: str) -> str:
    advice, plain = crowd.recommended, crowd.methods["score"]["mean"]
    if advice.method == "mean":
        few = f"Under {FOLDS} resolved questions are too few to learn a better way from. " if not crowd.tuned else ""
        return f"{few}Its {score_name(rule)} is {score(plain)}, and no other method beats that by more than luck."
    places = next((places for places in range(3, 8) if score(advice.score, places) != score(plain, places)), 3)
    if math.isinf(plain):
        luck = "which was once certain and wrong"
    elif advice.verdict == "better":
        luck = "a lead that is more than luck explains"
    else:
        leads_alone = crowd.methods["verdict"][advice.method] == "better"
        luck = "a lead that could be luck" + " once the choosing is counted" * leads_alone
    where = "On held-out questions that advice" if crowd.tuned else "It"
    result = f"{where} had a {score_name(rule)} of {score(advice.score, places)}"
    return f"{result}, against {score(plain, places)} for the plain mean, {luck}."


def _why_not_another(crowd: MethodScores) -> str:
    other = crowd.recommended.passed_over
    if other is None or not crowd.tuned:
        return ""
    if other in BY_RECORD and not crowd.recommended.members_differ:
        return f"“{LABELS[other]}” scored lower here, but the members' records are too alike to rely on."
    return f"“{LABELS[other]}” scored lower here, but picking the best on some questions did not pay on the others."


def with_advice(crowd: MethodScores) -> pd.DataFrame:
    """The methods, best first, with the recommended one marked. Before them the advice itself, if its score differs."""
    advice, methods = crowd.recommended, crowd.methods.sort_values("score", kind="stable")
    methods.loc[advice.method, "label"] = f"★ {LABELS[advice.method]}"
    if advice.score == methods["score"][advice.method]:
        return methods
    row = {name: getattr(advice, name, math.nan) for name in methods.columns} | {"label": "★ after choosing"}
    return pd.concat([pd.DataFrame(row, [ADVICE]), methods])


def named(method: str) -> str:
    return LABELS[method] if method == "neyman" else f"the {LABELS[method].lower()}"
