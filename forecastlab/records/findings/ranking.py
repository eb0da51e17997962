"""The words around the leaderboard and the charts, as plain text for every medium."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.calibration.verdict import NO_EVIDENCE
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.ranking.paired import POWER
from forecastlab.core.ranking.real_ranks import RANGE_TAIL
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, listed, ordinal, percent, score, short, with_article
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.analysis.leaderboard import RANKED, TOO_FEW
from forecastlab.records.analysis.review import Review
from forecastlab.records.analysis.skill import Halves, LuckTest
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import (
    allowing_for_pairs,
    as_good_as_tied,
    how_often,
    how_often_in,
    luck_share,
    more_questions,
    questions_judged,
)
from forecastlab.records.findings.terms import score_name
from forecastlab.records.table import ForecastTable

RANGE = percent(1 - 2 * RANGE_TAIL)


class BoardColumn(NamedTuple):
    label: str
    meaning: str
    decimals: int | None = None
    """None for text."""
    is_share: bool = False


_ADJUSTED = "The {} to expect on all the shared questions, so that skipping hard ones or answering late gains nothing."
COLUMNS = {
    "group": BoardColumn("Group", "Forecasters linked by shared questions. Each group is ranked apart.", 0),
    "rank": BoardColumn("Rank", "By the adjusted score; lower is better. Equal scores share a rank.", 0),
    "forecaster": BoardColumn("Forecaster", "The name in the file."),
    **{
        f"adjusted_{rule}": BoardColumn(f"Adjusted {name.removesuffix(' score')}", _ADJUSTED.format(name), 3)
        for rule, name in zip(RULES, map(score_name, RULES), strict=True)
    },
    "questions": BoardColumn("Answers", "How many scored questions this forecaster answered.", 0),
    "range": BoardColumn("Real rank", f"A {RANGE} range for the rank by real skill. The estimate leans on the crowd."),
    "first_share": BoardColumn("Chance best", "The chance of being really the best.", 0, is_share=True),
    "skill": BoardColumn("Estimate", "The score to expect on such questions, with luck set aside.", 3),
    "coverage": BoardColumn("Coverage", "The share of the group's questions answered.", 0, is_share=True),
    "brier": BoardColumn("Brier", "The mean squared distance from what happened, from 0 (best) to 1.", 3),
    "subjective_brier": BoardColumn(
        "Subjective", "The Brier score to expect if the forecasts were the true chances.", 3
    ),
    "log": BoardColumn(
        "Log", "Punishes confident misses harder; lower is better. One wrong certainty makes it infinite.", 3
    ),
    "ranked": BoardColumn("Ranked", "For options in an order: a near miss costs less than a far one. From 0 to 1.", 3),
    "baseline": BoardColumn("Baseline", "Metaculus's score: 0 for always saying 50%, near 100 for perfect.", 1),
    "peer": BoardColumn("Peer", "Metaculus's score against the others on each question: above 0 beats them.", 1),
    "calibration": BoardColumn("Calibration", "Any fault found, allowing for the number of forecasters tested."),
}


def shown_leaderboard(review: Review, rows: pd.DataFrame) -> pd.DataFrame:
    """Some rows of the leaderboard, with the `COLUMNS` that a reader sees."""
    ranges = rows["rank_low"].astype("str") + " to " + rows["rank_high"].astype("str")
    tests = review.calibration
    verdicts = tests[tests["forecaster"].isin(rows["forecaster"])].set_index("forecaster")["verdict"]
    ranges = ranges.where((rows["rank_low"] != rows["rank_high"]).fillna(True), rows["rank_low"].astype("str"))
    shown = rows.assign(
        range=ranges.where(rows["status"] == RANKED, rows["status"]),
        calibration=rows["forecaster"].map(verdicts).replace(NO_EVIDENCE, "no fault found"),
    )
    one_group = review.leaderboard["group"].iloc[-1] == 1
    return shown.filter(list(COLUMNS)[1:] if one_group else list(COLUMNS))


def plain_part(shown: pd.DataFrame) -> pd.DataFrame:
    """The few columns that come first. The rest are shown on request."""
    return shown.loc[:, :"first_share"]


def as_text(shown: pd.DataFrame) -> pd.DataFrame:
    """`shown_leaderboard` with every cell written out, under its column's label."""

    def cells(values: pd.Series, column: BoardColumn) -> list[str]:
        write = (
            str if column.decimals is None else percent if column.is_share else partial(score, decimals=column.decimals)
        )
        return ["–" if gap else write(value) for value, gap in zip(values.tolist(), values.isna(), strict=True)]

    return pd.DataFrame({COLUMNS[name].label: cells(shown[name], COLUMNS[name]) for name in shown.columns})


def leaderboard_notes(review: Review) -> list[str]:
    people = review.people
    notes = []
    if len(people) > 1:
        fewest, most = people["min_questions"].agg(["min", "max"])
        needed = (
            counted(most, "shared answer") if fewest == most else f"{fewest:,} to {most:,} shared answers, by group,"
        )
        unranked = int((people["status"] == TOO_FEW).sum())
        rest = (
            f"That leaves {counted(unranked, 'forecaster')} scored but unranked."
            if unranked
            else "Everyone has enough."
        )
        notes.append(f"It takes {needed} to be ranked. {rest}")
    if len(people) < len(review.leaderboard):
        notes.append("Benchmarks are scored for comparison, but not ranked or combined.")
    if absent := len(review.table.scored_names("forecaster")) - len(review.leaderboard):
        notes.append(f"Left out, with no forecast standing at that moment: {counted(absent, 'forecaster')}.")
    if len(misses := review.wrong_certainties):
        first = misses.iloc[0]
        among = f" (one of {len(misses):,} such forecasts)" if len(misses) > 1 else ""
        option = f"“{short(first['option'])}” in " if pd.notna(first.get("option")) else ""
        notes.append(
            f"A wrong certainty makes a log score infinite: {short(first['forecaster'])} said "
            f"{percent(first['probability'])} on {option}“{short(first['question'], 120)}”{among}."
        )
    return notes


def really_best(ranked: pd.DataFrame, test: LuckTest | None) -> Finding:
    """About the ranked forecasters of one group."""
    winner, best = ranked.iloc[0], ranked.iloc[ranked["skill"].round(9).argmin()]
    name, chance = short(best["forecaster"]), _chance(best["first_share"])
    if best["rank"] == 1:
        headline = f"With luck set aside {name} still comes first, with {chance} of being really the best."
    else:
        headline = (
            f"With luck set aside {name}, who came {ordinal(best['rank'])}, comes first, with {chance} of being "
            f"really the best. The winner has {_chance(winner['first_share'])}."
        )
    luck = f"Luck makes up {luck_share(test)} of the spread in scores. " if test else ""
    return Finding(
        headline,
        f"{luck}This second opinion leans on the crowd: it trusts those who stay near the "
        "steadiest forecasters, unless the outcomes show that others know better. Do not give prizes by it, as that "
        "rewards copying.",
    )


def _chance(share: float) -> str:
    """The draws cannot show a certainty."""
    if not 0.01 <= share <= 0.99:
        return "under a 1% chance" if share < 0.01 else "over a 99% chance"
    return f"{'an' if percent(share).startswith(('8', '11%', '18%')) else 'a'} {percent(share)} chance"


def head_to_head(pair: Comparison) -> Finding:
    shared = questions_judged(pair)
    (best, ahead), (worst, behind) = sorted([(pair.first_score, pair.first), (pair.second_score, pair.second)])
    name = score_name(pair.rule, pair.adjusted)
    if not pair.difference:
        names = listed([short(pair.first), short(pair.second)])
        return Finding(f"{names} are level on their {shared}.", f"Both have {with_article(name)} of {score(best)}.")

    verdict = "by more than luck explains" if pair.separated else "but that could be luck"
    lines = [
        f"Their {name}s on {shared} are {score(best)} and {score(worst)}; lower is better.",
        f"Between equals, luck gives such a gap {how_often(pair.p_value)}",
    ]
    if pair.pairs > 1 and pair.p_value <= SIGNIFICANCE:
        lines[-1] += f", or up to {how_often(pair.adjusted_p_value)}{allowing_for_pairs(pair)}"
    lines[-1] += "."
    if as_good_as_tied(pair):
        return Finding(f"{short(ahead)} and {short(behind)} are as good as tied.", " ".join(lines))
    if not pair.separated:
        lines.append(f"If the gap is real, {more_questions(pair)} would give an {percent(POWER)} chance to prove it.")
    return Finding(f"{short(ahead)} beat {short(behind)}, {verdict}.", " ".join(lines))


def spread(test: LuckTest) -> Finding:
    shuffled, replayed = test.spread, test.replayed_spread
    return Finding(
        f"The scores differ by {'more' if test.real_differences else 'no more'} than luck can explain.",
        f"A typical score lies {score(shuffled.observed)} from the average. Shuffling who said what gives as wide a "
        f"spread {how_often_in(shuffled)}. Replaying the outcomes, which allows for people with the same habit "
        f"being lucky together, does so {how_often_in(replayed)}. Skill counts as shown only if both "
        f"are {percent(SIGNIFICANCE)} or less.",
    )


def lead(test: LuckTest) -> Finding:
    margin = f"leads the next best by {score(test.lead.observed)}" if test.lead.observed > 0 else "has no lead"
    return Finding(
        f"Shuffling gives its winner as wide a lead {how_often_in(test.lead)}.",
        f"Measured against each question's average, {short(test.leader)} {margin}. "
        "Even real differences in the field do not show that its winner is the best.",
    )


def halves(split: Halves, test: LuckTest) -> Finding:
    low, high = np.quantile(split.correlations, [RANGE_TAIL, 1 - RANGE_TAIL])
    # The splits reuse one set of questions, so their agreeing is no proof: that is left to the test.
    unclear = low <= 0 or not test.real_differences
    strength = "does not clearly predict" if unclear else "predicts"
    manner = "" if unclear else " well" if split.correlation >= 0.6 else " in part"
    return Finding(
        f"Doing well on one half of the questions {strength} the other half{manner}.",
        f"Across {counted(len(split.scores), 'forecaster')} the correlation is {score(split.correlation, 2)}, where 0 "
        f"is pure luck and 1 pure skill. It ran from {score(low, 2)} to {score(high, 2)} in {RANGE} of "
        f"{counted(split.correlations.size, 'random split')}.",
    )


def scope(table: ForecastTable) -> str:
    """A forecast of several options is one forecast."""
    updates = table.updates.take(table.updates.resolved)
    people, questions = (int(np.count_nonzero(np.bincount(each))) for each in (updates.forecaster, updates.question))
    made, again = int(updates.last.sum()), int((~updates.last).sum())
    later = f", updated {counted(again, 'time')}" if table.at == "average" and again else ""
    who = f"{counted(made, 'forecast')} by {counted(people, 'forecaster')}"
    return f"{who} on {counted(questions, 'question')}{later}."


def accounts(table: ForecastTable) -> str:
    """What became of every forecast."""
    used = scope(table) if table.updates.resolved.any() else "Nothing to score yet."
    reasons = [f"{count:,} {reason}".replace(" no ", " with no ") for reason, count in table.set_aside_counts.items()]
    return f"{used} Set aside: {', '.join(reasons)}." if reasons else used
