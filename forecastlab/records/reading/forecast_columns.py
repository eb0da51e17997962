"""Which columns hold the forecasts, and so whether there is one such column or one for each forecaster."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.codes import changes
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import AmbiguityError
from forecastlab.records.reading import cells, derived, strangers, vocabulary
from forecastlab.records.reading.derived import tracks
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.strangers import kind_of
from forecastlab.records.reading.verdicts import spelled, verdicts
from forecastlab.records.reading.vocabulary import hints_at

NAMED, HINTED, UNNAMED, NAMED_OTHERWISE = range(4)
"""How far a column's name speaks for probabilities: it says so, it may, it says nothing, or it speaks against."""
_WHICH = "Which column holds the probabilities"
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
    is_plain = roles.has_usual_name("probability", name) and hints_at("probability", name)
    return is_plain and bool((np.abs(roles.profile.numbers(name)) <= 100).any())


def likeliest(roles: Roles, but: Sequence[str] = ()) -> str | None:
    """The column of probabilities, as far as can be told before the layout is known."""
    names = [name for name in candidates(roles) if name not in but]
    names = sorted(names, key=lambda name: _doubt_in_name(roles, name))[: derived.MOST_COMPARED]
    best = min(names, key=lambda name: (_promise(roles, name), _brier(roles, name)), default=None)
    return roles.one("probability") or best


def find(roles: Roles) -> None:
    layout = roles.understood.layout
    if roles.one("probability") and layout != "forecaster-columns":
        return roles.settle(layout="long")
    if named := roles.one("probability"):  # then it is one forecaster among the others
        roles.assign("probability")
        roles.assign("forecast_columns", *roles.of("forecast_columns"), named)
    names = require_some(roles, candidates(roles))
    doubts = {}
    if len(names) <= derived.MOST_COMPARED:
        doubts = derived.leave_out_derived(roles, sorted(names, key=lambda name: _promise(roles, name)))
    names = [name for name in names if name not in roles.left_out]
    if layout == "long" or not (layout or _is_a_bare_contest(roles, names) or _are_forecasters(roles, names, doubts)):
        roles.assign("probability", _of_yes(roles, _the_probability(roles, names, doubts)))
        return roles.settle(layout="long")

    if roles.of("forecaster"):
        roles.assign("forecaster")
    derived.find_summaries(roles, names)
    kept = {name: _doubt_in_name(roles, name) for name in names if name not in roles.left_out}
    vouched = [name for name, doubt in kept.items() if doubt < UNNAMED]
    doubts |= strangers.find(roles, [*kept], vouched, [name for name in kept if kept[name] < NAMED_OTHERWISE])
    strangers.ask_about(roles, {name: why for name, why in doubts.items() if name not in roles.left_out})
    _take(roles, [name for name in names if name not in roles.left_out])
    return roles.settle(layout="forecaster-columns")


def in_a_form(roles: Roles, keys: pd.Series) -> None:
    """Any column of numbers may be a question, unless it has no outcome and is on another scale than those that do."""
    profile, sheet = roles.profile, roles.sheet
    numeric = [name for name in sheet.names if name in roles.of("forecast_columns") or profile.is_number(name)]
    has_outcome = cells.comparable(question_labels(numeric)).isin(keys).to_numpy()
    if row := roles.understood.answer_row:
        in_row = sheet.row(int(np.searchsorted(sheet.rows, row)))
        answers = pd.Series([in_row[name] for name in numeric], dtype="str")
        # A row's own number may be 1 or 100, but never yes: under a word, even a lone typo is meant as a forecast.
        fits = np.isnan(cells.numbers(answers)) | np.array([*map(profile.could_be_forecasts, numeric)], bool)
        has_outcome = has_outcome | (fits & ~np.isnan(verdicts(spelled(answers))))
    known = set(compress(numeric, has_outcome))
    names = {*candidates(roles), *known.intersection(roles.free)}
    if known and not any(map(profile.is_large, known)):
        large = {name for name in names - known - set(roles.of("forecast_columns")) if profile.is_large(name)}
        roles.left_out |= dict.fromkeys(sorted(large), "on another scale than the questions")
    _take(roles, [name for name in sheet.names if name in names and name not in roles.left_out])


def question_labels(names: Sequence[str]) -> pd.Series:
    """A form's grid writes "Probability [Rain]" for the question Rain."""
    parts = [re.fullmatch(r"(.*\S) \[(.+)\]", name) for name in names]
    stems = {part[1] for part in parts if part}
    in_one_grid = len(stems) == 1 and sum(map(bool, parts)) > 1
    labels = [part[2] if part and in_one_grid else name for name, part in zip(names, parts, strict=True)]
    return pd.Series(labels, dtype="str")


def require_some(roles: Roles, names: list[str]) -> list[str]:
    if not names or roles.corrections.probability == "":
        raise InputError(f"No column holds probabilities. The columns are {all_quoted(roles.sheet.names, 20)}.")
    return names


def sharing_a_stem(names: Sequence[str], other: str) -> str | None:
    """The one name that has a telling word in common with the other: prob1 with prob1_outcome."""
    words = set(vocabulary.parts_of(other).split()) - _FILLER
    sharing = [name for name in names if name != other and words & set(vocabulary.parts_of(name).split())]
    return sharing[0] if len(sharing) == 1 else None


def _promise(roles: Roles, name: str) -> tuple[int, bool, int, int]:
    """Sorts the likeliest column of probabilities first; of a pair that sum to 1, the chance of yes."""
    outcome = roles.one("outcome")
    p, y = roles.profile.chances(name), roles.profile.outcomes(outcome)
    has_stem = bool(outcome and sharing_a_stem([name], outcome))
    direction = tracks(p, y) - tracks(-p, y)
    side = -1 if hints_at("no", name) else int(hints_at("yes", name))
    if side and _doubt_in_name(roles, name) > HINTED and not derived.has_an_opposite(roles, name):
        side = 0  # the 1 in "model1" names no class
    return _doubt_in_name(roles, name), not has_stem, -side, -direction


def _brier(roles: Roles, name: str) -> float:
    misses = (roles.profile.chances(name) - roles.profile.outcomes(roles.one("outcome"))) ** 2
    return float(np.nansum(misses) / max((~np.isnan(misses)).sum(), 1))


def _of_yes(roles: Roles, name: str) -> str:
    """Of two columns that sum to 1, only their names or the outcomes can tell which is the chance of yes."""
    for other, why in roles.left_out.items():
        if why == f"{derived.OPPOSITE} “{name}”" and _promise(roles, other) == _promise(roles, name):
            raise roles.which("probability", [name, other], "Two columns add up to 100%. Which is the chance of yes")
    return name


def _doubt_in_name(roles: Roles, name: str) -> int:
    profile, against = roles.profile, hints_at("not a forecast", name)
    if hints_at("probability", name):
        return UNNAMED if against else NAMED
    if against or (profile.is_verdict(name) and not profile.is_large(name)):
        return NAMED_OTHERWISE
    if profile.is_small(name) and profile.is_whole(name) and not roles.has_usual_name("probability", name):
        return UNNAMED
    names_the_outcome = vocabulary.words_in(roles.one("outcome") or "").startswith(f"{vocabulary.words_in(name)} ")
    return HINTED if hints_at("forecast", name) or names_the_outcome else UNNAMED


def _are_forecasters(roles: Roles, names: list[str], doubts: dict[str, str]) -> bool:
    """Whether each column is somebody's, or else just one of them holds the forecasts."""
    profile, said = roles.profile, bool(roles.corrections.forecast_columns)
    doubt = {name: _doubt_in_name(roles, name) for name in names if name not in doubts}
    likely, hinted = ([name for name in doubt if doubt[name] < limit] for limit in (NAMED_OTHERWISE, UNNAMED))
    usual = [name for name in hinted if roles.has_usual_name("probability", name)]
    if hinted and not said:
        scale = "percent" if kind_of(roles, (usual or hinted)[0]) == "percent" else "fraction"
        likely = [name for name in likely if name in hinted or kind_of(roles, name) == scale]
    if len(likely) < 2:
        return said or bool(doubts and not hinted)
    if roles.of("forecaster"):
        # With a row a question and several columns of forecasts, "Who" says whose task it is.
        one_each = [profile.share_distinct(name) for name in roles.of("question")[:1]] == [1]
        return one_each and not (hinted or roles.corrections.forecaster)
    if said or not hinted:
        return said or _has_plain_headings(roles) or _look_like_peers(roles, likely)
    levels = {doubt[name] for name in hinted}
    if hinted == likely and (len(levels) > 1 or not usual):
        return len(levels) == 1
    if levels == {HINTED} and not usual and _has_plain_headings(roles):
        return True  # Jo Price is a person
    first = (usual or hinted)[0]
    others = [name for name in likely if name != first]
    question = (
        f"Beside {profile.shown(first)}, {profile.all_shown(others)} could hold forecasts too. Is each of these "
        f"columns a forecaster, or is only {quoted(first)} scored (one row a forecast)?"
    )
    raise AmbiguityError(question, "layout", ["forecaster-columns", "long"])


def _has_plain_headings(roles: Roles) -> bool:
    headings = [(role, name) for role in ("question", "outcome") for name in roles.of(role)[:1]]
    return bool(roles.of("question")) and all(roles.has_usual_name(*each) for each in headings)


def _is_a_bare_contest(roles: Roles, names: list[str]) -> bool:
    """A question, an outcome and people's names, with too few columns or rows to compare them."""
    is_small = len(names) == 1 or roles.profile.positions.size < derived.FEWEST_TO_SUSPECT
    is_bare = names == roles.free and not (roles.left_out or roles.of("forecaster") or roles.of("option"))
    hints = (hints_at(kind, name) for name in names for kind in ("probability", "forecast", "not a forecast"))
    return is_small and is_bare and _has_plain_headings(roles) and not any(hints)


def _look_like_peers(roles: Roles, names: list[str]) -> bool:
    """Whether they are all on one scale, or else at least two of them follow the outcome or each other."""
    profile = roles.profile
    if len({kind_of(roles, name) for name in names} - {"certain"}) < 2 or all(map(profile.could_be_odds, names)):
        return True
    y = profile.outcomes(roles.one("outcome"))
    graded = [profile.chances(name) for name in names if not profile.is_small(name)][: strangers.MOST_COMPARED]
    return sum(tracks(each, y, 1) or tracks(each, graded[place - 1], 1) for place, each in enumerate(graded)) > 1


def _the_probability(roles: Roles, names: list[str], doubts: dict[str, str]) -> str:
    profile, outcome = roles.profile, roles.one("outcome")
    names = [name for name in names if name not in doubts]
    if not all(map(profile.is_verdict, names)):
        names = [name for name in names if not profile.is_verdict(name) or _says_probability(roles, name)]
    least = min(_doubt_in_name(roles, name) for name in names)
    best = [name for name in names if _doubt_in_name(roles, name) == least]
    usual = [name for name in names if roles.has_usual_name("probability", name) and not profile.is_small(name)]
    if len(usual) == 1 and usual[0] in best:
        return usual[0]
    if usual and least < UNNAMED:
        return roles.the_only("probability", [*dict.fromkeys([*usual, *best])], _WHICH)
    if len(best) > 1:
        best = [name for name in best if not _is_a_fact_of_the_question(roles, name)] or best
        best = [name for name in best if not (profile.is_small(name) and profile.is_whole(name))] or best
    name = (outcome and sharing_a_stem(best, outcome)) or roles.the_only("probability", best, _WHICH)
    if least < UNNAMED or roles.has_usual_name("probability", name):
        return name
    is_fact = _is_a_fact_of_the_question(roles, name)
    if is_fact and least == NAMED_OTHERWISE:
        raise InputError(f"No column holds probabilities: {profile.shown(name)} is the same within each question.")
    if is_fact or least == NAMED_OTHERWISE or not _beats_the_base_rate(roles, name):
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
    profile = roles.profile
    y = profile.outcomes(roles.one("outcome"))
    known = ~np.isnan(y + profile.numbers(name))
    numeric = [other for other in roles.free if other != name and profile.is_number(other)]
    if not known.any() or not (numeric or roles.left_out or profile.is_large(name)):
        return True  # a lone column of fractions may be a poor forecaster's
    readings = [profile.chances(name)]
    if profile.is_small(name) or profile.could_be_odds(name):
        readings += [profile.odds(name), profile.numbers(name) / 10]
    # A few outcomes give a base rate that only hindsight could match.
    worst = y[known].var() if known.sum() >= 10 else 0.25
    # Any numbers near the base rate can beat it by luck, which matters where the real figures may be in another column.
    is_alone = all(map(profile.is_whole, numeric))
    return any(np.mean((p - y)[known] ** 2) <= worst and (is_alone or tracks(p, y)) for p in readings)


def _take(roles: Roles, names: list[str]) -> None:
    roles.assign("forecast_columns", *require_some(roles, names))
    profile = roles.profile
    if partly := [name for name in roles.free if profile.is_text(name) and profile.has_a_number(name)]:
        roles.warnings.append(f"Left out, because few of their cells are probabilities: {all_quoted(partly)}.")
