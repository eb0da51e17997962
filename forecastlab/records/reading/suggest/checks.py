"""A few checks on the table that a reading gives. They change nothing."""

import pandas as pd

from forecastlab.core.codes import changes
from forecastlab.core.wording import all_quoted, percent, score
from forecastlab.records.corrections import forecast_names
from forecastlab.records.reading.build.timeline import TIME_ROLES
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.suggest.draft import FEWEST_TO_TELL, Draft, hinted
from forecastlab.records.reading.suggest.forecasts import OTHER_NUMBERS, heading_rank
from forecastlab.records.reading.suggest.looks import agreement
from forecastlab.records.table import ForecastTable

_WORST_PLAUSIBLE = 0.36
"""A Brier score. Even pure guesses, spread evenly from 0 to 1, score a third."""
_FEWEST_PERFECT, _ROWS_SCORED, _MOST_AVERAGES, _HALF_A_POINT = 10, 20_000, 3, 0.0051
_FAULTS = ("made after the close", "made after resolution", "options do not sum to 1", "no forecaster", "no question")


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
    faults = {reason: count for reason, count in table.set_aside_counts.items() if reason in _FAULTS}
    if (lost := sum(faults.values())) > len(table.history) / 2:
        said.append(
            f"{percent(lost / (lost + len(table.history)))} of the forecasts are set aside: {', '.join(faults)}."
        )
    is_shared = (changes(table.updates.forecaster) & ~changes(table.updates.question)).any()
    if len(table.history["forecaster"].cat.categories) > 1 and not is_shared:
        said.append("No two forecasters share a question, so they cannot be compared.")
    return said


def unused_columns(draft: Draft) -> list[str]:
    """Warnings of columns that one might expect to count."""
    scale = draft[forecast_names(draft.reading)[0]].scale if draft.free else ""
    alike = [name for name in draft.of_kind("number") if draft[name].scale == scale != ""]
    if draft.of("forecast_columns"):
        alike += [name for name in draft.of_kind("text") if (abs(draft[name].numbers) <= 100).mean() > 0.25]
    alike = [name for name in alike if heading_rank(draft, name) < OTHER_NUMBERS]
    plain = [name for role in (*TIME_ROLES, "option") if not draft.of(role) for name in draft.headed(role)]
    found = {"hold forecasts": alike, "change which forecasts count": [name for name in plain if draft[name].is_label]}
    return [
        f"These columns are not used, but could {what}: {all_quoted(names)}." for what, names in found.items() if names
    ]


def averages(draft: Draft, table: ForecastTable) -> list[str]:
    """The forecasters whose numbers are the others' mean, or their median under a name that says so."""
    history, people, found = table.history, table.history["forecaster"].cat.categories, []
    suspects = people[
        cells.matches(pd.Series(people), "(?i)avg|average|mean|median|crowd|consensus|community|ensemble")
    ]
    names = {*hinted("average", suspects[:100])[:_MOST_AVERAGES], *draft.of("forecast_columns")[-1:]}
    for name in sorted(names) if len(people) > 2 and draft.is_open("benchmark") else ():
        keys, is_own = history.filter(["question", "option"]), (history["forecaster"] == name).to_numpy()
        by_event = history["probability"].set_axis(keys.groupby(list(keys), observed=True, dropna=False).ngroup())
        others = by_event[~is_own & ~history["forecaster"].isin(suspects).to_numpy()].groupby(level=0)
        own, ways = by_event[is_own].groupby(level=0).last(), ["mean", "median"] if name in suspects else ["mean"]
        misses = others.agg([*ways]).sub(own, axis=0).abs().max()
        if own.nunique() >= (2 if name in suspects else 2 * FEWEST_TO_TELL) and (misses < _HALF_A_POINT).any():
            found.append(name)
    return found
