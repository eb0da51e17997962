"""The simulated tournament field that is most like a real one."""

import numpy as np

from forecastlab.analysis.contest import Contest, NothingToCompareError, Terms
from forecastlab.codes import sums
from forecastlab.ranking.real_skill import share_of_luck
from forecastlab.table import ForecastTable
from forecastlab.tournament.field import Field


def field_like(table: ForecastTable, *, at: str | None = None) -> Field:
    """A `Field` whose people disagree as much as the table's largest ranked group, and differ as much in real skill.

    An error that everyone shares does not show in their disagreement, and is left out. Errors are in whole points.
    """
    contest = Contest.of(table, Terms(at=at))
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
