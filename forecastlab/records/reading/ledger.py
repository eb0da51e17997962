"""The reason why each row, or each forecast, is set aside."""

import numpy as np
import pandas as pd

from forecastlab.core.checks import Ints, Mask


class Ledger:
    def __init__(self, size: int) -> None:
        self._reasons: list[str] = []
        self._codes = np.full(size, -1, np.int8)

    @property
    def counted(self) -> Mask:
        return self._codes < 0

    def set_aside(self, which: Mask | Ints, reason: str) -> bool:
        """Each keeps the first reason that it is given. True if any got this one."""
        places = np.flatnonzero(which) if which.dtype == bool else which
        places = places[self._codes[places] < 0]
        if places.size:
            self._reasons += [] if reason in self._reasons else [reason]
            self._codes[places] = self._reasons.index(reason)
        return bool(places.size)

    def take(self, places: Ints | slice) -> "Ledger":
        taken = Ledger(0)
        taken._reasons, taken._codes = list(self._reasons), self._codes[places].copy()
        return taken

    def reasons(self, places: Ints) -> pd.Categorical:
        return pd.Categorical.from_codes(self._codes[places], pd.Index(self._reasons, dtype="str"))
