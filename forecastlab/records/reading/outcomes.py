"""What happened: one outcome for each question, or for each of its options."""

from dataclasses import replace

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Ints, Mask
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import AmbiguityError, CellError
from forecastlab.records.reading import cells, option_columns, vocabulary
from forecastlab.records.reading.apart import in_the_outcomes
from forecastlab.records.reading.cells import Coded, Column
from forecastlab.records.reading.entries import Entries, Lookup
from forecastlab.records.reading.groupings import label_columns, one_value_each
from forecastlab.records.reading.leftovers import is_unsettled, names_a_status
from forecastlab.records.reading.option_names import labels_of, options_named
from forecastlab.records.reading.verdicts import VOID, spelled, verdicts, verdicts_of

_WORDS = {1.0: "yes", 0.0: "no", VOID: "void"}
_RARE_DRAWS = 0.02
"""With fewer draws than this share, voiding them or not makes little difference."""
_MOST_PARTIAL = 0.25
"""With more outcomes than this share between 0 and 1, the column is likely to hold something else."""


def read_outcomes(entries: Entries, apart: list[Lookup]) -> Floats:
    """1, 0, `VOID` or NaN for each entry, from the sheet and from the outcomes given apart, which add up."""
    roles, live = entries.roles, entries.ledger.counted
    event = _events(entries)
    outcome, own = np.full(len(entries), np.nan), _own_outcomes(entries)
    if own:
        stated = _with_status(entries, _stated(entries, own, live))
        outcome = _one_per_event(entries, event, stated, own)
        if (borrowed := live & np.isnan(stated) & ~np.isnan(outcome)).any():
            roles.warnings.append(
                f"Rows with no outcome, from row {own.row(int(borrowed.argmax()))}, take it from another row of the "
                "same question."
            )
    for source in apart:
        with in_the_outcomes():
            further = _stated(entries, source, live)
        further = _with_status(entries, further) if "status" in entries.apart or not own else further
        if (clash := np.abs(further - outcome) > 0).any():
            entry = int(clash.argmax())
            where = f"in row {own.row(entry)}" if own and not np.isnan(stated[entry]) else "in the file of outcomes"
            raise InputError(
                f"The question {quoted(str(entries.question[entry]))} has one outcome {where} and another among the "
                "outcomes given apart."
            )
        outcome = np.where(np.isnan(further), outcome, further)
    return outcome


def picks_are_labels(entries: Entries) -> bool:
    """Whether the side picked is a name or a class, which the outcome then matches or does not."""
    side = entries.roles.one("side")
    return bool(side) and not entries.roles.profile.is_verdict(str(side))


def chance_of_yes(entries: Entries, confidence: Floats) -> Floats:
    """From confidence in a side picked as yes or no."""
    if not (side := entries.lookup("side")) or picks_are_labels(entries):
        return confidence
    codes, values = side.coded
    picked = verdicts(spelled(values))[codes]
    if (neither := ~(np.isin(picked, (0, 1)) | np.isnan(confidence))).any():
        entry = int(neither.argmax())
        raise InputError(f"Row {side.row(entry)}: the side must be yes or no; got {quoted(side.coded.at(entry))}.")
    return np.where(picked == 1, confidence, (1 - confidence).round(15))


def _events(entries: Entries) -> Ints:
    question = entries.question.codes.astype(np.intp)
    if entries.option is None:
        return question
    return pd.factorize(question * (len(entries.option.categories) + 1) + entries.option.codes)[0]


def _own_outcomes(entries: Entries) -> Lookup | None:
    """A column of outcomes; or an answer row, or a column for each option, laid out as one."""
    roles, sheet = entries.roles, entries.roles.sheet
    if roles.one("outcome"):
        return entries.lookup("outcome")
    if row := roles.understood.answer_row:
        said = sheet.row(int(np.searchsorted(sheet.rows, row)))
        column = Column.of([said[name] for name in entries.names])
        rows, places = np.full(len(column), row), entries.column
    elif names := roles.option_outcomes:
        column, rows = Column.stacked([sheet[name] for name in names]), np.tile(sheet.rows, len(names))
        places = entries.column % len(names) * len(sheet.rows) + np.arange(len(sheet.rows))[entries.position]
    else:
        return None
    return Lookup(replace(sheet, columns={"": column}, rows=rows, letters={}), "", places)


def _stated(entries: Entries, source: Lookup, wanted: Mask) -> Floats:
    """What each wanted entry's own cell says, and NaN for the others."""
    understood, (codes, values) = entries.roles.understood, source.coded
    spelling = spelled(values)
    is_open = cells.is_empty(values, understood.missing) | cells.is_among(spelling, vocabulary.UNRESOLVED)
    wanted = wanted & ~is_open.take(codes) if is_open.any() else wanted
    by_label = _by_label(entries, source, Coded(codes, spelling), wanted)
    if by_label is not None:
        wanted = wanted & np.isnan(by_label)
    present = np.zeros(len(values), bool)
    present[codes if wanted.all() else codes[wanted]] = True
    meaning = _meanings(entries, source, Coded(codes, spelling), present, wanted)
    stated = meaning.take(codes)
    stated[~wanted] = np.nan
    return stated if by_label is None else np.where(np.isnan(by_label), stated, by_label)


def _by_label(entries: Entries, source: Lookup, outcome: Coded, wanted: Mask) -> Floats | None:
    """Where the outcome names the winner: 1 for that option, or for that pick, and 0 for the others."""
    roles, is_verdict = entries.roles, ~np.isnan(verdicts(outcome.values))
    if picks_are_labels(entries) and (side := entries.lookup("side")):
        void = cells.is_among(outcome.values, set(vocabulary.VOID) - {*vocabulary.DRAW, "50"})[outcome.codes]
        return np.where(wanted & ~void, _is_the_outcome(side.coded, outcome), np.nan)
    if entries.option is None or (roles.option_outcomes and not source.name):
        return None

    options, question = entries.option, entries.question.codes.astype(np.intp)
    if roles.of("option_columns"):
        named = _column_named(entries, outcome)
    else:
        known = pd.Series(range(len(options.categories)), spelled(pd.Series(options.categories)))
        named = known[~known.index.duplicated()].reindex(outcome.values, fill_value=-1).to_numpy()[outcome.codes]
        stride = len(options.categories) + 1
        named = np.where(np.isin(question * stride + named, question * stride + options.codes), named, -1)
        # Beside options such as Yes and No, or 0, 1 and 2, a cell may as well say whether its own row happened.
        said = pd.DataFrame({"word": outcome.codes, "option": options.codes})[wanted]
        said = said.groupby(question[wanted]).nunique()
        names_one = said.index[(said["word"] == 1) & (said["option"] > 1)]
        named = np.where(is_verdict[outcome.codes] & ~np.isin(question, names_one), -1, named)
    named = np.where(wanted & (options.codes >= 0), named, -1)
    winner = _one_per_event(entries, question, np.where(named >= 0, named, np.nan), source, options.categories)
    return np.where(entries.ledger.counted & ~np.isnan(winner), options.codes == winner, np.nan)


def _column_named(entries: Entries, outcome: Coded) -> Ints:
    """For each entry, the code of the option that the outcome names: by its column's name, or by a team's."""
    roles, names = entries.roles, option_columns.sets_in(entries.roles, entries.names)[0]
    assert entries.option is not None
    code = np.append(entries.option.categories.get_indexer(pd.Index(Column.of(labels_of(names)).labels)), -1)
    place = options_named(outcome.values.tolist(), names)
    named = code[place][outcome.codes]
    for index, team in option_columns.teams_of(roles, names).items():
        named = np.where(_is_the_outcome(roles.sheet[team].coded.take(entries.position), outcome), code[index], named)
    return named


def _is_the_outcome(names: Coded, outcome: Coded) -> Mask:
    labels = pd.Index(outcome.values.unique())
    own = labels.get_indexer(pd.Index(spelled(names.values)))[names.codes]
    return own == labels.get_indexer(pd.Index(outcome.values))[outcome.codes]


def _meanings(entries: Entries, source: Lookup, outcome: Coded, present: Mask, wanted: Mask) -> Floats:
    """What each distinct value means, of those that are `present`."""
    roles, spelling = entries.roles, outcome.values
    understood, meaning = roles.understood, verdicts(spelling)
    decided = present & (meaning != VOID)
    sides = sorted(set(spelling[decided]))
    # Outcomes typed in beside a coded file are in plain words.
    is_coded = source.sheet is roles.sheet or not set(sides) <= {"yes", "no"}
    if understood.yes is not None and len(sides) <= 2 and is_coded:
        yes = spelled(pd.Series([understood.yes], dtype="str"))[0]
        if len(sides) == 2 and yes not in sides:
            raise InputError(
                f"The value for yes must be one of the outcomes, {all_quoted(sides)}; got {quoted(understood.yes)}."
            )
        meaning[decided] = spelling[decided] == yes
    number = cells.numbers(spelling)
    is_partial = present & np.isnan(meaning) & (number > 0) & (number < 1)
    if is_partial.any() and is_partial[outcome.codes][wanted].mean() <= _MOST_PARTIAL:
        roles.warnings.append(f"Questions settled at a fraction are void: {all_quoted(spelling[is_partial].tolist())}.")
        meaning[is_partial] = VOID
    if (unread := np.isnan(meaning) & present).any():
        raise _unread(entries, source, outcome, unread, sides, wanted)
    if (draws := cells.is_among(spelling, vocabulary.DRAW) & present).any() and entries.option is None:
        share = draws[outcome.codes][wanted].mean()
        if understood.draws is None and share >= _RARE_DRAWS:
            question = (
                f"{share:.0%} of the outcomes say {quoted(spelling[draws].iloc[0])}. Is a draw a no, as it is for "
                "“will they win?”, or does it void the question?"
            )
            raise AmbiguityError(question, "draws", ["no", "void"])
        meaning[draws] = 0 if understood.draws == "no" else VOID
    return meaning


def _unread(
    entries: Entries, source: Lookup, outcome: Coded, unread: Mask, sides: list[str], wanted: Mask
) -> InputError:
    number = cells.numbers(pd.Series(sides, dtype="str"))
    known = ~np.isnan(verdicts_of(sides))
    # 1 and 2 are a code, and so are home and away; 0.9 and 0.1 are not, nor are yes and maybe.
    are_words = np.isnan(number).all() and not known.any()
    if entries.option is None and len(sides) <= 2 and (are_words or (number == number.round()).all()):
        return AmbiguityError(f"The outcomes are {all_quoted(sides)}. Which means yes?", "yes", sides)
    if entries.option is None and len(sides) == 3 and are_words and not entries.roles.understood.missing:
        question = f"The outcomes are {all_quoted(sides)}. Two can be yes and no. Which leaves a question unscored?"
        return AmbiguityError(question, "missing", sides)
    wrong = unread[outcome.codes] & wanted
    entry, row = int(wrong.argmax()), source.row(int(wrong.argmax()))
    allowed = "Outcomes are 0 or 1, yes or no, true or false, void, or empty while the question is open."
    if entries.option is not None:
        own = entries.option[entries.question.codes == entries.question.codes[entry]].dropna().unique()
        allowed = f"It must name one of the options, {all_quoted(list(own))}, or be yes or no, void or empty."
    message = f"Row {row}: {quoted(source.coded.at(entry))} is not an outcome. {allowed}"
    words = source.coded.values[unread].tolist()
    if source.sheet is not entries.roles.sheet or wrong.sum() > wanted.sum() / 2 or len(words) > 20:
        return InputError(message)
    missing = (*(entries.roles.understood.missing or ()), *words)
    cell = (letters := source.sheet.letters.get(source.name)) and f"{letters}{row}"
    if np.isin(cells.numbers(source.coded.values[unread]), entries.written.numbers).any():
        return CellError(message, cell)  # to call that number missing would drop forecasts too
    question = f"{message} Should the questions with {all_quoted(words)} be left unscored?"
    return AmbiguityError(question, "missing", [missing if len(missing) > 1 else missing[0]], cell)


def _with_status(entries: Entries, stated: Floats) -> Floats:
    if not (status := entries.lookup("status")):
        return stated
    codes, values = status.coded
    is_void = cells.is_among(values, vocabulary.VOID)
    is_open = np.array([is_unsettled(status.name, word) for word in values])
    in_words = is_void.any() or cells.is_among(values, vocabulary.UNRESOLVED).any()
    by_name = names_a_status(status.name) and is_open[codes].any()
    if not (in_words or by_name) and np.unique(codes).size > 1:
        # Nothing says which value is which, but an open question has never happened.
        is_open = np.bincount(codes, stated == 1, len(values)) == 0
    return np.where(is_void[codes], VOID, np.where(is_open[codes], np.nan, stated))


def _one_per_event(
    entries: Entries, event: Ints, stated: Floats, source: Lookup, names: pd.Index | None = None
) -> Floats:
    """For each entry, the outcome of its event, from whichever entries state one. They must agree."""
    known = ~np.isnan(stated)
    of_event = np.full(event.max(initial=0) + 2, np.nan)
    of_event[event if known.all() else np.where(known, event, -1)] = stated
    of_event[-1] = np.nan
    outcome = of_event.take(event)
    if (clashes := known & (stated != outcome) & (event >= 0)).any():
        same = np.flatnonzero(known & (event == event[clashes.argmax()]))
        earlier, later = same[0], same[stated[same] != stated[same[0]]][0]
        first, second = (
            _WORDS[stated[each]] if names is None else quoted(names[int(stated[each])]) for each in (earlier, later)
        )
        clash = (
            f"The question {quoted(str(entries.question[later]))} is {first} in row {source.row(earlier)} but "
            f"{second} in row {source.row(later)}. A question has one outcome"
        )
        if further := _telling_apart(entries, event, stated):
            doubt = f"{clash}. Which column tells such questions apart: {entries.roles.profile.all_shown(further)}?"
            raise AmbiguityError(doubt, "question", [(*entries.roles.of("question"), name) for name in further])
        raise InputError(f"{clash}; if these rows are different questions or options, name the column that says so.")
    return outcome


def _telling_apart(entries: Entries, event: Ints, stated: Floats) -> list[str]:
    """The columns that would give each event one outcome, and not merely by differing in every row."""
    roles, known = entries.roles, ~np.isnan(stated) & (event >= 0)

    def settles(name: str) -> bool:
        codes, values = roles.sheet[name].coded
        finer = pd.factorize(event * len(values) + codes[entries.position])[0]
        return roles.profile.share_distinct(name) <= 0.5 and one_value_each(finer[known], stated[known])

    return [name for name in label_columns(roles) if roles.of("question") and settles(name)]
