"""The simulated tournament field that is most like a real one."""

from typing import NamedTuple

import numpy as np

from forecastlab.core.checks import Floats
from forecastlab.core.codes import sums
from forecastlab.core.ranking.luck import skill_spread
from forecastlab.core.tournament.field import TRUE_PROBABILITIES, Field, cut_off
from forecastlab.records.analysis.contest import Contest, NothingToCompareError, Terms
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.skill import luck_in
from forecastlab.records.table import ForecastTable

ERRORS = np.arange(71) / 100
"""The errors tried for a field's most and least accurate contestant."""
MOST_MODELLED = 12
"""So many evenly spaced contestants stand for a larger field."""
MOST_PLAYED = 4


class Likeness(NamedTuple):
    field: Field
    """The one that fits a record best."""
    plausible: list[Field]
    """A few that span the 95% interval of how far its abilities differ, the most alike first. Its ends would not do:
    a wider spread can bunch the best together, and so make them harder to tell apart."""


def field_like(table: TableLike, *, at: str | None = None, seed: int = 0) -> Field:
    """The simulated tournament field that is most like a real one.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.
    seed : int, default 0
        For the draws of `luck_test`; at least 0.

    Returns
    -------
    tournament.Field
        With the `contestants` of the largest ranked group, their median number of `questions`, and `min_error` and
        `max_error` in whole points. The two are equal unless `luck_test` finds real differences.

    Notes
    -----
    Our own method: the errors are spread so that people disagree as much as the real ones do, and differ as much in
    real skill. An error that everyone shares does not show in their disagreement, and is left out.

    Examples
    --------
    >>> import forecastlab as fl
    >>> field = fl.field_like(fl.simulated_record("club"))
    >>> field.contestants, field.min_error, field.max_error
    (8, 0.08, 0.23)
    """
    return likeness(as_table(table), at, seed).field


def likeness(table: ForecastTable, at: str | None, seed: int) -> Likeness:
    contest = Contest.of(table, Terms(at=at))
    if not contest.has_rival.any():
        raise NothingToCompareError("A field needs two ranked forecasters with questions in common.")
    group, is_real = contest.standings.group, luck_in(contest, None, seed).real_differences
    judged = contest.has_rival & (group == group[contest.has_rival].min())
    scores, said = contest.shared()
    crowd = np.bincount(said.column)[said.column]
    apart = (said.p - sums(said.column, said.p)[said.column] / crowd) ** 2 * crowd / np.maximum(crowd - 1, 1)
    apart = sums(said.options.forecast, apart) / np.minimum(said.options.sizes, 2)
    people, questions = int(judged.sum()), int(np.median(scores.answered[judged]))
    errors, variance = _fields_that_disagree(apart[judged[scores.forecaster[said.entry]]].mean(), people)

    spread = skill_spread(scores, judged, is_real=is_real)
    # The last field is the level one. It is chosen only if luck explains the scores.
    best = np.abs(variance[:-1] - spread.skill).argmin() if is_real and variance.size > 1 else -1
    alike, far = np.argmax(variance <= spread.least), max(int(np.argmax(variance < spread.most)) - 1, 0)
    played = [best, *np.linspace(alike, far, MOST_PLAYED).round().astype(int)]
    field, *plausible = (Field(people, questions, *errors[each].tolist()) for each in played)
    return Likeness(field, plausible)


def _fields_that_disagree(disagreement: float, people: int) -> tuple[Floats, Floats]:
    """The least and most error of each field that disagrees so much, from the widest to the level one; and the variance
    of its expected scores. Forecasts are cut off at 0 and 1, which shrinks both."""
    modelled = min(people, MOST_MODELLED)
    places = (np.arange(modelled) + 0.5) / modelled - 0.5 / people
    least, most = np.meshgrid(ERRORS, ERRORS, indexing="ij")
    size = (least[..., None] + np.maximum(most - least, 0)[..., None] * places)[..., None]
    up, down = (cut_off(side * size + 0 * TRUE_PROBABILITIES, TRUE_PROBABILITIES) for side in (1, -1))
    expected, shared = np.mean(up**2 + down**2, axis=-1) / 2, np.mean(up + down, axis=-2) / 2
    misfit = np.abs(expected.mean(axis=-1) - np.mean(shared**2, axis=-1) - disagreement)
    rows = np.arange(misfit.diagonal().argmin() + 1)
    columns = np.maximum(misfit[rows].argmin(axis=1), rows)
    columns[-1] = rows[-1]
    return ERRORS[np.column_stack([rows, columns])], expected[rows, columns].var(axis=-1).round(15)
