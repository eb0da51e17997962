"""The words around the leaderboard and the charts, as plain text for every medium."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.calibration.verdict import NO_EVIDENCE
from forecastlab.core.ranking.real_skill import RANGE_TAIL
from forecastlab.core.ranking.standings import TIE
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, listed, ordinal, percent, score, short
from forecastlab.records.analysis.leaderboard import RANKED, TOO_FEW
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import MOST_NAMED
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
    "status": BoardColumn("Not ranked", "Why a forecaster has no rank."),
    "range": BoardColumn("Real rank", f"A {RANGE} range for the rank by real skill. The estimate leans on the crowd."),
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
    "calibration": BoardColumn("Calibration", "Any fault in their own record. Luck gives up to 1 in 20 a false one."),
}


def shown_leaderboard(review: Review, rows: pd.DataFrame) -> pd.DataFrame:
    """Some rows of the leaderboard, with the `COLUMNS` that a reader sees."""
    board, tests = review.leaderboard, review.calibration
    verdicts = tests[tests["forecaster"].isin(rows["forecaster"])].set_index("forecaster")["verdict"]
    low, high = rows["rank_low"].astype("str"), rows["rank_high"].astype("str")
    has_rival = rows["rank_low"].notna()
    shown = rows.assign(
        rank=rows["rank"].where(has_rival),
        status=rows["status"].replace(RANKED, "no rival").mask(has_rival, ""),
        range=(low + " to " + high).where(low != high, low).where(has_rival),
        calibration=rows["forecaster"].map(verdicts).replace(NO_EVIDENCE, "no fault found"),
    )
    is_empty = {"group": board["group"].iloc[-1] == 1, "status": len(review.contenders) == len(board)}
    if review.contenders.empty:
        is_empty |= dict.fromkeys(["rank", "range", "skill"], True)
    return shown.filter([name for name in COLUMNS if not is_empty.get(name)])


def plain_part(shown: pd.DataFrame) -> pd.DataFrame:
    """The contest's result, which comes first. The other columns are shown on request."""
    return shown.loc[:, : "status" if "status" in shown else "questions"]


def as_text(shown: pd.DataFrame) -> pd.DataFrame:
    """`shown_leaderboard` with every cell written out, under its column's label."""

    def cells(values: pd.Series, column: BoardColumn) -> list[str]:
        write: Any = percent if column.is_share else partial(score, decimals=column.decimals or 0)
        codes, distinct = values.factorize()
        words = [*map(str if column.decimals is None else write, distinct.tolist()), "–"]
        return [words[code] for code in codes.tolist()]

    return pd.DataFrame({COLUMNS[name].label: cells(shown[name], COLUMNS[name]) for name in shown.columns})


def leaderboard_notes(review: Review) -> list[str]:
    people = review.people
    notes = []
    if len(people) > 1:
        needed, unranked = people["min_questions"], int((people["status"] == TOO_FEW).sum())
        most = "up to " * (needed.nunique() > 1) + counted(needed.max(), "shared answer")
        rest = f" That leaves {counted(unranked, 'forecaster')} scored but unranked." if unranked else ""
        notes.append(f"It takes {most} to be ranked.{rest}")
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


def really_best(ranked: pd.DataFrame) -> Finding:
    """About the ranked forecasters of one group."""
    leaders = ranked[ranked["skill"] <= ranked["skill"].min() + TIE]
    best, names = leaders.iloc[0], listed([*map(short, leaders["forecaster"])], MOST_NAMED)
    headline = f"With luck set aside, {names} are level at the top."
    if len(leaders) == 1:
        is_shared = (ranked["rank"] == best["rank"]).sum() > 1
        place = f"{'shared' if is_shared else 'took'} {ordinal(best['rank'])} place"
        headline = f"With luck set aside, the best guess is {names}, who {place}."
    return Finding(
        headline,
        f"{short(best['forecaster'])} really ranks {real_rank(best)}, with {RANGE} confidence. This second opinion "
        "leans on the crowd: it trusts those who stay near the steadiest forecasters, so it can part people whom "
        "their scores cannot. Do not give prizes by it, as that rewards copying.",
    )


def real_rank(row: Any) -> str:
    """From a row of the leaderboard."""
    low, high = ordinal(row["rank_low"]), ordinal(row["rank_high"])
    return low if low == high else f"between {low} and {high}"


def accounts(table: ForecastTable) -> str:
    """What became of every forecast. One of several options counts once."""
    updates = table.updates.take(table.updates.resolved)
    people, questions = (int(np.count_nonzero(np.bincount(each))) for each in (updates.forecaster, updates.question))
    made, again = int(updates.last.sum()), int((~updates.last).sum())
    later = f", updated {counted(again, 'time')}" if table.at == "average" and again else ""
    who = f"{counted(made, 'forecast')} by {counted(people, 'forecaster')}"
    used = f"{who} on {counted(questions, 'question')}{later}." if made else "Nothing to score yet."
    reasons = [f"{count:,} {reason}".replace(" no ", " with no ") for reason, count in table.set_aside_counts.items()]
    return f"{used} Set aside: {', '.join(reasons)}." if reasons else used
