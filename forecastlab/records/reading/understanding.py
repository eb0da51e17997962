"""Which column is what: the steps in their order, the layout, and the outcome. The values decide; names are hints."""

from itertools import combinations

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.records.corrections import LAYOUTS, AmbiguityError
from forecastlab.records.reading import cells, dates, forecast_columns, identities, leftovers, odd_rows, option_columns
from forecastlab.records.reading.derived import follows_a_threshold, tracks
from forecastlab.records.reading.groupings import varies_in_a_question
from forecastlab.records.reading.option_rows import lists_options
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.vocabulary import DRAW, hints_at

_FORM_TIMES = ("timestamp", "completion time", "start time")
_MOST_LABELS, _MOST_ANSWER_ROWS = 30, 5
_WHICH_OUTCOME = "Which column says what happened (the outcome)"


def understand(roles: Roles, apart: list[Roles], keys: pd.Series) -> None:
    """`apart` are sheets of outcomes, and `keys` whatever they or the user's marks may call a question."""
    identities.by_name(roles)
    dates.by_name(roles)
    if _is_form(roles, keys):
        roles.settle(layout="question-columns")
        _find_answer_row(roles, has_outcomes=not keys.empty)
        identities.in_a_form(roles)
        forecast_columns.in_a_form(roles, keys)
    else:
        identities.by_outcomes_apart(roles, apart, keys)
        if not option_columns.find(roles):
            find_outcome(roles, needed=keys.empty)
        _require_a_clue(roles, keys)
        identities.by_values(roles, must_name_questions=not keys.empty)
        if not roles.of("option_columns"):
            forecast_columns.find(roles)
        identities.find_title(roles)
        if roles.one("probability"):
            leftovers.find_side(roles)
            leftovers.find_count(roles)
        leftovers.find_status(roles)
    dates.by_values(roles)


def find_outcome(roles: Roles, *, needed: bool = True) -> None:
    """Where it is not `needed`, because the outcomes come apart, only a usual name will do."""
    profile = roles.profile
    if roles.is_open("outcome") and not roles.option_outcomes:
        named = roles.named("outcome")
        verdicts = [name for name in roles.free if profile.is_verdict(name)]
        verdicts = [name for name in verdicts if "outcome" in name.lower() or not hints_at("probability", name)]
        if fitting := [name for name in named if name in verdicts or _is_a_coded_outcome(roles, name)]:
            _take_outcome(roles, [name for name in fitting if name in verdicts] or fitting)
        elif needed and not _by_hint(roles, verdicts) and not _by_picks(roles, named):
            _by_evidence(roles, verdicts, named)
        elif named and not needed:
            roles.assign("outcome", named[0])
    if (outcome := roles.one("outcome")) and not profile.is_verdict(outcome) and not roles.of("option_columns"):
        _find_pick(roles, outcome)


def _take_outcome(roles: Roles, names: list[str]) -> None:
    """What differs among the rows of a question is an option or someone's pick, if another column does not."""
    if len(names) > 1:
        names = [name for name in names if not varies_in_a_question(roles, name)] or names
    roles.assign("outcome", roles.the_only("outcome", names, _WHICH_OUTCOME))


def _is_form(roles: Roles, keys: pd.Series) -> bool:
    profile, said = roles.profile, roles.corrections
    if said.layout or said.probability or said.option_columns or said.answer_row:
        return said.layout == "question-columns" or (not said.layout and bool(said.answer_row))
    if roles.of("question") or roles.one("outcome"):
        return False
    numeric = [name for name in roles.free if profile.has_a_number(name)]
    if forecast_columns.question_labels(numeric).pipe(cells.comparable).isin(keys).any():
        return True
    if any(profile.is_verdict(name) and hints_at("outcome", name) and len(name) < 25 for name in roles.free):
        return not roles.named("outcome") and bool(odd_rows.labelled_answer_rows(roles.sheet).size)
    if roles.named("outcome") or any(name in numeric for name in roles.named("probability")):
        return False
    if odd_rows.labelled_answer_rows(roles.sheet).size or _unlabelled_answer_rows(roles, words_only=True):
        return True
    if option_columns.are_in_sight(roles):
        return False
    is_wide = len(numeric) > 5 and not any(map(profile.is_verdict, roles.free))
    if is_wide and 0 < len(_unlabelled_answer_rows(roles)) <= _MOST_ANSWER_ROWS:
        return True
    stamped = any(roles.plain(name) in _FORM_TIMES for name in roles.sheet.names)
    people = roles.of("forecaster")
    coded = any(profile.is_verdict(name) and profile.is_number(name) for name in roles.free)
    return not coded and (profile.share_distinct(people[0]) > 0.5 if people else stamped)


def _find_answer_row(roles: Roles, *, has_outcomes: bool) -> None:
    sheet, row = roles.sheet, roles.understood.answer_row
    if row is None:
        found = sheet.rows[odd_rows.labelled_answer_rows(sheet)].tolist()
        found = found or _unlabelled_answer_rows(roles, words_only=True)
        if len(found) > 1:
            raise AmbiguityError("Several rows could hold the outcomes. Which does?", "answer_row", [*map(str, found)])
        if not found and not has_outcomes and 0 < len(unsure := _unlabelled_answer_rows(roles)) <= _MOST_ANSWER_ROWS:
            question = f"Row {unsure[-1]} has only yes and no. Which row holds the outcomes? If none does, choose 0."
            raise AmbiguityError(question, "answer_row", [*map(str, unsure), "0"])
        row = next(iter(found), None)
    if row:
        if not roles.rows.set_aside(sheet.rows == row, "answer row"):
            raise InputError(f"The answer row must be a row of the table; got row {row}.")
        roles.settle(answer_row=row)
        roles.look_again()


def _unlabelled_answer_rows(roles: Roles, *, words_only: bool = False) -> list[int]:
    """Rows with nothing but outcomes under the columns of numbers."""
    profile = roles.profile
    graded = ~np.isnan(profile.number) & np.isnan(profile.verdict)
    columns = [profile.index[name] for name in roles.free if profile.could_be_forecasts(name)]
    columns = [index for index in columns if graded[index].any()]
    decided = np.isin(profile.verdict[columns], (0, 1)) & (np.isnan(profile.number[columns]) | (not words_only))
    only = (decided.sum(axis=0) >= min(2, len(columns))) & decided.any(axis=0) & ~graded[columns].any(axis=0)
    return roles.sheet.rows[profile.positions[only]].tolist()


def _require_a_clue(roles: Roles, keys: pd.Series) -> None:
    understood, numeric = roles.understood, forecast_columns.candidates(roles)
    named = any(map(roles.of, ("question", "forecaster", "outcome", "probability", "option_columns")))
    if not (understood.layout or named or len(keys) or any(hints_at("probability", name) for name in numeric)):
        forecast_columns.require_some(roles, numeric)
        question = "The column names do not say how the table is laid out. Which is it?"
        raise AmbiguityError(question, "layout", [*LAYOUTS])


def _is_a_code(roles: Roles, name: str) -> bool:
    """True of 1 and 2, of home, draw and away, and of the names of options."""
    values = [value for value in roles.profile.distinct(name) if value.lower() not in DRAW]
    if option := roles.one("option"):
        return bool(np.isin(roles.profile.labels(name), roles.profile.labels(option)).any())
    return 0 < len(values) <= 2 and roles.profile.is_label(name) and roles.profile.share_distinct(name) < 1


def _is_a_coded_outcome(roles: Roles, name: str) -> bool:
    """Beside a "winner", the two values under "answer" may be the options."""
    rivals = [other for other in roles.free if other != name and hints_at("outcome", other)]
    has_rival = any(map(roles.profile.is_text, rivals))
    may_vary = has_rival and (not roles.of("question") or varies_in_a_question(roles, name))
    return _is_a_code(roles, name) and not may_vary


def _by_hint(roles: Roles, verdicts: list[str]) -> bool:
    right = [name for name in verdicts if hints_at("was right", name)]
    hinted = [name for name in verdicts if hints_at("outcome", name) or roles.plain(name) == "event"]
    truths = [name for name in hinted if not hints_at("picked", name) or "outcome" in name.lower()]
    truths = [name for name in truths if name not in right]
    # Whether a pick was right can be worked out from the truth. If it cannot, that truth may be the pick.
    hinted = [*truths, *(name for name in right if not any(_marks_a_pick(roles, name, each) for each in truths))]
    if not hinted:
        return False
    sides = np.array([roles.profile.outcomes(name) for name in hinted])
    if len(hinted) == 2 and np.nanmean([*(sides.sum(axis=0) == 1), 1]) > 0.9 and _name_their_forecasts(roles, hinted):
        roles.left_out[hinted.pop()] = f"the opposite of “{hinted[0]}”"
    _take_outcome(roles, hinted)
    return True


def _marks_a_pick(roles: Roles, right: str, truth: str) -> bool:
    profile = roles.profile
    marked, y = profile.outcomes(right), profile.outcomes(truth)
    pick = np.where(np.isnan(marked + y), np.nan, marked == y)
    others = [name for name in roles.free if name not in (right, truth)][:_MOST_LABELS]
    return any(follows_a_threshold(pick, np.fmax(profile.chances(name), profile.outcomes(name))) for name in others)


def _name_their_forecasts(roles: Roles, outcomes: list[str]) -> bool:
    numeric = [name for name in forecast_columns.candidates(roles) if name not in outcomes]
    return len({forecast_columns.sharing_a_stem(numeric, outcome) for outcome in outcomes} - {None}) == len(outcomes)


def _by_picks(roles: Roles, named: list[str]) -> bool:
    """A true label beside a picked one: the forecast is that the two are the same."""
    labels = [name for name in roles.free if _holds_choices(roles, name)][:_MOST_LABELS]
    pairs = [pair for pair in combinations(labels, 2) if _agreement(roles, *pair) >= 0.3]
    truths = [name for pair in pairs for name in pair if name in named or hints_at("outcome", name)]
    if truths := [name for name in dict.fromkeys(truths) if not hints_at("picked", name)]:
        _take_outcome(roles, truths)
    elif pairs and any(hints_at("probability", name) or hints_at("forecast", name) for name in roles.free):
        question = "Two columns often agree, as a pick and the truth would. Which is the outcome"
        raise roles.which("outcome", [*dict.fromkeys(name for pair in pairs for name in pair), ""], question)
    return bool(truths)


def _by_evidence(roles: Roles, verdicts: list[str], named: list[str]) -> None:
    """A column of yes and no that the forecasts foretell, but not so perfectly as they do their own rounding."""
    profile = roles.profile
    graded = [profile.chances(name) for name in forecast_columns.candidates(roles) if name not in verdicts]
    graded = graded[:_MOST_LABELS]
    verdicts = [name for name in verdicts if len(profile.distinct(name)) > 1] or verdicts
    unrounded = [name for name in verdicts if not any(follows_a_threshold(profile.outcomes(name), p) for p in graded)]
    verdicts = unrounded or verdicts
    is_foretold = len(unrounded) == 1 and any(tracks(p, profile.outcomes(unrounded[0]), 2.5) for p in graded)
    has_prose = bool(named) and not profile.is_empty(named[0])
    coded = [] if verdicts else [name for name in roles.free if _could_be_coded(roles, name)]
    if len(verdicts) == 1 and (has_prose or is_foretold):
        roles.assign("outcome", verdicts[0])
    elif named and not (has_prose and (verdicts or _is_prose_beside_a_code(roles, named[0], coded))):
        roles.assign("outcome", named[0])
    elif len(coded) == 1 and hints_at("outcome", coded[0]) and _names_a_side(roles, coded[0]):
        roles.assign("outcome", coded[0])
    elif verdicts or coded:
        raise roles.which("outcome", [*dict.fromkeys([*verdicts, *coded, *named]), ""], _WHICH_OUTCOME)


def _names_a_side(roles: Roles, name: str) -> bool:
    """Whether it is a code, or all its values turn up in another column of words, as winners do among the runners."""
    profile = roles.profile
    others = [other for other in roles.free if other != name and profile.is_text(other)][:_MOST_LABELS]
    listed = (np.isin(profile.labels(name), [-1, *profile.labels(other)]).all() for other in others)
    return _is_a_code(roles, name) or any(listed)


def _is_prose_beside_a_code(roles: Roles, name: str, coded: list[str]) -> bool:
    is_prose = roles.profile.is_text(name) and roles.profile.share_distinct(name) > 0.9
    return is_prose and any(other != name and _is_a_code(roles, other) for other in coded)


def _could_be_coded(roles: Roles, name: str) -> bool:
    profile = roles.profile
    two_sided = profile.is_text(name) and 1 < len(profile.distinct(name)) < 4 and profile.share_distinct(name) <= 0.5
    return two_sided or (hints_at("outcome", name) and profile.is_label(name))


def _find_pick(roles: Roles, outcome: str) -> None:
    """The column whose label the probability is for, where the outcome names a label."""
    profile = roles.profile
    if not roles.is_open("side") or roles.one("option"):
        return
    picks = [name for name in roles.free if _holds_choices(roles, name) and _agreement(roles, name, outcome) >= 0.2]
    if not (probability := forecast_columns.likeliest(roles, but=picks)):
        return
    picks = [name for name in picks if not lists_options(roles, name, probability)]
    if not picks:
        return
    picks = [name for name in picks if hints_at("picked", name)] or picks
    question = "Whose chance of matching the outcome is the probability"
    pick = forecast_columns.sharing_a_stem(picks, probability) or roles.the_only("side", picks, question)
    labels, chance = profile.labels(pick), profile.chances(probability)
    likeliest = labels[np.nanargmax(chance)]
    if len(profile.distinct(pick)) == 2 and follows_a_threshold(1.0 * (labels == likeliest), chance):
        roles.left_out[pick] = f"“{probability}” rounded to a class"
        roles.settle(yes=roles.understood.yes or profile.first_value(pick, labels == likeliest))
    elif hints_at("picked", pick) or len(profile.distinct(pick)) > 2:
        roles.assign("side", pick)
    elif not roles.corrections.yes:  # in two words, it may as well be the outcome of something else
        raise roles.which("side", [pick, ""], question)


def _holds_choices(roles: Roles, name: str) -> bool:
    profile = roles.profile
    few = not profile.is_number(name) or hints_at("picked", name) or hints_at("outcome", name) or profile.is_small(name)
    return profile.is_label(name) and few and not (profile.is_date(name) or profile.is_verdict(name))


def _agreement(roles: Roles, first: str, second: str) -> float:
    one, other = roles.profile.labels(first), roles.profile.labels(second)
    both = (one >= 0) & (other >= 0)
    varied = np.unique(one[both]).size > 1 or np.unique(other[both]).size > 1
    return float((one == other)[both].mean()) if varied else 0.0
