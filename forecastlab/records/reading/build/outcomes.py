"""What happened: one outcome for each question, or for each of its options."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Ints, Mask
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import CellError, UnstatedError, named
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.entries import Entries, Lookup
from forecastlab.records.reading.build.option_names import labels_of, options_named, sets_in, teams_of
from forecastlab.records.reading.build.probabilities import MOST_MISSING
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import VOID, Coded, Column, spelled, verdicts
from forecastlab.records.reading.sheets.opening import in_the_outcomes
from forecastlab.records.reading.sheets.sheet import Sheet

_WORDS = {1.0: "yes", 0.0: "no", VOID: "void"}
_MOST_PARTIAL = 0.25
"""With more outcomes than this share between 0 and 1, the column is likely to hold something else."""
_LONGEST_NAME = 40


def read_outcomes(entries: Entries, apart: list[Lookup], probability: Floats) -> Floats:
    """1, 0, `VOID` or NaN for each entry, from the sheet and from the outcomes given apart, which add up."""
    reading, own = entries.reading, _own_outcomes(entries)
    if picks_are_labels(entries) and named(reading, "forecaster", "time"):
        entries.option = entries.sheet[str(reading.side)].identities[entries.position]  # they forecast different things
    outcome = stated = _stated(entries, own, probability) if own else np.full(len(entries), np.nan)
    if reading.outcome_of == "favourite":
        stated = np.where(probability > 0.5, stated, 1 - stated)  # which leaves a void one as it is
    if own and reading.outcome_of == "forecast" and entries.option is None:
        answers = np.select([stated == 1, stated == 0, stated == VOID], [0, 1, 2], 3)
        entries.option = Column.of(["right answer", "wrong answer", "void answer", "unmarked answer"]).labels[answers]
    elif own:
        parts = [entries.question] if entries.option is None else [entries.question, entries.option]
        event = cells.combinations(parts) if parts[1:] else entries.question.codes.astype(np.intp)
        outcome = _one_per_event(entries, event, stated, own)
        if (borrowed := entries.ledger.counted & np.isnan(stated) & ~np.isnan(outcome)).any():
            row = own.row(int(borrowed.argmax()))
            entries.warnings.append(
                f"Rows with no outcome, from row {row}, take it from another row of the same question."
            )
    for source in apart:
        with in_the_outcomes():
            further = _stated(entries, source, probability)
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
    side = entries.lookup("side")
    if not side:
        return False
    is_label = np.isnan(side.column.verdicts) & ~side.column.empty()
    return bool(side.spread(is_label, False)[entries.ledger.counted].any())


def chance_of_yes(entries: Entries, confidence: Floats) -> Floats:
    """From confidence in a side picked as yes or no."""
    if not (side := entries.lookup("side")) or picks_are_labels(entries):
        return confidence
    picked = side.spread(side.column.verdicts, np.nan)
    if (neither := ~np.isin(picked, (0, 1)) & entries.ledger.counted).any():
        entry = int(neither.argmax())
        raise InputError(f"Row {side.row(entry)}: the side must be yes or no; got {quoted(side.text(entry))}.")
    return np.where(picked == 1, confidence, (1 - confidence).round(15))


def _own_outcomes(entries: Entries) -> Lookup | None:
    """A column of outcomes; or an answer row, or a column for each option, laid out as one."""
    reading, sheet = entries.reading, entries.sheet
    if reading.answer_row and reading.layout == "question-columns":
        place = int(np.searchsorted(sheet.rows, reading.answer_row))
        column = Column.of([sheet[name][place] for name in entries.names])
        return Lookup(Sheet({"": column}, np.full(len(column), reading.answer_row)), "", entries.column)
    if names := named(reading, "option_outcomes"):
        if len(names) != len(sets_in(named(reading, "option_columns") or [""])[0]):
            raise InputError(f"There must be a column of outcomes for each option's column; got {len(names)}.")
        stacked = Sheet({"": Column.stacked([sheet[name] for name in names])}, np.tile(sheet.rows, len(names)))
        return Lookup(
            stacked, "", entries.column % len(names) * len(sheet.rows) + np.arange(len(sheet.rows))[entries.position]
        )
    return entries.lookup("outcome")


def _stated(entries: Entries, source: Lookup, probability: Floats) -> Floats:
    """What each counted entry's own cell says, and NaN for the others."""
    codes, values = source.coded
    outcome, counted = Coded(codes, spelled(values)), entries.ledger.counted
    is_open = cells.is_empty(values, entries.reading.missing) | cells.is_among(outcome.values, vocabulary.UNRESOLVED)
    wanted = counted & ~is_open.take(codes) if is_open[:-1].any() or source.sheet is not entries.sheet else counted
    by_label = _by_label(entries, source, outcome, wanted)
    wanted = wanted if by_label is None else wanted & np.isnan(by_label)
    stated = _meanings(entries, source, outcome, wanted, probability).take(codes)
    stated[~wanted] = np.nan
    stated = stated if by_label is None else np.where(np.isnan(by_label), stated, by_label)
    if status := entries.lookup("status"):
        still_open = status.spread(status.column.among(entries.reading.still_open or ()), False)
        is_void = status.spread(status.column.among(vocabulary.VOID), False)
        stated = np.select([is_void & counted, still_open], [VOID, np.nan], stated)
    return stated


def _by_label(entries: Entries, source: Lookup, outcome: Coded, wanted: Mask) -> Floats | None:
    """Where the outcome names the winner: 1 for that option, or for that pick, and 0 for the others."""
    is_verdict, reading = ~np.isnan(verdicts(outcome.values)), entries.reading
    if picks_are_labels(entries) and (side := entries.lookup("side")):
        if is_verdict[outcome.codes][wanted].all() and np.isnan(side.column.verdicts).all():
            return None  # it says whether the pick was right
        void = cells.is_among(outcome.values, set(vocabulary.VOID) - {*vocabulary.DRAW, "50"})[outcome.codes]
        return np.where(wanted & ~void, _is_the_outcome(side.coded, outcome), np.nan)
    if entries.option is None or not source.name:
        return None
    options, question = entries.option, entries.question.codes.astype(np.intp)
    if columns := named(reading, "option_columns"):
        names = sets_in(columns)[0]
        code = np.append(options.categories.get_indexer(pd.Index(Column.of(labels_of(names)).labels)), -1)
        winner = np.where(wanted, code[options_named(outcome.values.tolist(), names)][outcome.codes], -1)
        for place, team in teams_of(names, named(reading, "question")).items():
            is_theirs = _is_the_outcome(Lookup(entries.sheet, team, entries.position).coded, outcome)
            winner = np.where(wanted & is_theirs, code[place], winner)
    else:
        # A question's own options come first, as one may be called None or Pending.
        known = pd.Series(range(len(options.categories)), spelled(pd.Series(options.categories)))
        winner = known[~known.index.duplicated()].reindex(outcome.values, fill_value=-1).to_numpy()[outcome.codes]
        stride = len(options.categories) + 1
        winner = np.where(np.isin(question * stride + winner, question * stride + options.codes), winner, -1)
        # Beside options such as Yes and No, or 0, 1 and 2, a cell may as well say whether its own row happened.
        said = (
            pd.DataFrame({"word": outcome.codes, "option": options.codes})[wanted].groupby(question[wanted]).nunique()
        )
        names_one = said.index[(said["word"] == 1) & (said["option"] > 1)]
        winner = np.where(is_verdict[outcome.codes] & ~np.isin(question, names_one), -1, winner)
    counted = entries.ledger.counted
    winner = np.where(counted & (options.codes >= 0) & (winner >= 0), winner, np.nan)
    winner = _one_per_event(entries, question, winner, source, options.categories)
    return np.where(counted & ~np.isnan(winner), options.codes == winner, np.nan)


def _is_the_outcome(names: Coded, outcome: Coded) -> Mask:
    labels = pd.Index(outcome.values.unique())
    own = labels.get_indexer(pd.Index(spelled(names.values)))[names.codes]
    return own == labels.get_indexer(pd.Index(outcome.values))[outcome.codes]


def _meanings(entries: Entries, source: Lookup, outcome: Coded, wanted: Mask, probability: Floats) -> Floats:
    """What each distinct value means."""
    reading, spelling = entries.reading, outcome.values
    uses = np.bincount(outcome.codes if wanted.all() else outcome.codes[wanted], minlength=len(spelling))
    meaning, number = verdicts(spelling), cells.numbers(spelling)
    decided = (uses > 0) & (meaning != VOID)
    sides = sorted(set(spelling[decided]))
    # Outcomes typed in beside a coded file are in plain words.
    if reading.yes is not None and (source.sheet is entries.sheet or not set(sides) <= {"yes", "no"}):
        yes = spelled(pd.Series([reading.yes], dtype="str"))[0]
        if len(sides) > 1 and yes not in sides:
            raise InputError(f"The value for yes must be one of the outcomes, {all_quoted(sides)}; got {quoted(yes)}.")
        if len(sides) > 2:
            entries.warnings.append(f"These are all read as no: {all_quoted([side for side in sides if side != yes])}.")
        meaning[decided] = spelling[decided] == yes
    is_partial = (uses > 0) & np.isnan(meaning) & (number > 0) & (number < 1)
    if 0 < uses[is_partial].sum() <= _MOST_PARTIAL * uses.sum():
        entries.warnings.append(
            f"Questions settled at a fraction are void: {all_quoted(spelling[is_partial].tolist())}."
        )
        meaning[is_partial] = VOID
    if (unread := np.isnan(meaning) & (uses > 0)).any():
        # 1 and 2 are a code, and so are home, away and void; 0.9 and 0.1 are not, nor are yes and maybe.
        is_code = len(sides) <= 3 and unread[decided].all() and np.isnan(number[decided]).all()
        if entries.option is None and (is_code or (len(sides) <= 2 and (number[decided] % 1 == 0).all())):
            if not sides[1:]:
                question = f"Every outcome is {quoted(sides[0])}, which is taken for no outcome yet. Or set yes to it."
                raise UnstatedError(question, "missing", [(*named(reading, "missing"), *source.coded.values[decided])])
            mean = pd.Series(probability[wanted]).groupby(spelling.to_numpy()[outcome.codes[wanted]]).mean()
            likeliest = mean[sides].sort_values(ascending=False).index
            raise UnstatedError(f"The outcomes are {all_quoted(sides)}. Which means yes?", "yes", likeliest)
        raise _not_an_outcome(entries, source, unread[outcome.codes] & wanted, source.coded.values[unread].tolist())
    if (draws := cells.is_among(spelling, vocabulary.DRAW) & (uses > 0)).any() and entries.option is None:
        if reading.draws is None:
            question = "Some outcomes are draws. Is a draw a no, as for “will they win?”, or does it void the question?"
            raise UnstatedError(question, "draws", ["no", "void"])
        meaning[draws] = 0 if reading.draws == "no" else VOID
    return meaning


def _not_an_outcome(entries: Entries, source: Lookup, wrong: Mask, words: list[str]) -> Exception:
    entry = int(wrong.argmax())
    allowed = "Outcomes are 0 or 1, yes or no, true or false, void, or empty while the question is open."
    if entries.option is not None:
        own = entries.option[entries.question.codes == entries.question.codes[entry]].dropna().unique()
        allowed = f"It must name one of the options, {all_quoted(list(own))}, or be yes or no, void or empty."
    message = f"Row {source.row(entry)}: {quoted(source.text(entry))} is not an outcome. {allowed}"
    if len(words) > MOST_MISSING or 2 * wrong.sum() > entries.ledger.counted.sum():
        how = "side to the column that says whose chance each forecast is"
        how = how if entries.option is None else "question to include the columns that name the teams"
        could_be_name = np.isnan(Column.of(words).numbers).all() and max(map(len, words)) <= _LONGEST_NAME
        return InputError(message + f" If it names a winning team, set {how}." * bool(could_be_name))
    cell = source.sheet.address(source.name, source.row(entry)) if source.sheet is entries.sheet else None
    if np.isin(Column.of(words).numbers, entries.written.numbers).any():
        return CellError(message, cell)  # to call that number missing would drop forecasts too
    missing = (*named(entries.reading, "missing"), *words)
    question = f"{message} Retype it, or leave the questions with {all_quoted(words)} unscored."
    return UnstatedError(question, "missing", [missing], cell)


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
        rows = same[0], same[stated[same] != stated[same[0]]][0]
        first, second = (_WORDS[stated[each]] if names is None else quoted(names[int(stated[each])]) for each in rows)
        raise InputError(
            f"The question {quoted(str(entries.question[rows[0]]))} is {first} in row {source.row(rows[0])} but "
            f"{second} in row {source.row(rows[1])}. A question has one outcome. If these are different questions or "
            "options, name the column that says so; in a quiz, set outcome_of to forecast."
        )
    return outcome
