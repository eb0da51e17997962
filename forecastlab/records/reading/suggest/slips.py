"""Single cells that look mistyped. Each is proposed for retyping."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, islice

import numpy as np
import pandas as pd

from forecastlab.core.wording import quoted
from forecastlab.records.corrections import Doubt, named, pairs
from forecastlab.records.reading.suggest.draft import Draft

_MOST_SLIPS, _MOST_TRIED, _ALIKE = 5, 100, 0.75
Slips = Iterator[tuple[str, int, str]]
"""A column, a position in it, and what was probably meant."""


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
