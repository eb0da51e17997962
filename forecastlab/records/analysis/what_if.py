"""The scores had things gone otherwise: what each forecast stood to score under each outcome of its question."""

import numpy as np

from forecastlab.core.checks import Mask
from forecastlab.core.codes import changes, rows_from, sorting_order, whole_runs
from forecastlab.core.options import Options
from forecastlab.core.ranking.scorecard import Scorecard, WhatIf
from forecastlab.records.analysis.scoring import Scored


def what_if(scored: Scored, wanted: Mask | None = None) -> WhatIf:
    """Of the `wanted` updates, which must be all of a person's on an event or none; by default, of all that count."""
    counted, spans, rule = scored.counted, scored.counted.spans, scored.rule
    wanted = np.ones(spans.event.size, bool) if wanted is None else wanted
    outcomes, opens_event, updates = counted.options.ways, changes(spans.event), np.flatnonzero(wanted)
    first_outcome = np.cumsum(outcomes * opens_event) - outcomes
    entry_of, runs_in_entry = np.repeat(scored.entry_of_run, spans.sizes), np.bincount(scored.entry_of_run)
    size, done = (outcomes * wanted)[spans.heads].sum(), 0
    (forecaster, outcome), (score, chance) = (np.empty((2, size), kind) for kind in (np.intp, float))

    # Blocks save memory. Through time a score depends on the others' forecasts, so a block then holds whole events.
    for block in (updates[each] for each in whole_runs(spans.event[updates] if spans.clock else updates)):
        options = Options(counted.options.sizes[block])
        rows = rows_from(counted.updates.row[block], options.sizes)
        possible = options.possible(rule, counted.table.history["probability"].to_numpy()[rows])
        numbers = first_outcome[block[possible.forecast]] + possible.option
        order = sorting_order(numbers)
        update, numbers = block[possible.forecast[order]], numbers[order]
        by_outcome = spans.regrouped(update, numbers - numbers[0])
        entry = entry_of[update[by_outcome.heads]]
        parts, done = slice(done, done + entry.size), done + entry.size
        forecaster[parts], outcome[parts] = scored.forecaster[entry], numbers[by_outcome.heads]
        score[parts] = by_outcome.fair(possible.score[order].clip(*rule.bounds)) / runs_in_entry[entry]
        chance[parts] = by_outcome.plain(possible.chance[order])

    event = np.repeat(np.arange(opens_event.sum()), outcomes[opens_event])
    question = np.cumsum(changes(counted.updates.question[opens_event])) - 1
    return WhatIf(Scorecard(forecaster, outcome, score, len(scored.names), event.size), chance, event, question[event])
