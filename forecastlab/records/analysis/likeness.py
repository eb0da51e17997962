"""The simulated tournament field that is most like a real one."""

import numpy as np

from forecastlab.core.codes import sums
from forecastlab.core.ranking.real_skill import share_of_luck
from forecastlab.core.tournament.field import Field
from forecastlab.records.analysis.contest import Contest, NothingToCompareError, Terms
from forecastlab.records.analysis.intake import TableLike, as_table


def field_like(table: TableLike, *, at: str | None = None) -> Field:
    """The simulated tournament field that is most like a real one.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    tournament.Field
        With the `contestants` of the largest ranked group, their median number of `questions`, and `min_error` and
        `max_error` in whole points.

    Notes
    -----
    Our own method: the errors are spread so that people disagree as much as the real ones do, and differ as much in
    real skill. An error that everyone shares does not show in their disagreement, and is left out.

    Examples
    --------
    >>> import forecastlab as fl
    >>> field = fl.field_like(fl.simulated_record("club"))
    >>> field.contestants, field.min_error, field.max_error
    (8, 0.06, 0.21)
    """
    contest = Contest.of(as_table(table), Terms(at=at))
    group = contest.standings.group
    if not contest.has_rival.any():
        raise NothingToCompareError("A field needs two ranked forecasters with questions in common.")
    judged = contest.has_rival & (group == group[contest.has_rival].min())
    scores, said = contest.shared()
    crowd = np.bincount(said.column)[said.column]
    apart = (said.p - sums(said.column, said.p)[said.column] / crowd) ** 2 * crowd / np.maximum(crowd - 1, 1)
    apart = sums(said.options.forecast, apart) / np.minimum(said.options.sizes, 2)
    disagreement = apart[judged[scores.forecaster[said.entry]]].mean()
    observed = scores.forecaster_means(scores.centred(scores.score))[judged].var(ddof=1)

    # Errors spread evenly over middle ± half have these moments of their squares, which are the expected scores.
    half = np.linspace(0, np.sqrt(3 * disagreement) / 2, 200)
    middle = np.sqrt(disagreement - half**2 / 3)
    variance = 4 * middle**2 * half**2 / 3 + 4 * half**4 / 45
    best = np.abs(variance - observed * (1 - share_of_luck(scores, judged))).argmin()
    least, most = np.clip([middle[best] - half[best], middle[best] + half[best]], 0, 1).round(2).tolist()
    return Field(int(judged.sum()), int(np.median(scores.answered[judged])), least, most)
