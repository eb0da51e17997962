"""The words for a contest's terms: its rule, its moment, and what a skip counts as."""

from forecastlab.core.scores import NEAR_CERTAIN, RULES
from forecastlab.core.wording import percent, score
from forecastlab.records.analysis.moments import lead_time
from forecastlab.records.table import ForecastTable

SKIPS = {
    "adjust": "The adjustment allows for how hard each person's questions were.",
    "average": "A skipped question counts as the average score on it.",
}
HELD = f"To compare log scores, forecasts are held within {percent(NEAR_CERTAIN)} and {percent(1 - NEAR_CERTAIN, 1)}."


def score_name(rule: str, adjusted: bool = False) -> str:
    """
    >>> score_name("brier"), score_name("log", adjusted=True)
    ('Brier score', 'adjusted log score')
    """
    return f"{'adjusted ' if adjusted else ''}{'Brier' if rule == 'brier' else rule} score"


def scale_of(rule: str, table: ForecastTable | None = None) -> str:
    has_options = table is not None and bool((table.asked["exclusive"] & (table.asked["options"] > 2)).any())
    if has_options:
        worst = "lower is better" if rule == "log" else "1 is the worst possible"
        near = " It counts a near miss as less wrong than a far one." if rule == "ranked" else ""
        return f"A {score_name(rule)} of 0 is perfect, and {worst}.{near}"
    return f"A {score_name(rule)} of 0 is perfect; always saying 50% scores {score(RULES[rule].coin_flip).rstrip('0')}."


def what_counts(table: ForecastTable, at: str | None = None) -> str:
    """Which forecasts are scored. Empty for a record in which nothing changes through time."""
    at = at or table.at
    if at == "average":
        return "Scores are averaged over each question's life: a forecast counts for as long as it stood."
    if at in ("latest", "first"):
        return f"Each person's {at} forecast of a question counts." if table.changes_through_time else ""
    amount, unit = lead_time(at)
    return f"The forecasts that stood {amount:g} {unit}{'' if amount == 1 else 's'} before each question's end count."


def what_is_drawn(table: ForecastTable) -> str:
    """The same for a calibration curve, which needs forecasts that someone really made."""
    moment = what_counts(table)
    if table.at == "average" and table.varies:
        moment = "Forecasts change through time, so each is taken at a moment drawn at random from those it stood for."
    options = "Each option counts as a yes/no forecast, and each question as one observation."
    return " ".join(filter(None, [moment, options if (table.asked["options"] > 2).any() else ""]))
