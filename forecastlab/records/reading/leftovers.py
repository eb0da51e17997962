"""Columns left over that would change the result: a side picked, a count of rows, a flag for open questions."""

import numpy as np

from forecastlab.core.checks import Floats, Mask
from forecastlab.core.wording import quoted
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.derived import follows_a_threshold
from forecastlab.records.reading.forecast_columns import sharing_a_stem
from forecastlab.records.reading.groupings import sampled_groups
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import hints_at

_STATES = {*vocabulary.UNRESOLVED, *vocabulary.VOID, *vocabulary.SETTLED}
_MOST_STATES = 4
_ODD_UNDER_A_FLAG, _ODD_UNDER_A_WORD = 0.15, 0.005
"""How unlikely a run of noes must be to raise a question. Columns of words are seldom about being open."""


def find_side(roles: Roles) -> None:
    """Confidence in a pick is never under a half, and scores better once turned about where the pick is no."""
    profile, probability, outcome = roles.profile, roles.of("probability")[0], roles.one("outcome")
    if not roles.is_open("side") or roles.one("option") or (outcome and hints_at("was right", outcome)):
        return
    p, y = profile.chances(probability), profile.outcomes(outcome)
    one_sided = (p < 0.5).sum() <= 0.05 * p.size
    is_paired = bool(outcome and sharing_a_stem([probability], outcome))
    sure: list[str] = []
    unsure: list[str] = []
    for name in (name for name in (*roles.free, *roles.left_out) if profile.is_verdict(name)):
        pick = profile.outcomes(name)
        is_sparse = 2 * np.isnan(pick[~np.isnan(p)]).sum() > (~np.isnan(p)).sum()
        if is_sparse or (p[pick == 0] <= 0.5).all() or follows_a_threshold(pick, p) or hints_at("was right", name):
            continue
        gain = np.nan_to_num((p - y) ** 2 - (np.where(pick == 1, p, 1 - p) - y) ** 2)
        luck = np.sqrt(gain @ gain)
        if hints_at("picked", name):
            (sure if one_sided and gain.sum() > 0 else unsure).append(name)
        elif one_sided and gain.sum() > -luck / 2 and not (is_paired or names_a_status(name)):
            unsure.append(name)
    if len(sure) == 1:
        roles.left_out.pop(sure[0], None)
        roles.assign("side", sure[0])
    elif sure or unsure:
        question = f"Is {quoted(probability)} the chance of yes, or confidence in a side? Any side picked is in"
        raise roles.which("side", [*sure, *unsure, ""], question)


def find_count(roles: Roles) -> None:
    """A table of tallies has one row for each probability and outcome."""
    profile, outcome = roles.profile, roles.one("outcome")
    has_titles = not all(map(profile.is_number, roles.of("question")[:1]))
    if not roles.is_open("count") or not outcome or has_titles:
        return
    keys = [*roles.of("forecaster"), *roles.of("group"), *roles.of("probability"), outcome]
    rows = np.stack([profile.labels(name) for name in keys])
    distinct, levels = (np.unique(each, axis=1).shape[1] for each in (rows, rows[:-1]))
    counts = [name for name in roles.free if profile.is_whole(name) and np.nanmin(profile.numbers(name)) >= 0]
    hinted = [name for name in counts if hints_at("count", name)]
    plural = [name for name in counts if np.nanmax(profile.numbers(name)) > 1 and not hints_at("id", name)]
    counts = [name for name in counts if name in (*hinted, *plural)]
    is_tally = distinct == rows.shape[1] and levels <= 0.75 * distinct
    if is_tally and len(hinted) == 1:
        roles.assign("count", hinted[0])
    elif counts := counts if is_tally else [name for name in hinted if len(vocabulary.parts_of(name).split()) == 1]:
        question = "Does each row stand for several forecasts? If so, their count is in"
        raise roles.which("count", [*counts, ""], question)


def find_status(roles: Roles) -> None:
    """Under one value of the flag nothing ever happens, however likely it was thought: the no is only a default."""
    profile, outcome = roles.profile, roles.one("outcome")
    if not roles.is_open("status") or not outcome or not profile.is_verdict(outcome):
        return None
    y = profile.outcomes(outcome)
    for name in (name for name in roles.free if not (hints_at("picked", name) or hints_at("not a forecast", name))):
        labels = profile.labels(name)
        if (states := np.unique(labels)).size > _MOST_STATES or not (profile.is_verdict(name) or profile.is_text(name)):
            continue
        for flagged in (labels == state for state in states):
            if (y[flagged] == 1).any() or not (y[flagged] == 0).any() or not (y[~flagged] == 1).any():
                continue
            word = profile.first_value(name, flagged)
            if word.lower() in vocabulary.UNRESOLVED or (names_a_status(name) and is_unsettled(name, word)):
                return roles.assign("status", name)
            if word.lower() not in _STATES and _could_mark_the_open(roles, name, flagged, y):
                doubt = f"Wherever {quoted(name)} is {quoted(word)}, the outcome is no."
                if not roles.corrections.outcome:
                    raise roles.which("status", [name, ""], f"{doubt} Are those questions still open, as told by")
                roles.warnings.append(f"{doubt} If those questions are still open, name it as the status.")
    return None


def _could_mark_the_open(roles: Roles, name: str, flagged: Mask, y: Floats) -> bool:
    """Whether the column speaks of settling, or else the flagged noes are more than the forecasts can explain."""
    profile, is_flag = roles.profile, roles.profile.is_verdict(name)
    if names_a_status(name) or _STATES.intersection(map(str.lower, profile.distinct(name))):
        return not is_flag and np.unique(profile.labels(name)).size == 2
    forecasts = [*roles.of("probability"), *roles.of("forecast_columns")]
    p = profile.chances(forecasts[0]) if forecasts else np.full(y.size, 0.5)
    noes = np.flatnonzero(flagged & (y == 0))
    if questions := roles.of("question"):  # many forecasts of one question are one piece of evidence
        noes = noes[np.unique(sampled_groups(roles, questions)[noes], return_index=True)[1]]
    chances = np.nan_to_num(p[noes])
    like_the_rest = chances.mean() > 0.6 * np.nanmean([*p[~flagged], 0]) and (y[~flagged] == 0).any()
    is_odd = np.prod(1 - chances) < (_ODD_UNDER_A_FLAG if is_flag else _ODD_UNDER_A_WORD)
    return bool(like_the_rest and is_odd and chances.size > 1)


def names_a_status(name: str) -> bool:
    return hints_at("settled", name) or hints_at("open", name)


def is_unsettled(column: str, word: str) -> bool:
    """Whether this value, in a column whose name says what it is about, marks a question that is open or void."""
    word = word.lower()
    if word in (*vocabulary.UNRESOLVED, *vocabulary.VOID):
        return True
    return word in (vocabulary.YES if hints_at("open", column) else (*vocabulary.NO, ""))
