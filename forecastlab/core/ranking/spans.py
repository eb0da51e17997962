"""Forecasts with the stretch of time that each stands for, and the averages over those stretches."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from forecastlab.core.checks import Floats, Ints, Mask
from forecastlab.core.codes import changes, ratio, sorting_order, sums


@dataclass(frozen=True, eq=False)
class Sweep:
    """Each event's life, cut into slices wherever a forecast starts or stops, so the cost follows the updates."""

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


class Clock(NamedTuple):
    """For each forecast, in milliseconds from its question's opening."""

    start: Ints
    stop: Ints
    life: Ints
    scheduled: Ints
    """The life that the question would have had, had it not ended early."""


@dataclass(frozen=True, eq=False)
class Spans:
    """Sorted by event and forecaster. Each method gives a value for each run: one person's forecasts of one event."""

    event: Ints
    forecaster: Ints
    is_peer: Mask
    """False for a benchmark's forecast, which is measured against the others but is no part of them."""
    clock: Clock | None
    """None when one forecast a run counts, all at one instant."""

    def regrouped(self, forecast: Ints, event: Ints) -> Self:
        """The forecasts at these places, each filed under a new event."""
        clock = self.clock and Clock(*(times[forecast] for times in self.clock))
        return replace(
            self, event=event, forecaster=self.forecaster[forecast], is_peer=self.is_peer[forecast], clock=clock
        )

    @cached_property
    def heads(self) -> Ints:
        """The first forecast of each run."""
        return np.flatnonzero(changes(self.event, self.forecaster))

    @cached_property
    def sweep(self) -> Sweep:
        if self.clock is None:
            return Sweep.at_one_instant(self.event)
        scheduled = np.ones(self.event[-1] + 1, np.int64)
        scheduled[self.event[self.heads]] = self.clock.scheduled[self.heads]
        return Sweep.through(self.event, self.clock.start, self.clock.stop, scheduled)

    @cached_property
    def share(self) -> Floats:
        """Each forecast's share of its question's scheduled life."""
        if self.clock is None:
            return np.broadcast_to(1.0, self.event.size)
        return (self.clock.stop - self.clock.start) / self.clock.scheduled

    @cached_property
    def stood(self) -> Floats:
        return self.total(self.share)

    @property
    def sizes(self) -> Ints:
        """How many forecasts each run has."""
        return np.diff(self.heads, append=self.event.size)

    def total(self, values: Floats) -> Floats:
        return values if self.heads.size == values.size else np.add.reduceat(values, self.heads)

    def plain(self, values: Floats) -> Floats:
        """The average over the time that the person had a forecast standing."""
        return values if self.heads.size == values.size else self.total(values * self.share) / self.stood

    def fair(self, scores: Floats) -> Floats:
        """The average over the event's life, where time without a forecast counts as the mean of those standing.

        Differences from that mean shrink with the share of its scheduled life that the event lived. Otherwise it
        would pay to overstate an early yes.
        """
        if self.clock is None:
            return scores
        line, event = self.sweep, self.event[self.heads]
        anyone, mean = self._peers > 0, self._mean_of_peers(scores)
        covered = sums(line.event, line.width * anyone)[event]
        ahead = self.total(scores * self._stood_with_a_peer - line.over_time(mean))
        lived = self.clock.life[self.heads] / self.clock.scheduled[self.heads]
        fair = ratio(sums(line.event, line.width * mean)[event] + ahead * lived, covered)
        return np.where(covered > 0, fair, self.plain(scores))

    def against_the_others(self, values: Floats) -> Floats:
        """The value less the other peers' mean, summed over time as a share of the scheduled life. NaN with none."""
        line, peers, mean = self.sweep, self._peers, self._mean_of_peers(values)
        # Against the others alone, a peer's distance from the mean grows by n / (n − 1).
        stretch = np.where(peers > 1, peers / np.maximum(peers - 1, 1), 0)
        company, theirs = line.over_time(stretch), line.over_time(stretch * mean)
        if not self.is_peer.all():
            company = np.where(self.is_peer, company, self._stood_with_a_peer)
            theirs = np.where(self.is_peer, theirs, line.over_time(mean))
        return np.where(self.total(company) > 0, self.total(values * company - theirs), np.nan)

    def _mean_of_peers(self, values: Floats) -> Floats:
        return self.sweep.standing(values * self.is_peer) / np.maximum(self._peers, 1) * (self._peers > 0)

    @cached_property
    def _peers(self) -> Floats:
        return self.sweep.standing(self.is_peer.astype(float))

    @cached_property
    def _stood_with_a_peer(self) -> Floats:
        return self.share if self.is_peer.all() else self.sweep.over_time((self._peers > 0).astype(float))
