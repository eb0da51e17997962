"""Which columns hold the forecasts, and so whether there is one such column or one for each forecaster."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecastlab.checks import Floats, InputError
from forecastlab.codes import changes
from forecastlab.corrections import AmbiguityError, Answer
from forecastlab.reading import cells, derived, vocabulary
from forecastlab.reading.roles import Roles
from forecastlab.reading.verdicts import spelled, verdicts
from forecastlab.reading.vocabulary import hints_at
from forecastlab.wording import all_quoted, quoted

_MOST_DOUBTED_BY_VALUES = 40
_UNRELATED = "has nothing to do with the others or the outcome"
_FILLER = {"prob", "probability", "p", "outcome", "win", "won", "winner", "team", "y", "is", "of", "the", "name"}


def candidates(roles: Roles) -> list[str]:
    """The free columns whose values could be forecasts, and any said to be."""
    profile, said = roles.profile, set(roles.of("forecast_columns"))
    free, scores = set(roles.free), roles.score_columns

    def fits(name: str) -> bool:
        if profile.is_empty(name):  # a sample can miss a forecaster who seldom answers
            return profile.positions.size < len(roles.sheet.rows) and not np.isnan(roles.sheet[name].numbers).all()
        is_named_otherwise = name == "#" or name in scores or roles.plain(name) in vocabulary.NOT_FORECASTS
        return not is_named_otherwise and (profile.could_be_forecasts(name) or _says_probability(roles, name))

    return [name for name in roles.sheet.names if name in said or (name in free and fits(name))]


def _says_probability(roles: Roles, name: str) -> bool:
    """Under the plainest of names, one number is enough, so that the other cells are named as the faults they are."""
    return (
        roles.has_usual_name("probability", name)
        and hints_at("probability", name)
        and roles.profile.has_a_number(name)
        and np.nanmin(np.abs(roles.profile.numbers(name))) <= 100
    )


def likeliest(roles: Roles, but: Sequence[str] = ()) -> str | None:
    """The column of probabilities, as far as can be told before the layout is known."""
    names = [name for name in candidates(roles) if name not in but]
    return roles.one("probability") or next(iter(_by_promise(roles, names)), None)


def find(roles: Roles) -> None:
    layout = roles.understood.layout
    if roles.one("probability") and layout != "forecaster-columns":
        return roles.settle(layout="long")
    _release(roles, "probability")
    names = require_some(roles, candidates(roles))
    doubts = derived.leave_out_derived(roles, _by_promise(roles, names)) if len(names) <= derived.MOST_COMPARED else {}
    names = [name for name in names if name not in roles.left_out]
    if (layout or _layout(roles, names, doubts)) == "long":
        roles.assign("probability", _the_probability(roles, names, doubts))
        return roles.settle(layout="long")

    _release(roles, "forecaster")
    derived.find_summaries(roles, names)
    doubts |= _strangers(roles, [name for name in names if name not in roles.left_out])
    _ask_about(roles, {name: why for name, why in doubts.items() if name not in roles.left_out})
    _take(roles, [name for name in names if name not in roles.left_out])
    return roles.settle(layout="forecaster-columns")


def in_a_form(roles: Roles, keys: pd.Series) -> None:
    """Any column of numbers may be a question, unless it has no outcome and is on another scale than those that do."""
    profile, sheet = roles.profile, roles.sheet
    numeric = [name for name in sheet.names if name in roles.of("forecast_columns") or profile.could_be_forecasts(name)]
    known = set(np.array(numeric)[cells.comparable(question_labels(numeric)).isin(keys)])
    if row := roles.understood.answer_row:
        answers = sheet.row(int(np.searchsorted(sheet.rows, row)))
        known |= set(
            np.array(numeric)[~np.isnan(verdicts(spelled(pd.Series([answers[name] for name in numeric], dtype="str"))))]
        )
    names = {*candidates(roles), *known.intersection(roles.free)}
    if known and not any(map(profile.is_large, known)):
        strangers = {name for name in names - known - set(roles.of("forecast_columns")) if profile.is_large(name)}
        roles.left_out |= dict.fromkeys(sorted(strangers), "on another scale than the questions")
    _take(roles, [name for name in sheet.names if name in names and name not in roles.left_out])


def question_labels(names: Sequence[str]) -> pd.Series:
    """A form's grid writes "Probability [Rain]" for the question Rain."""
    parts = [re.fullmatch(r"(.*\S) \[(.+)\]", name) for name in names]
    stems = {part[1] for part in parts if part}
    in_one_grid = len(stems) == 1 and sum(map(bool, parts)) > 1
    return pd.Series(
        [part[2] if part and in_one_grid else name for name, part in zip(names, parts, strict=True)], dtype="str"
    )


def require_some(roles: Roles, names: list[str]) -> list[str]:
    if not names or roles.corrections.probability == "":
        raise InputError(f"No column holds probabilities. The columns are {all_quoted(roles.sheet.names, 20)}.")
    return names


def sharing_a_stem(names: Sequence[str], other: str) -> str | None:
    """The one name that has a telling word in common with the other: prob1 with prob1_outcome."""
    words = set(vocabulary.parts_of(other).split()) - _FILLER
    sharing = [name for name in names if name != other and words & set(vocabulary.parts_of(name).split())]
    return sharing[0] if len(sharing) == 1 else None


def tracks(values: Floats, target: Floats, strictness: float = 2) -> bool:
    """Whether they rise and fall together by more than this many standard errors."""
    both = ~np.isnan(values + target)
    if both.sum() < 3 or not (np.ptp(values[both]) and np.ptp(target[both])):
        return False
    return bool(
        np.corrcoef(values[both], target[both])[0, 1] > min(strictness / np.sqrt(both.sum()), strictness * 0.45)
    )


def _by_promise(roles: Roles, names: list[str]) -> list[str]:
    by_name = sorted(names, key=lambda name: _doubt_in_name(roles, name))[: derived.MOST_COMPARED]
    return sorted(by_name, key=lambda name: _promise(roles, name))


def _promise(roles: Roles, name: str) -> tuple[int, bool, bool, bool, float]:
    """Sorts the likeliest column of probabilities first; of a pair that sum to 1, the chance of yes."""
    profile, outcome = roles.profile, roles.one("outcome")
    misses = (profile.chances(name) - profile.outcomes(outcome)) ** 2
    brier = float(misses[~np.isnan(misses)].mean()) if (~np.isnan(misses)).any() else 0.0
    has_stem = bool(outcome and sharing_a_stem([name], outcome))
    return _doubt_in_name(roles, name), not has_stem, hints_at("no", name), not hints_at("yes", name), round(brier, 1)


def _doubt_in_name(roles: Roles, name: str) -> int:
    """0 for a name that says probability, 1 for one that may, 2 for one that says nothing, and 3 against."""
    if roles.profile.is_verdict(name) and not hints_at("probability", name):
        return 3
    against = hints_at("not a forecast", name)
    if hints_at("probability", name):
        return 2 if against else 0
    if roles.profile.is_small(name) and roles.profile.is_whole(name) and not roles.has_usual_name("probability", name):
        return 3 if against else 2
    return 3 if against else 1 if hints_at("forecast", name) else 2


def _layout(roles: Roles, names: list[str], doubts: dict[str, str]) -> str:
    profile = roles.profile
    likely = [name for name in names if _doubt_in_name(roles, name) < 3 and name not in doubts]
    hinted = [name for name in likely if _doubt_in_name(roles, name) < 2]
    usual = [name for name in hinted if roles.has_usual_name("probability", name)]
    if hinted and not roles.corrections.forecast_columns:
        large = [profile.is_large(name) and not profile.is_small(name) for name in likely]
        scale = large[likely.index((usual or hinted)[0])]
        likely = [
            name
            for name, own in zip(likely, large, strict=True)
            if name in hinted or (own == scale and not profile.is_small(name))
        ]
    if len(likely) < 2:
        return "forecaster-columns" if roles.corrections.forecast_columns or (doubts and not hinted) else "long"
    if people := roles.of("forecaster"):
        # With a row a question and several columns of forecasts, "Who" says whose task it is.
        questions = roles.of("question")
        one_each = bool(questions) and profile.share_distinct(questions[0]) == 1
        owns = one_each and not hinted and (len(profile.distinct(people[0])) > 1 or len(likely) > 1)
        return "forecaster-columns" if owns and not roles.corrections.forecaster else "long"
    if roles.corrections.forecast_columns:
        return "forecaster-columns"
    if not hinted:
        return "forecaster-columns" if _look_like_peers(roles, likely) else "long"
    if len(hinted) == len(likely) and not usual and len({_doubt_in_name(roles, name) for name in hinted}) == 1:
        return "forecaster-columns"
    if len(hinted) == len(likely) and len({_doubt_in_name(roles, name) for name in hinted}) > 1:
        return "long"
    first = (usual or hinted)[0]
    others = [name for name in likely if name != first]
    question = (
        f"Beside {profile.shown(first)}, {profile.all_shown(others)} could hold forecasts too. Is each of these "
        f"columns a forecaster, or is only {quoted(first)} scored (one row a forecast)?"
    )
    raise AmbiguityError(question, "layout", ["forecaster-columns", "long"])


def _look_like_peers(roles: Roles, names: list[str]) -> bool:
    """Whether they are all on one scale, or else at least two of them follow the outcome."""
    if len({_kind(roles, name) for name in names} - {"certain"}) < 2:
        return True
    y = roles.profile.outcomes(roles.one("outcome"))
    graded = [roles.profile.chances(name) for name in names if not roles.profile.is_small(name)][
        :_MOST_DOUBTED_BY_VALUES
    ]
    return sum(tracks(each, y, 1) or tracks(each, graded[place - 1], 1) for place, each in enumerate(graded)) > 1


def _the_probability(roles: Roles, names: list[str], doubts: dict[str, str]) -> str:
    profile, outcome = roles.profile, roles.one("outcome")
    names = [name for name in names if name not in doubts]
    if graded := [name for name in names if not profile.is_verdict(name)]:
        names = [
            name
            for name in names
            if name in graded or (roles.has_usual_name("probability", name) and hints_at("probability", name))
        ]
    least = min(_doubt_in_name(roles, name) for name in names)
    best = [name for name in names if _doubt_in_name(roles, name) == least]
    usual = [name for name in names if roles.has_usual_name("probability", name) and not profile.is_small(name)]
    if len(usual) == 1 and usual[0] in best:
        return usual[0]
    if usual and least < 2:
        return roles.the_only("probability", [*dict.fromkeys([*usual, *best])], "Which column holds the probabilities")
    if len(best) > 1:
        best = [name for name in best if not _is_a_fact_of_the_question(roles, name)] or best
    name = (outcome and sharing_a_stem(best, outcome)) or roles.the_only(
        "probability", best, "Which column holds the probabilities"
    )
    if least < 2 or roles.has_usual_name("probability", name):
        return name
    is_fact = _is_a_fact_of_the_question(roles, name)
    if is_fact and least == 3:
        raise InputError(
            f"No column holds probabilities: {profile.shown(name)} is the same for everyone on a question."
        )
    if is_fact or least == 3 or not _beats_the_base_rate(roles, name):
        raise roles.which("probability", [*names, ""], "No column is plainly the probabilities. Which holds them")
    return name


def _is_a_fact_of_the_question(roles: Roles, name: str) -> bool:
    """Whether it is the same in every row of a question, as a weight is."""
    if not (questions := roles.of("question")):
        return False
    question, values = roles.profile.labels(questions[0]), roles.profile.labels(name)
    order = np.argsort(question, kind="stable")
    again = ~changes(question[order])
    return bool(again.sum() > 1 and not changes(values[order])[again].any())


def _beats_the_base_rate(roles: Roles, name: str) -> bool:
    y = roles.profile.outcomes(roles.one("outcome"))
    known = ~np.isnan(y + roles.profile.numbers(name))
    if not known.any():
        return True
    readings = [roles.profile.chances(name), roles.profile.odds(name), roles.profile.numbers(name) / 10]
    worst = max(y[known].var(), 0.25 * (known.sum() < 10))
    return any(np.mean((p - y)[known] ** 2) <= worst for p in readings[: 3 if roles.profile.is_small(name) else 1])


def _strangers(roles: Roles, names: list[str]) -> dict[str, str]:
    """Columns that are unlike the other forecasters', with how. Those whose name is against them too are left out."""
    profile, doubts = roles.profile, {}
    said = {*roles.of("forecast_columns"), *roles.averages}
    kinds = {name: _kind(roles, name) for name in names}
    graded = [name for name in names if kinds[name] in ("percent", "fraction") and _doubt_in_name(roles, name) < 3]
    chances = np.array([profile.chances(name) for name in graded]).reshape(len(graded), profile.positions.size)
    for name in (name for name in names if name not in said):
        against = hints_at("not a forecast", name) and not hints_at("probability", name)
        full = profile.filled[profile.index[name]].mean() > 0.9 and profile.positions.size >= derived.FEWEST_TO_SUSPECT
        others = (
            [index for index, other in enumerate(graded) if other != name]
            if full and len(names) <= _MOST_DOUBTED_BY_VALUES
            else []
        )
        how = (
            _how_unlike(roles, name, kinds[name], [kinds[graded[index]] for index in others], chances[others])
            if others
            else ""
        )
        if how == _UNRELATED and _doubt_in_name(roles, name) < 2:
            continue
        if how and against:
            roles.left_out[name] = f"no forecaster: it {how}"
        elif how or (against and len(names) <= _MOST_DOUBTED_BY_VALUES):
            doubts[name] = how or "has a name that suggests other numbers"
    return doubts


def _kind(roles: Roles, name: str) -> str:
    profile = roles.profile
    if profile.is_verdict(name) and not (profile.verdict[profile.index[name]] == 0.5).any():
        return "certain"
    return "small" if profile.is_small(name) else "percent" if profile.is_large(name) else "fraction"


def _how_unlike(roles: Roles, name: str, kind: str, their_kinds: list[str], theirs: Floats) -> str:
    own, y = roles.profile.chances(name), roles.profile.outcomes(roles.one("outcome"))
    known = ~np.isnan(theirs)
    crowd = np.where(known, theirs, 0).sum(axis=0) / np.where(known.any(axis=0), known.sum(axis=0), np.nan)
    in_step = tracks(own, crowd) or tracks(own, y)
    if kind == "certain":
        return "" if in_step and len(theirs) > 3 else "holds only 0 and 1"
    if kind == "small":
        is_rare = np.nanmax(crowd) < 0.25
        return "" if in_step and is_rare else "never passes 10"
    if in_step:
        return ""
    if kind not in their_kinds:
        return "is on another scale"
    if np.nanmax(own) - np.nanmin(own) < (np.nanmax(crowd) - np.nanmin(crowd)) / 3 and abs(np.nanmean(own) - 0.5) > 0.1:
        return "hardly varies"
    in_fives = np.isclose(theirs[known] * 20, (theirs[known] * 20).round())
    if in_fives.size >= 8 and in_fives.all() and np.isclose(own * 20, (own * 20).round()).mean() < 0.5:
        return "is not in round numbers like the others"
    agree = 1 < len(theirs) <= 8 and all(
        tracks(each, y, 3) or tracks(each, np.roll(theirs, 1, 0)[index], 3) for index, each in enumerate(theirs)
    )
    return _UNRELATED if agree and own.size >= 12 else ""


def _ask_about(roles: Roles, doubts: dict[str, str]) -> None:
    ignored = roles.corrections.ignore or ()
    if not doubts or "" in ignored:
        return
    names = list(doubts)
    answers = [names, *([name, ""] for name in names if 1 < len(names) < 4), [""]]
    options: list[Answer] = [
        answer[0] if len(answer) == 1 else answer for answer in ((*ignored, *each) for each in answers)
    ]
    reasons = "; ".join(f"{roles.profile.shown(name)} {doubts[name]}" for name in names[:5])
    raise AmbiguityError(
        f"Some columns may not be forecasters: {reasons}. Which should be left out?", "ignore", options
    )


def _take(roles: Roles, names: list[str]) -> None:
    roles.assign("forecast_columns", *require_some(roles, names))
    profile = roles.profile
    if partly := [name for name in roles.free if profile.is_text(name) and profile.has_a_number(name)]:
        roles.warnings.append(f"Left out, because few of their cells are probabilities: {all_quoted(partly)}.")


def _release(roles: Roles, role: str) -> None:
    """A role that this layout has no use for must not keep its column from the others."""
    if role == "probability" and (name := roles.one(role)):
        roles.assign(role)
        roles.assign("forecast_columns", *roles.of("forecast_columns"), name)
    elif roles.of(role):
        roles.assign(role)
