"""The table's history, from the rows that count and whatever else the sheet says beside them."""

import numpy as np
import pandas as pd

from forecastlab.records.reading.cells import Labels
from forecastlab.records.reading.entries import Entries
from forecastlab.records.reading.option_sets import Rows
from forecastlab.records.reading.roles import Roles
from forecastlab.records.reading.times import Times
from forecastlab.records.reading.vocabulary import hints_at

MOST_OTHER_COLUMNS = 40
_OWN_NAMES = ("forecaster", "question", "option", "probability", "outcome", "time", "until", "group", "question_text")


def history_of(entries: Entries, rows: Rows, made: Times | None, until: Times | None) -> pd.DataFrame:
    """`made` has a time for each entry, and `until` one for each of the rows."""
    roles, entry = entries.roles, rows.entry
    columns: dict[str, object] = {"forecaster": entries.forecaster[entry], "question": entries.question[entry]}
    if rows.option is not None and entries.option is not None:
        columns["option"] = pd.Categorical.from_codes(rows.option, entries.option.categories, validate=False)
    columns |= {"probability": rows.probability, "outcome": rows.outcome}
    if made is not None:
        columns["time"] = made[entry]
    if until is not None:
        columns["until"] = until
    for name in ("group", "question_text"):
        if source := entries.lookup(name):
            labels = source.column.labels
            codes = source.spread(labels.codes, -1)[entry]
            columns[name] = pd.Categorical.from_codes(codes, dtype=labels.dtype, validate=False)
    position = entry if isinstance(entries.position, slice) else entries.position[entry]
    for name in [*roles.free, *roles.left_out][:MOST_OTHER_COLUMNS]:
        if not roles.profile.is_empty(name):
            columns[f"{name} (file)" if name in _OWN_NAMES else name] = _values(roles, name)[position]
    return pd.DataFrame(columns, index=entry, copy=False)


def _values(roles: Roles, name: str) -> "np.ndarray | Labels":
    column, is_id = roles.sheet[name], roles.profile.is_whole(name) and hints_at("id", name)
    return column.numbers if column.is_numeric or (roles.profile.is_number(name) and not is_id) else column.labels
