"""Sentences that tell the user how their file was read."""

from forecastlab.core.wording import all_quoted, counted, quoted
from forecastlab.records.corrections import ABOUT, COLUMN_ROLES, LAYOUTS, SCALES
from forecastlab.records.reading.roles import Roles
from forecastlab.records.table import ForecastTable


def how_it_was_read(roles: Roles, table: ForecastTable) -> list[str]:
    understood = table.understood
    layout = "a column per option" if roles.of("option_columns") else LAYOUTS[understood.layout or "long"]
    notes = [f"Read as {layout}, with the forecasts as {SCALES[understood.scale or 'fraction']}."]
    taken = [
        f"{ABOUT[role]['label'].lower()} from {all_quoted(roles.of(role))}"
        for role in COLUMN_ROLES
        if role not in ("ignore", "forecast_columns") and roles.of(role)
    ]
    taken += [f"outcomes from row {understood.answer_row}"] if understood.answer_row else []
    taken += [f"outcomes from {all_quoted(roles.option_outcomes)}"] if roles.option_outcomes else []
    notes += [f"Took {'; '.join(taken)}."] if taken else []
    if understood.layout != "long":
        kind = "forecasters" if understood.layout == "forecaster-columns" else "questions"
        notes.append(
            f"Columns read as {kind}, where an empty cell is a skip: {all_quoted(roles.of('forecast_columns'), 12)}."
        )
    if roles.left_out:
        reasons = [f"{quoted(name)} is {why}" for name, why in roles.left_out.items()]
        notes.append(f"Not scored: {'; '.join(reasons[:6])}{'; and more' if reasons[6:] else ''}.")
    if unused := [*roles.free, *roles.of("ignore")]:
        notes.append(f"Columns not used: {all_quoted(unused)}.")
    if loose := int((~table.asked["exclusive"]).sum()):
        notes.append(
            f"The options of {counted(loose, 'question')} do not exclude each other. They are scored as yes/no "
            "forecasts, and each question counts once."
        )
    if table.benchmarks:
        notes.append(f"Scored as benchmarks, and kept out of any crowd: {all_quoted(sorted(table.benchmarks))}.")
    return notes
