"""How sure is sure enough: the level of every test, and the 95% intervals of a mean and of a share."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from forecastlab.core.checks import Floats

SIGNIFICANCE = 0.05
Z_95 = 1.959963984540054


def t_margin(error: Any, freedom: Any, comparisons: int = 1) -> Any:
    """Half the 95% t interval of an estimate with this standard error, or of an array of them. NaN with no freedom.

    Among several `comparisons` it is widened, so that all of their intervals hold together (Bonferroni).

    >>> round(float(t_margin(1, 9)), 3), round(float(t_margin(1, 9, comparisons=5)), 3)
    (2.262, 3.25)
    """
    return stdtrit(freedom, 1 - SIGNIFICANCE / comparisons / 2) * error


def standard_error(values: Floats) -> float:
    """Of the mean of independent values. NaN with only one."""
    return float(np.sqrt(values.var(ddof=1) / values.size)) if values.size > 1 else np.nan


def wilson_interval(share: Floats, size: Floats, z: float = Z_95) -> tuple[Floats, Floats]:
    """Wilson's (1927), for a share of `size` independent trials. It keeps a width at a share of 0 or 1."""
    pull = z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.minimum(np.maximum(centre - reach, 0), share), np.minimum(np.maximum(centre + reach, share), 1)
