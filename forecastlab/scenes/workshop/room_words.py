"""What each step of a reveal says, to the room and to one person in it."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from forecastlab.core.wording import counted, listed, ordinal, percent, score, with_article
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import recommendation
from forecastlab.records.findings.ranking import real_rank
from forecastlab.scenes.workshop.quiz_ranges import POINTS
from forecastlab.workshop.ranges import amount
from forecastlab.workshop.reveal import REPLAYS, RangeReveal, Reveal

MOST_NAMED = 3


def points(distance: float) -> str:
    return f"{100 * distance:.1f}"


COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "rank": ("Rank", str),
    "questions": ("Answered", str),
    "adjusted_brier": ("Adjusted Brier score", score),
    "brier": ("Brier score", score),
    "subjective_brier": ("Subjective score", score),
    "accuracy_rank": ("Real accuracy", ordinal),
    "error": ("Points from the truth", points),
    "rank_low": ("Range from", ordinal),
    "rank_high": ("Range to", ordinal),
    "win_share": ("Wins", percent),
    "skill": ("Estimate", score),
    "points": ("Points", "{:.1f}".format),
    "held": ("Held the truth", str),
}
"""The one name of each number, and how it is written, on the projector, on a phone and in a download."""


def scoreboard(reveal: Reveal | RangeReveal, columns: list[str], names: list[str] | None = None) -> pd.DataFrame:
    """These people's numbers in words, or everyone's as numbers."""
    is_adjusted = isinstance(reveal, Reveal) and reveal.is_adjusted
    wanted = [name for name in ("rank", *columns) if name != "adjusted_brier" or is_adjusted]
    board = reveal.board[list(dict.fromkeys(wanted))]
    if names is not None:
        board = pd.DataFrame({name: board[name][names].map(COLUMNS[name][1]) for name in wanted})
    elif "error" in board:
        board = board.assign(error=100 * board["error"])
    board.insert(1, "Name", board.index)
    return board.rename(columns={name: title for name, (title, _) in COLUMNS.items()}).reset_index(drop=True)


def as_given(chance: float | None, sides: list[str] | None) -> str:
    """
    >>> as_given(0.3, ["Peru", "Panama"]), as_given(0.3, None), as_given(None, None)
    ('Panama, 70%', '30%', '–')
    """
    if chance is None or pd.isna(chance):
        return "–"
    if not sides or chance == 0.5:
        return percent(chance)
    return f"{sides[0]}, {percent(chance)}" if chance > 0.5 else f"{sides[1]}, {percent(1 - chance)}"


def chance_table(reveal: Reveal, own: Mapping[int, Any], with_truth: bool) -> pd.DataFrame:
    """Each question, and what was said of it. A phone has no width for two picks beside the right one."""
    rows = []
    for number, each in enumerate(reveal.questions.to_dict("records"), 1):
        sides = each["form"].get("sides")
        chances = ({"You": own.get(number)} if own else {}) | ({} if own and sides else {"Room": each["crowd"]})
        chances |= {"Truth": each["truth"]} if with_truth and reveal.has_truth else {}
        result = dict(zip((1, 0), sides or ["Yes", "No"], strict=True)).get(each["outcome"], "–")
        words = {title: as_given(chance, sides) for title, chance in chances.items()}
        rows.append({"Question": each["form"].get("prompt", each["text"]), **words, "Result": result})
    return pd.DataFrame(rows)


def range_table(questions: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (text, " to ".join(amount(float(f"{end:.6g}")) for end in ends), amount(truth, unit), percent(held))
        for text, *ends, truth, unit, held in questions[["question", "low", "high", "truth", "unit", "held"]].to_numpy()
    ]
    return pd.DataFrame(rows, columns=["Question", "Middle range", "Truth", "Held"])


def winners(reveal: Reveal | RangeReveal) -> pd.DataFrame:
    return reveal.ranked[reveal.ranked["rank"] == 1]


def named(reveal: Reveal) -> list[str]:
    """Everyone whom a step's sentences may name, and whom its table must therefore hold."""
    best = [_most_accurate(reveal)] if reveal.has_truth else []
    return [*winners(reveal).index[:MOST_NAMED], *best]


def leaderboard(reveal: Reveal) -> Finding:
    first = winners(reveal)
    verb = "wins" if len(first) == 1 else "share first place"
    return Finding(
        f"{_names(first)} {verb} with {with_article(reveal.score_name)} of {score(first['adjusted_brier'].iloc[0])}.",
        "The Brier score is the average squared distance between forecasts and what happened. Lower is better: 0 is "
        "perfect, and always saying 50% scores 0.250.",
    )


def fewest_points(reveal: RangeReveal) -> Finding:
    first = winners(reveal)
    verb = "wins" if len(first) == 1 else "share first place"
    return Finding(
        f"{_names(first)} {verb} with {first['points'].iloc[0]:.1f} points a range.",
        f"Lower is better. {POINTS} So a vast range cannot win.",
    )


def accuracy(reveal: Reveal) -> Finding:
    first, best, field = winners(reveal), _most_accurate(reveal), len(reveal.ranked)
    places = listed([ordinal(place) for place in first["accuracy_rank"]], MOST_NAMED)
    headline = f"{_names(first)} shared first place, and were {places} of {field} in real accuracy."
    if len(first) == 1:
        how = "and really was the most accurate" if places == "1st" else f"but was {places} of {field} in real accuracy"
        headline = f"{_names(first)} won, {how}."
    instead = ""
    if first["accuracy_rank"].min() > 1:
        instead = f"The most accurate, {best}, came {ordinal(reveal.people[best]['rank'])}. "
    return Finding(
        headline,
        "Real accuracy is closeness to the puzzles' true probabilities, whatever the dice then did. "
        f"{instead}Someone who gave every true probability would "
        f"have come {ordinal(reveal.place_of(reveal.perfect_brier, 'adjusted_brier'))}, "
        f"with a Brier score of {score(reveal.perfect_brier)}.",
    )


def rank_ranges(reveal: Reveal) -> Finding:
    ranges = [f"{name} really ranks {real_rank(reveal.people[name])}" for name in winners(reveal).index]
    return Finding(
        f"With luck set aside, {'; '.join(ranges[:MOST_NAMED])}.",
        "Nobody knows these questions' true probabilities, so this is an estimate, which leans on the room's steadiest "
        "forecasters. Each range holds the real rank about 9 times in 10.",
    )


def replays(reveal: Reveal) -> Finding:
    first, shares = winners(reveal), reveal.ranked["win_share"]
    how = "The forecasts stay as they were; only the dice, cards and urns are drawn again."
    others = int((shares.drop(first.index) > 0).sum())
    rivals = f"{counted(others, 'other participant')} won at least once." if others else "Nobody else ever won."
    if shares[best := _most_accurate(reveal)] < shares.max():
        rivals += (
            f" The most accurate, {best}, wins {percent(shares[best])}, while {shares.idxmax()} wins "
            f"{percent(shares.max())}: to come first, it helps to make errors that luck can reward."
        )
    own = listed([percent(share) for share in first["win_share"]], MOST_NAMED)
    verb = "wins" if len(first) == 1 else "win"
    return Finding(f"{_names(first)} {verb} {own} of {REPLAYS:,} replays.", f"{how} {rivals}")


def crowd(reveal: Reveal) -> Finding:
    mean = reveal.crowd.methods["score"]["mean"]
    closeness = ""
    if reveal.has_truth:
        closeness = (
            f" It is typically {points(reveal.crowd_error)} points from the truth, which would make it "
            f"{ordinal(reveal.place_of(reveal.crowd_error, 'error'))} in real accuracy."
        )
    return Finding(
        f"The room's average forecast scores {score(mean)}, "
        f"beating {reveal.beaten_by(mean)} of {counted(len(reveal.ranked), 'ranked participant')}.",
        f"In an average, opposite errors cancel.{closeness} Each method below combines everyone's forecasts into one, "
        f"and ★ is our advice: {' '.join(recommendation(reveal.crowd, 'brier'))}",
    )


def small_print(reveal: Reveal | RangeReveal) -> list[str]:
    people, simulated = len(reveal.board), reveal.results.simulated
    scored = len(reveal.table.questions if isinstance(reveal, Reveal) else reveal.questions)
    unranked, unscored = people - len(reveal.ranked), len(reveal.questions) - scored
    notes = {
        f"{counted(people, 'participant')}, {counted(scored, 'question')}.": True,
        f"Simulated participants: {simulated}.": simulated,
        "Scores allow for how hard each person's questions were, so skipping hard ones does not pay.": (
            isinstance(reveal, Reveal) and len(reveal.table.forecasts) < people * scored
        ),
        f"Not ranked, with too few answers in common with the rest: {unranked}.": unranked,
        f"Left out, with no outcome or no answer: {counted(unscored, 'question')}.": unscored,
    }
    return [text for text, applies in notes.items() if applies]


def own_score(reveal: Reveal, name: str) -> Finding:
    own = reveal.people[name]
    scores = (
        f"Your Brier score is {score(own['brier'])} on {counted(own['questions'], 'question')}; lower is better, and "
        "always saying 50% scores 0.250. Your subjective score, the one that your own forecasts expected, is "
        f"{score(own['subjective_brier'])}."
    )
    if not _is_ranked(reveal, name):
        return Finding("You answered too few of the others' questions to be ranked.", scores)
    if reveal.is_adjusted:
        scores += (
            f" Allowing for who answered which questions, your adjusted Brier score is {score(own['adjusted_brier'])}."
        )
    return Finding(f"You came {ordinal(own['rank'])} of {len(reveal.ranked)}.", scores)


def own_points(reveal: RangeReveal, name: str) -> Finding:
    if not _is_ranked(reveal, name):
        return Finding("You gave too few ranges to be ranked.")
    return Finding(f"You came {ordinal(reveal.people[name]['rank'])} of {len(reveal.ranked)}.")


def own_accuracy(reveal: Reveal, name: str) -> Finding:
    own = reveal.people[name]
    distance = f"Your forecasts were typically {points(own['error'])} points from the truth."
    if not _is_ranked(reveal, name):
        return Finding(distance, "That is their distance from the puzzles' true probabilities.")
    return Finding(f"In real accuracy you were {ordinal(own['accuracy_rank'])}.", distance)


def own_range(reveal: Reveal, name: str) -> Finding:
    if pd.isna((own := reveal.people[name])["rank_low"]):
        return Finding("Without a rank among rivals, you have no range of ranks.")
    return Finding(f"With luck set aside, you really rank {real_rank(own)}.", "That holds about 9 times in 10.")


def own_estimate(reveal: Reveal, name: str) -> Finding:
    if pd.isna(skill := reveal.people[name]["skill"]):
        return Finding("Without a rank among rivals, there is no estimate for you.")
    return Finding(f"With luck set aside, you would score about {score(skill)}.", "That estimate leans on the crowd.")


def own_wins(reveal: Reveal, name: str) -> Finding:
    if not _is_ranked(reveal, name):
        return Finding(f"Without a rank, you take no part in the {REPLAYS:,} replays.")
    share = percent(reveal.people[name]["win_share"])
    return Finding(f"You win {share} of {REPLAYS:,} replays.", "Your forecasts stay the same in all of them.")


def own_crowd(reveal: Reveal, name: str) -> Finding:
    own = reveal.people[name]
    return Finding(
        f"On your questions, the room's average forecast scored {score(own['crowd_brier'])}.",
        f"Your Brier score is {score(own['brier'])}.",
    )


def _is_ranked(reveal: Reveal | RangeReveal, name: str) -> bool:
    return not pd.isna(reveal.people[name]["rank"])


def _names(people: pd.DataFrame) -> str:
    return listed(list(people.index), MOST_NAMED)


def _most_accurate(reveal: Reveal) -> str:
    return str(reveal.ranked["accuracy_rank"].idxmin())
