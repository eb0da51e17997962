"""Columns left over that would change the result: a side picked, a count of rows, a flag for open questions."""

import numpy as np

from forecastlab.reading import vocabulary
from forecastlab.reading.derived import follows_a_threshold
from forecastlab.reading.roles import Roles
from forecastlab.reading.vocabulary import hints_at
from forecastlab.wording import quoted

_STATES = {*vocabulary.UNRESOLVED, *vocabulary.VOID, "closed", "resolved", "settled", "final", "finalized", "done"}


def find_side(roles: Roles) -> None:
    """Confidence in a pick is never under a half, and scores better once turned about where the pick is no."""
    profile, probability, outcome = roles.profile, roles.of("probability")[0], roles.one("outcome")
    if not roles.is_open("side") or roles.one("option") or (outcome and hints_at("was right", outcome)):
        return
    p, y = profile.chances(probability), profile.outcomes(outcome)
    one_sided = (p < 0.5).sum() <= 0.05 * p.size
    sure: list[str] = []
    unsure: list[str] = []
    for name in (name for name in (*roles.free, *roles.left_out) if profile.is_verdict(name)):
        pick = profile.outcomes(name)
        if (
            not (pick == 0).any()
            or follows_a_threshold(pick, p)
            or (p[pick == 0] <= 0.5).all()
            or np.isnan(pick[~np.isnan(p)]).mean() > 0.5
        ):
            continue
        gain = np.nan_to_num((p - y) ** 2 - (np.where(pick == 1, p, 1 - p) - y) ** 2)
        if hints_at("picked", name) and not hints_at("was right", name):
            (sure if one_sided and gain.sum() > 0 else unsure).append(name)
        elif one_sided and gain.sum() > np.sqrt(gain @ gain) and not hints_at("was right", name):
            unsure.append(name)
    if len(sure) == 1:
        roles.left_out.pop(sure[0], None)
        roles.assign("side", sure[0])
    elif sure or unsure:
        question = (
            f"Is {quoted(probability)} always the chance of yes, or confidence in a side picked? If so, the side is in"
        )
        raise roles.which("side", [*sure, *unsure, ""], question)


def find_count(roles: Roles) -> None:
    """A table of tallies has one row for each probability and outcome."""
    profile, outcome = roles.profile, roles.one("outcome")
    if (
        not roles.is_open("count")
        or not outcome
        or (roles.of("question") and not profile.is_number(roles.of("question")[0]))
    ):
        return
    keys = [*roles.of("forecaster"), *roles.of("group"), *roles.of("probability"), outcome]
    rows = np.stack([profile.labels(name) for name in keys])
    distinct, levels = (np.unique(each, axis=1).shape[1] for each in (rows, rows[:-1]))
    counts = [name for name in roles.free if profile.is_whole(name) and np.nanmin(profile.numbers(name)) >= 0]
    counts = [
        name
        for name in counts
        if (np.nanmax(profile.numbers(name)) > 1 and not hints_at("id", name)) or hints_at("count", name)
    ]
    hinted = [name for name in counts if hints_at("count", name)]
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
    y, probability = (
        profile.outcomes(outcome),
        next(iter([*roles.of("probability"), *roles.of("forecast_columns")]), None),
    )
    p = profile.chances(probability) if probability else np.full(y.size, 0.5)
    for name in roles.free:
        values = {value.lower() for value in profile.distinct(name)[:10]}
        named = hints_at("settled", name) or hints_at("open", name)
        if not (profile.is_verdict(name) or (named and values & _STATES)) or hints_at("picked", name):
            continue
        labels = profile.labels(name)
        for flagged in (labels == label for label in np.unique(labels)[:5]):
            if (y[flagged] == 1).any() or not (y[flagged] == 0).any() or not (y[~flagged] == 1).any():
                continue
            word = profile.values.iloc[profile.codes[profile.index[name]][flagged.argmax()]]
            if named and is_unsettled(name, word):
                return roles.assign("status", name)
            chances = np.nan_to_num(p[flagged & (y == 0)])
            unrelated = chances.mean() > 0.6 * np.nanmean([*p[~flagged], 0]) and (y[~flagged] == 0).any()
            if not named and unrelated and np.prod(1 - chances) < 0.05 and chances.size > 1:
                doubt = f"Wherever {quoted(name)} is {quoted(word)}, the outcome is no."
                if not roles.corrections.outcome:
                    raise roles.which("status", [name, ""], f"{doubt} Are those questions still open, as told by")
                roles.warnings.append(f"{doubt} If those questions are still open, name it as the status.")
    return None


def is_unsettled(column: str, word: str) -> bool:
    """Whether this value, in a column whose name says what it is about, marks a question that is open or void."""
    word = word.lower()
    if word in (*vocabulary.UNRESOLVED, *vocabulary.VOID):
        return True
    return word in (vocabulary.YES if hints_at("open", column) else (*vocabulary.NO, ""))
