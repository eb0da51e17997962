"""How sure is sure enough: the level of every test, and 95% intervals for a share."""

import numpy as np

from forecastlab.core.checks import Floats

SIGNIFICANCE = 0.05
Z_95 = 1.959963984540054


def wilson_interval(share: Floats, size: Floats, z: float = Z_95) -> tuple[Floats, Floats]:
    """Wilson's (1927), for a share of `size` independent trials. It keeps a width at a share of 0 or 1."""
    pull = z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.minimum(np.maximum(centre - reach, 0), share), np.minimum(np.maximum(centre + reach, share), 1)
