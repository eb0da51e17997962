"""What each step of a reveal says, to the room and to one person in it."""

from typing import Any

import pandas as pd

from forecastlab.analysis.reveal import REPLAYS, Reveal
from forecastlab.findings import Finding
from forecastlab.scores import brier_score
from forecastlab.wording import counted, listed, percent, score, with_article


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (1, 2, 3, 4, 11, 22, 113)]
    ['1st', '2nd', '3rd', '4th', '11th', '22nd', '113th']
    """
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def leaderboard(reveal: Reveal) -> Finding:
    winners = reveal.ranked[reveal.ranked["rank"] == 1]
    verb = "wins" if len(winners) == 1 else "share first place"
    return Finding(
        f"{listed(list(winners.index), 3)} {verb} with {with_article(reveal.score_name)} of "
        f"{score(winners['adjusted_brier'].iloc[0])}.",
        "The Brier score is the average squared distance between forecasts and what happened. Lower is better: 0 is "
        "perfect, and always saying 50% scores 0.250.",
    )


def accuracy(reveal: Reveal) -> Finding:
    winner, best, field = _winner(reveal), _most_accurate(reveal), len(reveal.ranked)
    headline, instead = f"{winner.name} won, and really was the most accurate.", ""
    if winner["accuracy_rank"] > 1:
        headline = f"{winner.name} won, but was {ordinal(winner['accuracy_rank'])} of {field} in real accuracy."
        instead = f"The most accurate, {best.name}, came {ordinal(best['rank'])}. "
    return Finding(
        headline,
        "Real accuracy is closeness to the puzzles' true probabilities, whatever the dice then did. "
        f"{instead}Someone who gave every true probability would "
        f"have come {ordinal(reveal.place_of(reveal.perfect_brier, 'adjusted_brier'))}, "
        f"with a score of {score(reveal.perfect_brier)}.",
    )


def rank_ranges(reveal: Reveal) -> Finding:
    winner = _winner(reveal)
    return Finding(
        f"With another draw of questions like these, {winner.name} would come {_range(winner)}.",
        f"Nobody knows these questions' true probabilities. So we redrew {len(reveal.table.questions)} from the same "
        f"list, allowing repeats, {REPLAYS:,} times. Each range holds 9 redraws in 10. It shows how much the order "
        "owes to the choice of questions, not who is more able.",
    )


def replays(reveal: Reveal) -> Finding:
    winner, shares = _winner(reveal), reveal.ranked["win_share"]
    how = "The forecasts stay as they were; only the dice, cards and urns are drawn again."
    if not reveal.has_truth:
        how = "The forecasts and outcomes stay as they were; only the mix of questions changes."
    others = int((shares > 0).sum() - (winner["win_share"] > 0))
    rivals = f"{counted(others, 'other participant')} won at least once." if others else "Nobody else ever won."
    if reveal.has_truth and (best := _most_accurate(reveal))["win_share"] < shares.max():
        rivals += (
            f" The most accurate, {best.name}, wins {percent(best['win_share'])}, while {shares.idxmax()} wins "
            f"{percent(shares.max())}: to come first, it helps to make errors that luck can reward."
        )
    return Finding(f"{winner.name} wins {percent(winner['win_share'])} of {_replays(reveal)}.", f"{how} {rivals}")


def crowd(reveal: Reveal) -> Finding:
    mean, people = reveal.crowd.methods.to_dict("index")["mean"], reveal.crowd.forecasters
    closeness = ""
    if reveal.has_truth:
        closeness = (
            f" It is typically {100 * reveal.crowd_error:.1f} points from the truth, which would make it "
            f"{ordinal(reveal.place_of(reveal.crowd_error, 'error'))} in real accuracy."
        )
    return Finding(
        f"The room's average forecast scores {score(mean['score'])}, "
        f"beating {round(mean['beats'] * people)} of {counted(people, 'participant')}.",
        f"A participant picked at random scores {score(reveal.crowd.individual_score)}. In an average, opposite errors "
        f"cancel.{closeness} Each method below is a way to combine everyone's forecasts into one.",
    )


def small_print(reveal: Reveal) -> list[str]:
    people, scored = len(reveal.board), len(reveal.table.questions)
    unranked, unscored = people - len(reveal.ranked), len(reveal.questions) - scored
    notes = {
        f"{counted(people, 'participant')}, {counted(scored, 'question')}.": True,
        f"Simulated participants: {reveal.simulated}.": reveal.simulated,
        "Scores allow for how hard each person's questions were, so skipping hard ones does not pay.": (
            len(reveal.table.forecasts) < people * scored
        ),
        f"Not ranked, with too few answers in common with the rest: {unranked}.": unranked,
        f"Left out, with no outcome or no answer: {counted(unscored, 'question')}.": unscored,
    }
    return [text for text, applies in notes.items() if applies]


def personal(reveal: Reveal, name: str, step: int) -> list[Finding]:
    """One finding for each step so far."""
    own, field = reveal.board.loc[[name]].iloc[0], len(reveal.ranked)
    scores = (
        f"Your Brier score is {score(own['brier'])} on {counted(own['questions'], 'question')}; lower is better, and "
        f"always saying 50% scores 0.250. By your own forecasts, you expected {score(own['subjective_brier'])}."
    )
    if score(own["brier"]) != score(own["adjusted_brier"]):
        scores += (
            f" Allowing for who answered which questions, your adjusted Brier score is {score(own['adjusted_brier'])}."
        )
    if pd.isna(own["rank"]):
        return [Finding("You answered too few of the others' questions to be ranked.", scores)]
    if reveal.has_truth:
        second = Finding(
            f"In real accuracy you were {ordinal(own['accuracy_rank'])}.",
            f"Your forecasts were typically {100 * own['error']:.0f} points from the true probabilities.",
        )
    else:
        second = Finding(f"With another draw of questions, you would come {_range(own)}.", "That holds 9 times in 10.")
    mine = reveal.forecasts_of(name)
    average = brier_score(reveal.questions.loc[mine["question"], "crowd"], mine["outcome"]).mean()
    return [
        Finding(f"You came {ordinal(own['rank'])} of {field}.", scores),
        second,
        Finding(
            f"You win {percent(own['win_share'])} of {_replays(reveal)}.",
            "Your forecasts stay the same in all of them.",
        ),
        Finding(
            f"On your questions, the room's average forecast scored {score(average)}.",
            f"You scored {score(own['brier'])}.",
        ),
    ][:step]


def _winner(reveal: Reveal) -> Any:
    return reveal.ranked.iloc[0]


def _most_accurate(reveal: Reveal) -> Any:
    return reveal.ranked[reveal.ranked["accuracy_rank"] == 1].iloc[0]


def _range(person: Any) -> str:
    low, high = ordinal(person["rank_low"]), ordinal(person["rank_high"])
    return low if low == high else f"between {low} and {high}"


def _replays(reveal: Reveal) -> str:
    return f"{REPLAYS:,} {'replays' if reveal.has_truth else 'redraws of the questions'}"
