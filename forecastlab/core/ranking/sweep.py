"""Sums over the forecasts that stand at each moment, in one sweep. The cost follows the updates, not the days."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, sorting_order, sums


@dataclass(frozen=True, eq=False)
class Sweep:
    """Each event's life, cut into slices wherever a forecast starts or stops."""

    first: Ints
    """The slice in which each forecast starts to stand."""
    after: Ints
    """The first in which it no longer does."""
    event: Ints
    """The event of each slice."""
    width: Floats
    """Each slice's share of its event's scheduled life."""

    @classmethod
    def at_one_instant(cls, event: Ints) -> Self:
        """One slice for each event, through which all its forecasts stand."""
        slices = event.max(initial=-1) + 2
        return cls(event, event + 1, np.arange(slices), np.ones(slices))

    @classmethod
    def through(cls, event: Ints, start: Ints, stop: Ints, scheduled: Ints) -> Self:
        """Each forecast stops after it starts. `scheduled` is the length of each event's scheduled life."""
        # Most forecasts stop as the next one starts, so one cut serves both.
        loose = np.flatnonzero(np.append((event[1:] != event[:-1]) | (start[1:] != stop[:-1]), True))
        events, times = np.concatenate([event, event[loose]]), np.concatenate([start, stop[loose]])
        order = sorting_order(events, times)
        events, times = events[order], times[order]
        is_new, place = changes(events, times), np.empty_like(order)
        place[order] = np.cumsum(is_new) - 1
        first = place[: event.size]
        after = np.roll(first, -1)
        after[loose] = place[event.size :]
        events, times = events[is_new], times[is_new]
        lengths = np.append(np.diff(times) * (events[1:] == events[:-1]), 0)
        return cls(first, after, events, lengths / scheduled[events])

    def standing(self, values: Floats) -> Floats:
        """For each slice, the sum over the forecasts that stand in it."""
        steps = sums(self.first, values, self.width.size) - sums(self.after, values, self.width.size)
        return np.cumsum(steps, out=steps)

    def over_time(self, rate: Floats) -> Floats:
        """For each forecast, the integral of a value of each slice over the time that it stands."""
        so_far = np.zeros(rate.size + 1)
        np.cumsum(rate * self.width, out=so_far[1:])
        return so_far[self.after] - so_far[self.first]
