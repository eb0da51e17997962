"""Enter a tournament yourself, and see where you come."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.contests import OneTournament, question_by_question
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import counted, ordinal, score
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import SEED, Number, Values
from forecastlab.scenes.style import IDEAL, NEUTRAL, SUBJECTIVE, WINNER, Figure, Spec
from forecastlab.scenes.tournament import exaggerating
from forecastlab.scenes.tournament.field import (
    MODEL,
    MORE_QUESTIONS,
    abilities,
    code_for,
    contest,
    field_controls,
    field_of,
    slow_if_large,
)
from forecastlab.scenes.work import cached

MOST_STOPS = 50
YOUR_ERROR = Number("your_error", "Your error", 15, None, 0, 40, 1, "%d points")
BOLDNESS = Number("boldness", "Boldness", 1.0, None, 0.3, 3.0, 0.1, "%.1f×")
TO_TRY: dict[str, Values] = {
    "What if you know every true chance?": {YOUR_ERROR: 0},
    "And if you then exaggerate?": {YOUR_ERROR: 0, BOLDNESS: 2.0},
}
METHOD = f"""{MODEL}
**You** are one more contestant, who errs in the same way but apart from the rest. Boldness multiplies the log odds of
what you believe: at 2×, a belief of 75% is reported as 90%.

**The split.** With true probabilities $t$ and forecasts $p$, a score is $\\sum t(1-t)$, which nobody can reduce, plus
the error $\\sum (p-t)^2$, plus luck, which is whatever is left and averages zero.

{exaggerating.METHOD}"""


@cached
def played(field: Field, seed: int, stops: tuple[int, ...]) -> dict[int, OneTournament]:
    with slow_if_large(field):
        return question_by_question(field, seed, stops)


def settled(questions: int) -> Number[int]:
    return Number("asked", "Settled", questions, None, 1, questions, 1)


def scene(given: Given) -> Scene:
    field, seed, error, boldness = field_of(given), given[SEED], given[YOUR_ERROR], given[BOLDNESS]
    asked = given[settled(field.questions)]
    stops = tuple(sorted({asked, *np.linspace(1, field.questions, MOST_STOPS).round().astype(int).tolist()}))
    so_far = played(field, seed, stops)
    now, finish = so_far[asked], so_far[field.questions]
    code = code_for(
        field,
        f"now = fl.tournament.one_tournament(field, seed={seed}, asked={asked})",
        f"print(now.enter({error / 100}, {boldness})[1], now.winners[0] + 1)  # your place, and the best rival's rank",
    )

    def you_at(points: int) -> Place:
        return points, now.perfect_score - now.enter(points / 100, boldness)[0]

    place = now.enter(error / 100, boldness)[1]
    return Scene(
        f"You join {field.contestants:,} made-up rivals. Drag yourself left to be more accurate. Can you win?",
        standings(now, field, asked, place, error / 100),
        standings_chart(now, finish, you_at(error), place),
        f"Simulated: {contest(field)}, and {abilities(field)}. With an error of 10 points, you call a true 65% about "
        "55% or 75%. The best total Brier score wins.",
        Details(METHOD, lambda: _table(now), code),
        [
            Handle.of(YOUR_ERROR, given, place=you_at),
            Handle.of(
                settled(field.questions),
                given,
                stops,
                seconds=min(5, len(stops) / 2),
                again={SEED: (seed + 1) % SEED.high},
            ),
            Handle.of(BOLDNESS, given),
        ],
        lambda: [how_it_was_won(finish, field), exaggerating.fold(given)],
    )


def standings(now: OneTournament, field: Field, asked: int, place: int, error: float) -> Finding:
    """Where you stand once so many questions are settled, and who leads your rivals."""
    abler, over = int((field.rms_error < error - 1e-9).sum()), asked == field.questions
    result = "You win" if place == 1 else f"You come {ordinal(place)}"
    if not over:
        result = f"After {counted(asked, 'question')} you are {ordinal(place)}"
    headline = f"{result}, with {counted(abler, 'rival')} more accurate than you."
    if len(now.winners) > 1:
        return Finding(headline, f"{len(now.winners):,} of your rivals tie for the best score among them.")
    if field.is_level:
        return Finding(headline, "Your rivals are equally able, so luck alone puts them in order.")
    return Finding(
        headline,
        f"Among your rivals, the {'winner' if over else 'leader'} ranks {now.winners[0] + 1} in ability, and the most "
        f"accurate is {ordinal(int(now.place[0]))}.",
    )


def how_it_was_won(finish: OneTournament, field: Field) -> str:
    winner = finish.winners[0]
    if field.is_level or winner == 0:
        return ""
    error, luck = finish.error[winner] - finish.error[0], finish.luck[0] - finish.luck[winner]
    return (
        f"At the finish, the best rival's errors cost {score(abs(error), 2)} {'more' if error >= 0 else 'less'} than "
        f"the most accurate one's, and their luck was {score(abs(luck), 2)} {'better' if luck >= 0 else 'worse'}."
    )


def standings_chart(now: OneTournament, finish: OneTournament, you: Place, place: int) -> Figure:
    """Everyone's lead over a perfect forecaster, on the scale that the `finish` needs."""
    error, lead, leader = (100 * now.rms_error).round(2), (now.perfect_score - now.score).round(2), now.winners[0]
    hover: Spec = {"hovertemplate": "%{x:.0f} points off: %{y:+.2f}<extra></extra>", "cliponaxis": False}
    traces = [
        style.points(error, lead, "Rivals", style.faded(NEUTRAL, 0.7), size=6, **hover),
        style.points(error[now.winners], lead[now.winners], "Best rival", WINNER, symbol="star", size=18, **hover),
    ]
    leads = np.concatenate([lead, finish.perfect_score - finish.score, [0]])
    room, widest = max(np.ptp(leads), 1), max(YOUR_ERROR.high, error[-1])
    lowest, highest = leads.min() - 0.1 * room, leads.max() + 0.2 * room
    side: Spec = {"xanchor": "left" if you[0] < 5 else "right" if you[0] > widest - 5 else "center", "yshift": -25}
    labels = [
        style.beside(0, "A perfect forecaster"),
        style.callout(
            error[leader], lead[leader], "Best rival", WINNER, across=-14 if error[leader] > 25 else 14, up=22
        ),
        style.label(you[0], min(max(you[1], lowest + 0.12 * room), highest), f"<b>You: {ordinal(place)}</b>", **side)
        | style.chip(SUBJECTIVE),
    ]
    return style.figure(
        traces,
        style.axis("Error: points off the true chances", range=[-1.5, widest + 1.5]),
        style.axis("Lead in score (higher is better)", range=[lowest, highest]),
        showlegend=False,
        shapes=[style.level(0, IDEAL)],
        annotations=labels,
    )


def _table(now: OneTournament) -> pd.DataFrame:
    columns = ("rms_error", "place", "score", "irreducible", "error", "luck")
    return pd.DataFrame({"ability_rank": range(1, len(now.score) + 1)} | {name: getattr(now, name) for name in columns})


VIEW = View(
    "One tournament", "Can you win one?", scene, field_controls(TO_TRY | MORE_QUESTIONS), holds=[exaggerating.TITLE]
)
