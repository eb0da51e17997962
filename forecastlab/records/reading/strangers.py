"""Columns of other numbers, such as a week or a priority, that stand among a column for each forecaster."""

import numpy as np

from forecastlab.core.checks import Floats
from forecastlab.records.corrections import AmbiguityError, Answer
from forecastlab.records.reading.derived import FEWEST_TO_SUSPECT, follows_a_threshold, tracks
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import hints_at

MOST_COMPARED = 40
_UNRELATED = "has nothing to do with the others or the outcome"
_FEWEST_TO_COMPARE, _FEWEST_TO_BE_UNRELATED = 5, 12
_MOST_TO_AGREE = 8
"""In a larger field, someone is always out of step."""


def find(roles: Roles, names: list[str], vouched: list[str], likely: list[str]) -> dict[str, str]:
    """Columns unlike the `likely` ones, with how. Those whose name is against them too are left out.

    The `vouched` have names that speak for them.
    """
    profile, doubts = roles.profile, {}
    if len(names) > MOST_COMPARED or all(map(profile.could_be_odds, names)):
        return {}
    graded = [name for name in likely if kind_of(roles, name) in ("percent", "fraction")]
    for name in (name for name in names if name not in (*roles.of("forecast_columns"), *roles.averages)):
        others = [other for other in graded if other != name]
        # People skip questions, and bookkeeping does not.
        is_full = profile.share_filled(name) > 0.9 and profile.positions.size >= FEWEST_TO_SUSPECT
        how = _how_unlike(roles, name, others) if others and is_full and profile.has_a_number(name) else ""
        against = hints_at("not a forecast", name) and not hints_at("probability", name)
        if how and against:
            roles.left_out[name] = f"no forecaster: it {how}"
        elif against or (how and not (how == _UNRELATED and name in vouched)):
            doubts[name] = how or "has a name that suggests other numbers"
    return doubts


def kind_of(roles: Roles, name: str) -> str:
    profile = roles.profile
    if profile.is_verdict(name) and not (profile.verdict[profile.index[name]] == 0.5).any():
        return "certain"
    return "small" if profile.is_small(name) else "percent" if profile.is_large(name) else "fraction"


def ask_about(roles: Roles, doubts: dict[str, str]) -> None:
    ignored = roles.corrections.ignore or ()
    if not doubts or "" in ignored:
        return
    names = list(doubts)
    answers = [names, *([name, ""] for name in names if 1 < len(names) < 4), [""]]
    options: list[Answer] = [(*ignored, *each) if ignored or each[1:] else each[0] for each in answers]
    reasons = "; ".join(f"{roles.profile.shown(name)} {doubts[name]}" for name in names[:5])
    question = f"Some columns may not be forecasters: {reasons}. Which should be left out?"
    raise AmbiguityError(question, "ignore", options)


def _how_unlike(roles: Roles, name: str, others: list[str]) -> str:
    profile, kind = roles.profile, kind_of(roles, name)
    own, y = profile.chances(name), profile.outcomes(roles.one("outcome"))
    theirs = np.array([profile.chances(other) for other in others])
    crowd = np.ma.masked_invalid(theirs).mean(axis=0).filled(np.nan)
    in_step = tracks(own, crowd) or tracks(own, y)
    on_their_scale = any(profile.is_large(other) == profile.is_large(name) for other in others)
    if kind == "certain":
        is_bold = on_their_scale and len(others) > 1 and in_step and not follows_a_threshold(own, crowd)
        return "" if is_bold or profile.is_large(name) or (in_step and len(others) > 3) else "holds only 0 and 1"
    if kind == "small":
        are_rare = np.nanmax(crowd) < 0.25
        return "" if in_step and are_rare else "never passes 10"
    if set(np.diff(profile.numbers(name))) == {0, 1}:
        return "only counts up"
    if in_step:
        return ""
    if not on_their_scale:
        return "is on another scale"
    is_timid, is_round = abs(np.nanmean(own) - 0.5) <= 0.1, _share_in_fives(own) >= 0.9
    if _spread(own) < _spread(crowd) / 3 and theirs.size > _FEWEST_TO_COMPARE:
        return "" if is_timid or is_round else "hardly varies"
    # What is left could as well be a poor forecaster. It is one if it is written as people write, or stands among them.
    places = [profile.index[other] for other in others]
    if is_round or min(places) < profile.index[name] < max(places) or len(others) < 2:
        return ""
    if _share_in_fives(theirs) == 1 and _share_in_fives(own) < 0.5 and not tracks(own, crowd, 1):
        return "is not in round numbers like the others" if _agree(theirs, y, 1) else ""
    can_tell = own.size >= _FEWEST_TO_BE_UNRELATED and len(others) <= _MOST_TO_AGREE
    return _UNRELATED if can_tell and _agree(theirs, y, 3) else ""


def _agree(forecasts: Floats, y: Floats, strictness: float) -> bool:
    """Whether each follows the outcome or a neighbour."""
    pairs = zip(forecasts, np.roll(forecasts, 1, axis=0), strict=True)
    return all(tracks(each, y, strictness) or tracks(each, neighbour, strictness) for each, neighbour in pairs)


def _spread(values: Floats) -> float:
    return float(np.nanmax(values) - np.nanmin(values))


def _share_in_fives(chances: Floats) -> float:
    twentieths = 20 * chances[~np.isnan(chances)]
    return float(np.isclose(twentieths, twentieths.round()).mean())
