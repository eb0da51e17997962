"""The seeded study of every verdict and range that the product states. A module a subject yields its `rows()`."""

from collections.abc import Mapping
from typing import NamedTuple

MOST_FALSE_ALARMS = 0.05
LEAST_COVERAGE = 0.85


class Row(NamedTuple):
    """Each measure maps a kind of record to a share of the trials. The table shows the span of those shares."""

    statement: str
    records: str
    """In a few words, the records on which false alarms or coverage were measured."""
    trials: int
    """For each kind of record."""
    false_alarms: Mapping[str, float] = {}
    coverage: Mapping[str, float] = {}
    power: Mapping[str, float] = {}
    """From each real effect, in words that the table prints, to how often it was found."""

    @property
    def misses(self):
        alarms = [kind for kind, share in self.false_alarms.items() if share > MOST_FALSE_ALARMS]
        return alarms + [kind for kind, share in self.coverage.items() if share < LEAST_COVERAGE]
