"""What would rewrite or drop forecasts: totals, a side picked, a count, a status. These are only proposed."""

import numpy as np

from forecastlab.core.wording import listed, quoted
from forecastlab.records.corrections import COLUMN_ROLES, Doubt, is_whole
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.cells import Column
from forecastlab.records.reading.suggest.draft import Draft, Guesses, hinted, proposed
from forecastlab.records.reading.vocabulary import hints_at

_FOOT, _MOST_STATES, _MOST_TRIED = 5, 5, 40
_CALLED_OFF = [word for word in vocabulary.VOID if word.isalpha() and word not in vocabulary.DRAW]


def totals(draft: Draft) -> Guesses:
    """Rows at the foot that open with a word such as Total, and have no outcome. It is asked if one may be a person."""
    sheet, used, found = draft.sheet, set(draft.of(*COLUMN_ROLES)) - set(draft.of("ignore")), {}
    names = [name for name in sheet.names if name in used or not is_whole(draft.reading)]
    names = names[:_MOST_TRIED] + names[_MOST_TRIED:][-_MOST_TRIED:]
    foot = range(max(len(sheet.rows) - _FOOT, 1), len(sheet.rows))
    firsts = [next((name for name in names if sheet[name][place]), names[0]) for place in foot]
    labels = [vocabulary.plain(sheet[name][place]) for place, name in zip(foot, firsts, strict=True)]
    extremes = ("min", "max") if {"min", "max"} <= set(labels) else ()  # either alone is as likely a person
    for place, name, label in zip(foot, firsts, labels, strict=True):
        if label in (*vocabulary.SUMMARY_ROWS, *extremes):
            row, is_name = Column.of([sheet[each][place] for each in names]), draft.is_plain("forecaster", name)
            is_forecast = np.isin(row.verdicts, (0, 1)).any() or (is_name and hints_at("average", label))
            if (row.numbers > 100).any() or not is_forecast:
                found[str(sheet.rows[place])] = is_name
    doubt = f"Row {listed([*found])} looks like a total, and is left out."
    yield proposed("skip_rows", [[*found], ""] if found else [], doubt, unless=not any(found.values()))


def side(draft: Draft) -> Guesses:
    """The probability may be confidence in a pick, rather than the chance of yes."""
    if not draft.of("probability") or draft.of("option"):
        return
    p, chance = draft[draft.of("probability")[0]].chances, quoted(draft.of("probability")[0])
    flags, is_marked = draft.of_kind("yes/no")[:_MOST_TRIED], hinted("was right", draft.of("outcome"))
    is_one_sided = (p < 0.5).mean() <= 0.05
    for name in [*hinted("picked", flags), *flags]:
        against = p[draft[name].outcomes == 0]
        if is_marked and against.size and (against <= 0.5).all() and not is_one_sided:
            yield proposed(
                "side", [""], f"{quoted(is_marked[0])} may say if {quoted(name)} was right, not if it was a yes."
            )
        elif (against > 0.5).any() and (is_one_sided or hints_at("picked", name)) and not is_marked:
            claim = f"{chance} as confidence in the side under {quoted(name)}"
            yield _to_confirm("side", [name], claim, is_likely=is_one_sided and hints_at("picked", name))
    # Where the outcome is a name or a class, the pick is a column that holds the same.
    truths = [(draft, name) for name in draft.of("outcome")]
    truths += [(other, name) for other in draft.others for name in other.of("outcomes_column")]
    winners = [cells.spelled(each.values(name)) for each, name in truths if each[name].is_label]
    names = [name for name in [*draft.free, *draft.of("question")] if winners and draft[name].is_label][:_MOST_TRIED]
    picks = [name for name in names if cells.spelled(draft.values(name)).isin(winners[0]).mean() >= 0.3]
    if picks := [*hinted("picked", picks), *picks]:
        claim = f"{chance} as the chance that {quoted(picks[0])} is the outcome"
        yield _to_confirm("side", picks, claim, is_likely=is_one_sided or draft[picks[0]].distinct > 2)


def count(draft: Draft) -> Guesses:
    """A table of tallies has no titles."""
    if draft.of("probability") and all(draft[name].kind == "number" for name in draft.of("question")):
        for name in hinted("count", [*draft.of_kind("number"), *draft.of("question")]):
            if draft[name].is_whole:
                yield _to_confirm(
                    "count", [name], f"{quoted(name)} as the number of forecasts in a row", is_likely=True
                )


def status(draft: Draft) -> Guesses:
    """Where a column calls a question open or void beside a filled outcome, that outcome may be only a default."""
    names = [name for name in draft.of_kind("yes/no", "text")[:_MOST_TRIED] if draft[name].distinct <= _MOST_STATES]
    for name in names:
        column, y = draft.sheet[name].sample(draft.sample.positions), draft.outcomes
        of_open, of_void = y[column.among(_open_values(column, name))], y[column.among(_CALLED_OFF)]
        if (0 in of_open and 1 not in of_open) or 0 in of_void or 1 in of_void:
            claim = f"questions as open or void where {quoted(name)} says so, whatever their outcome"
            yield _to_confirm("status", [name], claim, is_likely=draft[name].kind == "yes/no" or of_void.size)


def still_open(draft: Draft) -> Guesses:
    for each in (draft, *draft.others):
        for name in each.of("status"):
            column, values = each.sheet[name], each.sheet[name].coded.values[:_MOST_STATES].tolist()
            words = _open_values(column, name)
            doubt = f"Which value of {quoted(name)} marks an open question?"
            is_clear = words or column.among(_CALLED_OFF).any() or not values[1:]
            yield proposed("still_open", [words] if words else [] if is_clear else values[::-1], doubt, unless=is_clear)


def _to_confirm(role: str, names: list[str], claim: str, *, is_likely: object) -> Doubt:
    if is_likely:
        return proposed(role, [*names, ""], f"This takes {claim}.")
    return proposed(role, ["", *names], f"This does not take {claim}, though it could.")


def _open_values(column: Column, heading: str) -> list[str]:
    """Words such as pending; and yes under a heading such as Open, or no under one such as Resolved."""
    flag = vocabulary.YES if hints_at("open", heading) else (*vocabulary.NO, "") * hints_at("settled", heading)
    return column.coded.values[cells.is_among(column.coded.values, (*vocabulary.UNRESOLVED, *flag))].tolist()
