"""A few checks on what a reading gives, and for single cells that look mistyped. They change nothing."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, islice

import numpy as np
import pandas as pd

from forecastlab.core.codes import changes
from forecastlab.core.wording import all_quoted, percent, quoted, score
from forecastlab.records.corrections import Doubt, forecast_names, named, pairs
from forecastlab.records.reading.build.timeline import TIME_ROLES
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.suggest.draft import FEWEST_TO_TELL, Draft, agreement, hinted, proposed
from forecastlab.records.reading.suggest.forecasts import HALF_A_POINT, OTHER_NUMBERS, could_be_forecasts, heading_rank
from forecastlab.records.table import ForecastTable

_WORST_PLAUSIBLE = 0.36
"""A Brier score. Even pure guesses, spread evenly from 0 to 1, score a third."""
_FEWEST_PERFECT, _ROWS_SCORED, _MOST_AVERAGES, _MOST_COMPARED = 10, 20_000, 3, 1000
_FAULTS = ("made after the close", "made after resolution", "options do not sum to 1", "no forecaster", "no question")
_NOBODYS = "(?i)avg|average|mean|median|middle|crowd|consensus|community|ensemble|example|sample"
_MOST_SLIPS, _MOST_TRIED, _ALIKE = 5, 100, 0.75
Slips = Iterator[tuple[str, int, str]]
"""A column, a position in it, and what was probably meant."""


def oddities(table: ForecastTable, *, is_settled: bool) -> list[str]:
    """What suggests a wrong column. Unless the columns are settled, less is enough."""
    sample = table.history.iloc[:: len(table.history) // _ROWS_SCORED + 1].dropna(subset="outcome")
    p, y, said = sample["probability"].to_numpy(), sample["outcome"].to_numpy(), []
    misses, check = (p - y) ** 2, "Check that they are the chance of yes, and that the outcome is the right column."
    if p.size > FEWEST_TO_TELL and misses.mean() - 1.5 * misses.std(ddof=1) / p.size**0.5 > _WORST_PLAUSIBLE:
        said.append(
            f"The forecasts score {score(misses.mean())}, far worse than the 0.25 of always saying 50%. {check}"
        )
    elif p.size >= _FEWEST_PERFECT and not misses.any():
        said.append(f"The forecasts score a perfect 0. {check}")
    elif not is_settled and agreement(p, y) < 0:
        said.append(f"Higher forecasts came true less often than lower ones. {check}")
    who, asked = (table.history[name].cat for name in ("forecaster", "question"))
    if len(who.categories) > 1 and not (changes(who.codes.to_numpy()) & ~changes(asked.codes.to_numpy())).any():
        said.append("No two forecasters share a question, so they cannot be compared.")
    return said


def losses(table: ForecastTable) -> list[str]:
    """A sentence, if over a third of the forecasts are set aside for a fault."""
    faults = {reason: count for reason, count in table.set_aside_counts.items() if reason in _FAULTS}
    share = (lost := sum(faults.values())) / max(lost + len(table.history), 1)
    return [f"{percent(share)} of the forecasts are set aside: {', '.join(faults)}."] * (share > 1 / 3)


def unused_columns(draft: Draft) -> list[str]:
    """Warnings of columns that one might expect to count."""
    scale = draft[forecast_names(draft.reading)[0]].scale if draft.free else ""
    alike = [name for name in draft.of_kind("number") if draft[name].scale == scale and could_be_forecasts(draft, name)]
    if draft.of("forecast_columns"):
        alike += [name for name in draft.of_kind("text") if (abs(draft[name].numbers) <= 100).mean() > 0.25]
    alike = [name for name in alike if heading_rank(draft, name) < OTHER_NUMBERS]
    plain = [name for role in (*TIME_ROLES, "option") if not draft.of(role) for name in draft.headed(role)]
    found = {"hold forecasts": alike, "change which forecasts count": [name for name in plain if draft[name].is_label]}
    return [
        f"These columns are not used, but could {what}: {all_quoted(names)}." for what, names in found.items() if names
    ]


def benchmarks(draft: Draft, table: ForecastTable) -> Doubt | None:
    """Forecasters who are nobody: an example, or the others' mean. Under any other name, a median may be a person."""
    people, question = table.history["forecaster"].cat.categories, table.history["question"].cat.codes
    if len(people) <= 2 or not draft.is_open("benchmark"):
        return None
    suspects = people[cells.matches(pd.Series(people), _NOBODYS)][:100]
    columns, found = draft.of("forecast_columns"), dict.fromkeys(hinted("example", suspects), True)
    for name in people[people.isin([*hinted("average", suspects)[:_MOST_AVERAGES], *columns[:1], *columns[-1:]])]:
        history = table.history[question.isin(question[table.history["forecaster"] == name][:_MOST_COMPARED])]
        keys, is_own = history.filter(["question", "option"]), (history["forecaster"] == name).to_numpy()
        by_event = history["probability"].set_axis(keys.groupby(list(keys), observed=True, dropna=False).ngroup())
        others = by_event[~is_own & ~history["forecaster"].isin(suspects).to_numpy()].groupby(level=0)
        own = by_event[is_own].groupby(level=0).last()
        fits = others.agg(["mean", "median"]).sub(own, axis=0).abs().max() < HALF_A_POINT
        if own.nunique() >= (2 if name in suspects else 2 * FEWEST_TO_TELL) and fits.any():
            found[name] = fits["mean"] or name in suspects
    doubt = (
        f"The numbers of {all_quoted([*found])} look like an example or the others' average, which suits a benchmark."
    )
    return proposed("benchmark", [[name for name in found if found[name]], [*found], ""], doubt) if found else None


def slips(draft: Draft) -> list[Doubt]:
    """Its options are the whole `cell` correction: with the slips retyped, or kept as they are."""
    sheet, question, people = draft.sheet, draft.of("question"), draft.of("forecaster")
    found = [_lone_values(draft, name, question, 2) for name in draft.of("deadline", "resolved") if question]
    found += [_lone_options(draft, name) for name in draft.of("option") if question and not draft.reading.rest_option]
    found += [_lone_values(draft, people[0], [name], 1) for name in people[1:] if "mail" in name.lower()]
    said, meant, kept, words = {*map(str.upper, pairs(draft.reading.cell, "retyped cell")), None}, [], [], []
    for name, place, text in islice(chain(*found), _MOST_TRIED):
        if (cell := sheet.address(name, sheet.rows[place])) not in said:
            meant.append(f"{cell}={text}")
            kept.append(f"{cell}={sheet[name][place]}")
            words.append(f"Cell {cell} says {quoted(sheet[name][place])} where {quoted(text)} seems meant.")
    options = tuple((*named(draft.reading, "cell"), *each) for each in (meant, kept))
    return [Doubt(" ".join(words), "cell", options)] if 0 < len(meant) <= _MOST_SLIPS else []


def _lone_values(draft: Draft, name: str, within: list[str], fewest_others: int) -> Slips:
    """Where all the rows of a group but one agree. Of just two, the earlier is the odd one."""
    column, usable = draft.sheet[name], draft.sample.usable
    if not draft.varies(name, within):
        return
    group, value = draft.groups(within), column.identities.codes[usable]
    rows = pd.DataFrame({"group": group, "value": value, "place": np.flatnonzero(usable)})
    rows = rows[~(column.empty() | draft.sheet[within[0]].among(["", "anonymous"]))[usable]]
    uses = rows.groupby(["group", "value"])["place"].agg(["size", "last"]).sort_values(["group", "size", "last"])
    twos = uses[uses.groupby("group")["size"].transform("size") == 2].to_numpy()
    for (count, place), (others, usual) in zip(twos[::2], twos[1::2], strict=True):
        if count == 1 and others >= fewest_others:
            yield name, place, column[usual]


def _lone_options(draft: Draft, name: str) -> Slips:
    """An option that one row alone has, in a forecast that lacks a commoner one with a name much like it."""
    option, places = draft.sheet[name].identities[draft.sample.usable], np.flatnonzero(draft.sample.usable)
    question, listed = draft.groups(draft.of("question")), draft.groups(draft.of("question", "option"))
    forecast, uses = draft.groups(draft.of("question", "forecaster", "time")), np.bincount(option.codes)
    has_others = np.bincount(question)[question] > np.bincount(forecast)[forecast]
    for row in np.flatnonzero((np.bincount(listed)[listed] == 1) & has_others)[:_MOST_TRIED]:
        lacking = set(option.codes[question == question[row]]) - set(option.codes[forecast == forecast[row]])
        own = option.codes[row]
        commoner = [option.categories[code][:200] for code in lacking if (uses[code], code) > (uses[own], own)]
        for alike in get_close_matches(str(option[row])[:200], commoner, 1, _ALIKE):
            yield name, places[row], alike
