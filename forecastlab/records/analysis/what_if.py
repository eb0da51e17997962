"""The scores had things gone otherwise: what each forecast stood to score under each outcome of its question."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, rows_from, sorting_order, whole_runs
from forecastlab.core.options import Options, variance_between_equals
from forecastlab.core.ranking.scorecard import Scorecard, WhatIf
from forecastlab.records.analysis.scoring import Scored


class Parts(NamedTuple):
    """An entry for each person and possible outcome."""

    forecaster: Ints
    event: Ints
    """Numbered from 0 in each block."""
    option: Ints
    forecast: Ints
    """The first of the updates behind it."""
    score: Floats
    chance: Floats


def what_if(scored: Scored) -> WhatIf:
    spans, outcomes = scored.counted.spans, scored.counted.options.outcomes
    entries, opens_event = outcomes[spans.heads].sum(), changes(spans.event)
    first_outcome = np.cumsum(outcomes * opens_event) - outcomes
    (forecaster, outcome), (score, chance) = (np.empty((2, entries), kind) for kind in (np.intp, float))
    everything, done = np.arange(spans.event.size), 0
    # Through time a score depends on the others' forecasts, so a block must then hold whole events.
    for parts in _blocks(scored, everything, together=spans.event if spans.clock else everything):
        block, done = slice(done, done + parts.score.size), done + parts.score.size
        forecaster[block], outcome[block] = parts.forecaster, first_outcome[parts.forecast] + parts.option
        score[block], chance[block] = parts.score, parts.chance
    event = np.repeat(np.arange(opens_event.sum()), outcomes[opens_event])
    question = np.cumsum(changes(scored.counted.updates.question[opens_event])) - 1
    return WhatIf(Scorecard(forecaster, outcome, score, len(scored.names), event.size), chance, event, question[event])


def variance_between(scored: Scored, first: int, second: int) -> float:
    """What outcomes alone give the gap between two people's totals on the events that both forecast, if equals."""
    spans, author = scored.counted.spans, scored.authors
    wanted = np.isin(spans.event, spans.event[author == first]) & np.isin(spans.event, spans.event[author == second])
    if spans.clock is None:  # through time, a score rests on the others' forecasts too
        wanted &= (author == first) | (author == second)
    return sum(
        _variance(*(Parts(*(each[parts.forecaster == person] for each in parts)) for person in (first, second)))
        for parts in _blocks(scored, np.flatnonzero(wanted), spans.event)
    )


def variance_against(scored: Scored, rival: Scored, person: int) -> float:
    """The same between one person and a `rival`, who said something else each time that they forecast."""
    own, event = np.flatnonzero(scored.authors == person), scored.counted.spans.event
    return sum(map(_variance, _blocks(scored, own, event), _blocks(rival, own, event)))


def _variance(first: Parts, second: Parts) -> float:
    return float(variance_between_equals(first.event, first.chance, second.chance, first.score - second.score).sum())


def _blocks(scored: Scored, forecasts: Ints, together: Ints) -> Iterator[Parts]:
    """The working takes many long arrays, so it goes in blocks. Updates with one number in `together` share one."""
    counted, spans, rule = scored.counted, scored.counted.spans, scored.rule
    probability, entry_of = counted.table.history["probability"].to_numpy(), np.repeat(scored.entry_of_run, spans.sizes)
    runs_in_entry = np.bincount(scored.entry_of_run)
    for block in (forecasts[each] for each in whole_runs(together[forecasts])):
        options, opens_event = Options(counted.options.sizes[block]), changes(spans.event[block])
        possible = options.possible(rule, probability[rows_from(counted.updates.row[block], options.sizes)])
        event, ways = (np.cumsum(opens_event) - 1)[possible.forecast], options.outcomes[opens_event]
        outcome = (np.cumsum(ways) - ways)[event] + possible.option
        order = sorting_order(outcome)
        by_outcome = spans.regrouped(block[possible.forecast[order]], outcome[order])
        heads = order[by_outcome.heads]
        forecast = block[possible.forecast[heads]]
        entry = entry_of[forecast]
        score = by_outcome.fair(possible.score[order].clip(*rule.bounds)) / runs_in_entry[entry]
        chance = by_outcome.plain(possible.chance[order])
        yield Parts(scored.forecaster[entry], event[heads], possible.option[heads], forecast, score, chance)
