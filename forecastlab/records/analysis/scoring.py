"""The one scoring step: a table, a rule and a moment in; a score for each person and question out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Ints, Mask
from forecastlab.core.codes import changes, compact, picked, ratio, rows_from, sorting_order, sums, whole_runs
from forecastlab.core.options import Options
from forecastlab.core.ranking.real_skill import Said
from forecastlab.core.ranking.scorecard import Scorecard, WhatIf
from forecastlab.core.scores import RULES, Rule, scoring_rule
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.moments import Counted, checked_moment, counted_at
from forecastlab.records.table import OFFERED, ForecastTable, place_among


@dataclass(frozen=True, eq=False)
class Scored:
    """Each array of floats has an entry for each person and question, in the order of `card`."""

    rule: Rule
    at: str
    counted: Counted
    names: pd.Index
    questions: pd.Index
    benchmark: Mask
    """For each of the names."""
    forecaster: Ints
    question: Ints
    entry: Ints | None
    """The entry of each run of forecasts, where several make one: options that do not exclude each other."""

    @classmethod
    def of(cls, table: ForecastTable, rule: str = "brier", at: str | None = None) -> Self:
        at = checked_moment(table, at)
        counted = counted_at(table, at, table.updates.resolved)
        if not counted.spans.is_peer.any():
            raise InputError(_why_nothing_counts(table, at))
        heads, names = counted.spans.heads, table.history["forecaster"].cat.categories
        forecaster, question = (picked(each, heads) for each in (counted.updates.forecaster, counted.updates.question))
        entry = None
        if not table.asked["exclusive"].all():
            pairs, entry = np.unique(question * len(names) + forecaster, return_inverse=True)
            question, forecaster = np.divmod(pairs, len(names))
        (forecaster, who), (question, which) = compact(forecaster, len(names)), compact(question, len(table.asked))
        scoring, benchmark = checked_rule(table, rule, which), ~table.in_crowd[who]
        return cls(scoring, at, counted, names[who], table.asked.index[which], benchmark, forecaster, question, entry)

    @cached_property
    def card(self) -> Scorecard:
        """The scores for ranking: held within the rule's bounds, and fair about time without a forecast."""
        fair = self.by_entry(self.counted.spans.fair(self._held(self.rule))).clip(*self.rule.bounds)
        return Scorecard(self.forecaster, self.question, fair, len(self.names), len(self.questions))

    @property
    def entry_of_run(self) -> Ints:
        return np.arange(self.forecaster.size) if self.entry is None else self.entry

    @property
    def authors(self) -> Ints:
        """For each update that counts, its author's place among the names."""
        return np.repeat(self.forecaster[self.entry_of_run], self.counted.spans.sizes)

    def place_of(self, name: str) -> int:
        return place_among(self.names, name)

    def plain(self, rule: Rule) -> Floats:
        """The score of the person's own forecasts, over the time that they stood."""
        return self._averaged(self._actual(rule))

    def plain_held(self) -> Floats:
        """The same by this rule, held within its bounds."""
        return self._averaged(self._held(self.rule))

    def subjective(self, rule: Rule) -> Floats:
        return self._averaged(self.counted.options.subjective(rule, self.counted.p))

    def given(self) -> Floats:
        """The probability given to what happened."""
        return self._averaged(np.exp(-self._actual(RULES["log"])))

    def metaculus(self) -> tuple[Floats, Floats]:
        """The baseline and the peer score. With no other person on the question, the peer score is NaN."""
        spans, log = self.counted.spans, self._held(RULES["log"])
        offered = self.counted.options.ways
        if OFFERED in (history := self.counted.table.history):  # options were added as time went on
            offered = np.fmin(history[OFFERED].to_numpy()[self.counted.updates.row], offered)
        baseline = spans.total(100 * (1 - log / np.log(offered)) * spans.share)
        return self.by_entry(baseline), self.by_entry(-100 * spans.against_the_others(log))

    def said(self, entries: Mask) -> Said:
        """The forecasts behind these entries of the card, numbered as they are once the others are taken out."""
        counted, spans, heads = self.counted, self.counted.spans, self.counted.spans.heads
        sizes, p, y = picked(counted.options.sizes, heads), counted.p, counted.y
        if heads.size < spans.event.size:
            row = Options(sizes).entries_of(np.repeat(np.arange(heads.size), spans.sizes))
            share = np.repeat(spans.share, counted.options.sizes)
            p, y = sums(row, p * share) / sums(row, share), sums(row, y).clip(max=1)
        entry = self.entry_of_run
        kept = entries[entry]
        event, rows = np.cumsum(changes(picked(spans.event[heads], kept))) - 1, np.repeat(kept, sizes)
        entry, stood, sizes = (picked(each, kept) for each in (entry, spans.stood, sizes))
        return Said((np.cumsum(entries) - 1)[entry], event, stood, Options(sizes), picked(p, rows), picked(y, rows))

    def outcomes_shown(self) -> Floats:
        """For each question: 0 for a plain no, and otherwise 1."""
        updates, outcome = self.counted.updates, self.counted.table.history["outcome"].to_numpy()
        first = changes(updates.question)
        return np.where(updates.options[first] == 1, outcome[updates.row[first]], 1)

    def wordings(self) -> "pd.Categorical[Any]":
        """For each question, its own words where the record has them, and otherwise its name."""
        if "question_text" not in self.counted.table.history:
            return pd.Categorical.from_codes(np.arange(len(self.questions)), self.questions)
        rows = self.counted.updates.row[changes(self.counted.updates.question)]
        words = self.counted.table.history["question_text"].take(rows).astype("str").fillna("")
        return pd.Categorical(words.where(words != "", pd.Series(self.questions, words.index)))

    def _actual(self, rule: Rule) -> Floats:
        return self.counted.options.actual(rule, self.counted.p, self.counted.y)

    def _held(self, rule: Rule) -> Floats:
        return self._actual(rule).clip(*rule.bounds)

    def _averaged(self, of_forecast: Floats) -> Floats:
        return self.by_entry(self.counted.spans.plain(of_forecast))

    def by_entry(self, of_run: Floats) -> Floats:
        if self.entry is None:
            return of_run
        known = ~np.isnan(of_run)
        return ratio(sums(self.entry, np.where(known, of_run, 0)), np.bincount(self.entry, known))


def question_scores(table: TableLike, *, rule: str = "brier", at: str | None = None) -> pd.DataFrame:
    """Score each person on each resolved question.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    DataFrame
        A row for each `forecaster` and `question`: the plain `score`, and the `ranking_score` that ranks rest on.

    Notes
    -----
    At "average", score = Σ(score of a forecast × the time that it stood) / Σ(time). The ranking score counts time
    without a forecast as the mean of those standing, and holds a log score's forecast within 0.001–0.999.

    Examples
    --------
    >>> import forecastlab as fl
    >>> record = b'''name,question,p,outcome,time,closes
    ... A,Rain?,0.6,yes,2024-03-01,2024-03-10
    ... A,Rain?,0.9,yes,2024-03-06,2024-03-10
    ... B,Rain?,0.99,yes,2024-03-10,2024-03-10'''
    >>> fl.question_scores(record).round(3)  # B's last-day forecast earns almost nothing
      forecaster question  score  ranking_score
    0          A    Rain?  0.085          0.085
    1          B    Rain?  0.000          0.084
    """
    scored = Scored.of(as_table(table), rule, at)
    return pd.DataFrame(
        {
            "forecaster": pd.Categorical.from_codes(scored.forecaster, scored.names),
            "question": pd.Categorical.from_codes(scored.question, scored.questions),
            "score": scored.plain(scored.rule),
            "ranking_score": scored.card.score,
        }
    )


def what_if(scored: Scored, wanted: Mask | None = None) -> WhatIf:
    """What each forecast stood to score under each outcome of its question.

    Of the `wanted` updates, which must be all of a person's on an event or none; by default, of all that count.
    """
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


def checked_rule(table: ForecastTable, rule: str, questions: Mask | Ints) -> Rule:
    scoring = scoring_rule(rule)
    if rule == "ranked" and len(unordered := table.asked.index[questions][~table.asked["ordered"].array[questions]]):
        raise InputError(
            f"The ranked score needs options in their order, but the order of those of {unordered[0]!r} is not "
            "known. Give it as option_order."
        )
    return scoring


def _why_nothing_counts(table: ForecastTable, at: str) -> str:
    if table.updates.resolved.any():
        moment = "the end of its question" if at in ("latest", "average") else f"{at} before the end of its question"
        whose = " that is not a benchmark's" * (not table.in_crowd.all())
        return f"Scoring needs at least one forecast{whose}; none was standing at {moment}."
    aside = ", ".join(f"{reason} ({count:,})" for reason, count in table.set_aside_counts.items())
    found = f"every forecast here is set aside: {aside}" if aside else "this table has none"
    return " ".join([f"Scoring needs at least one question with an outcome; {found}.", *table.warnings])
