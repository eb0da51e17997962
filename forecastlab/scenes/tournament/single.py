"""Enter a tournament yourself, and see where you come."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.tournament.contests import OneTournament, question_by_question
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import exaggeration
from forecastlab.core.wording import counted, ordinal, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place
from forecastlab.scenes.scene import Details, Fold, Part, Picture, Scene, View
from forecastlab.scenes.settings import SEED, Number, Values, next_seed
from forecastlab.scenes.style import IDEAL, NEUTRAL, SUBJECTIVE, WINNER, Figure, Spec
from forecastlab.scenes.tournament.field import (
    MODEL,
    MORE_QUESTIONS,
    code_for,
    contest,
    field_controls,
    field_of,
    slow_if_large,
    within,
)
from forecastlab.scenes.work import cached, slow

EXAGGERATING = "Exaggerating"
MOST_EXAGGERATED = 500_000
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

**The table.** With true probabilities $t$ and forecasts $p$, a score is $\\sum t(1-t)$, which nobody can reduce, plus
the error $\\sum (p-t)^2$, plus luck, which is whatever is left and averages zero.

**Exaggerating** tries every factor on the same 20,000 tournaments, with `fl.tournament.exaggeration(field)`. A proper
score makes honesty best for the *expected score*; it promises nothing about the chance of *finishing first*.
"""


class Rivals(NamedTuple):
    """The tournament without you, which stays as it is while you move."""

    now: OneTournament
    stops: tuple[int, ...]
    words: str
    figure: Figure


@cached
def played(field: Field, seed: int, stops: tuple[int, ...]) -> dict[int, OneTournament]:
    with slow_if_large(field):
        return question_by_question(field, seed, stops)


@cached
def rivals_after(asked: int, field: Field, seed: int) -> Rivals:
    stops = tuple(sorted({asked, *np.linspace(1, field.questions, MOST_STOPS).round().astype(int).tolist()}))
    so_far = played(field, seed, stops)
    now, finish = so_far[asked], so_far[field.questions]
    return Rivals(now, stops, who_leads(now, field, now is finish), rivals_chart(now, finish))


def scene(given: Given) -> Scene:
    field, seed, error, boldness = field_of(given), given[SEED], given[YOUR_ERROR], given[BOLDNESS]
    settled = Number("asked", "Settled", field.questions, None, 1, field.questions, 1)
    asked = given[settled]
    now, stops, about_rivals, figure = rivals_after(asked, field, seed)
    total, place = now.enter(error / 100, boldness)
    abler = counted(int(field.rms_error.searchsorted(error / 100 - 1e-9)), "rival")
    result = "You win" if place == 1 else f"You come {ordinal(place)}"
    if asked < field.questions:
        result = f"After {counted(asked, 'question')} you are {ordinal(place)}"
    code = code_for(
        field,
        f"now = fl.tournament.one_tournament(field, seed={seed}, asked={asked})",
        f"print(now.enter({error / 100}, {boldness})[1], now.winners[0] + 1)  # your place, and the best rival's rank",
    )

    def you_at(points: int) -> Place:
        return points, now.perfect_score - (total if points == error else now.enter(points / 100, boldness)[0])

    return Scene(
        f"You join {field.contestants:,} made-up rivals. Drag yourself left to be more accurate. Can you win?",
        Finding(f"{result}, with {abler} more accurate than you.", about_rivals),
        with_you(figure, you_at(error), place),
        f"Simulated: {contest(field)}. With an error of 10 points, you call a true 65% about "
        "55% or 75%. The best total Brier score wins.",
        Details(METHOD, lambda: _table(now), code),
        [
            Handle.of(YOUR_ERROR, given, place=you_at),
            Handle.of(settled, given, stops, seconds=min(5, len(stops) / 2), again=next_seed(seed)),
            Handle.of(BOLDNESS, given),
        ],
        lambda: [Fold(lambda: exaggerating(field, seed), "Does exaggerating pay in the long run?", EXAGGERATING)],
    )


def who_leads(now: OneTournament, field: Field, over: bool) -> str:
    if len(now.winners) > 1:
        return f"{len(now.winners):,} of your rivals tie for the best score among them."
    if field.is_level:
        return "Your rivals are equally able, so luck alone puts them in order."
    return (
        f"Among your rivals, the {'winner' if over else 'leader'} ranks {now.winners[0] + 1} in ability, and the most "
        f"accurate is {ordinal(int(now.place[0]))}."
    )


def rivals_chart(now: OneTournament, finish: OneTournament) -> Figure:
    """Everyone's lead over a perfect forecaster, on the scale that the `finish` needs."""
    error, lead, leader = (100 * now.rms_error).round(2), (now.perfect_score - now.score).round(2), now.winners[0]
    hover: Spec = {"hovertemplate": "%{x:.0f} points off: %{y:+.2f}<extra></extra>", "cliponaxis": False}
    traces = [
        style.points(error, lead, "Rivals", style.faded(NEUTRAL, 0.7), size=6, **hover),
        style.points(error[now.winners], lead[now.winners], "Best rival", WINNER, symbol="star", size=18, **hover),
    ]
    leads = np.concatenate([lead, finish.perfect_score - finish.score, [0]])
    room, across = max(np.ptp(leads), 1), -14 if error[leader] > 25 else 14
    return style.figure(
        traces,
        style.axis("Error: points off the true chances", range=[-1.5, max(YOUR_ERROR.high, error[-1]) + 1.5]),
        style.axis("Lead in score (higher is better)", range=[leads.min() - 0.1 * room, leads.max() + 0.2 * room]),
        showlegend=False,
        shapes=[style.level(0, IDEAL)],
        annotations=[
            style.beside(0, "A perfect forecaster"),
            style.callout(error[leader], lead[leader], "Best rival", WINNER, across, up=22),
        ],
    )


def with_you(rivals: Figure, you: Place, place: int) -> Figure:
    """Your label stays on the chart, wherever you are."""
    (x, y), (_, right), (low, high) = you, rivals["layout"]["xaxis"]["range"], rivals["layout"]["yaxis"]["range"]
    side = "left" if x < 5 else "right" if x > right - 6.5 else "center"
    y = min(max(y, low + 0.09 * (high - low)), high)
    label = style.label(x, y, f"<b>You: {ordinal(place)}</b>", xanchor=side, yshift=-25)
    return style.changed(rivals, labels=[label | style.chip(SUBJECTIVE)])


@cached
def exaggerating(field: Field, seed: int) -> list[Part]:
    field, fewer = within(field, MOST_EXAGGERATED)
    with slow("Playing the tournaments…") as progress:
        results = exaggeration(field, seed=seed, progress=progress)
    honest, *bolder = results.to_dict("records")
    best = max(bolder, key=lambda row: row["win_share"])
    before, after = (percent(row["win_share"], 1) for row in (honest, best))
    verdict = "pays" if best["low"] > honest["high"] else "makes no clear difference"
    if best["high"] < honest["low"]:
        verdict = "hurts"
    said = Finding(
        f"Exaggerating {verdict}: they win {before} of tournaments when honest, and {after} at {best['factor']:g}×.",
        f"Their average total Brier score goes from {honest['expected_score']:,.2f} to {best['expected_score']:,.2f}, "
        "where lower is better.",
    )
    factor, wins, low, high = results[["factor", "win_share", "low", "high"]].to_numpy().T
    chart = style.figure(
        [style.line(factor, wins, "", WINNER, mode="lines+markers", error_y=style.whiskers(wins, low, high, WINNER))],
        style.axis("Boldness (1× is honest)", ticksuffix="×", dtick=1),
        style.axis("Their share of wins", tickformat=".2~%", range=[0, 1.1 * high.max() or 1]),
    )
    who = "one" if field.is_level else "the most accurate"
    caption = f"Simulated, with 95% intervals: {who} of the rivals exaggerates, and the rest stay honest.{fewer}"
    return [said, Picture(chart, said.headline), caption]


def _table(now: OneTournament) -> pd.DataFrame:
    columns = ("rms_error", "place", "score", "irreducible", "error", "luck")
    return pd.DataFrame({"ability_rank": range(1, len(now.score) + 1)} | {name: getattr(now, name) for name in columns})


VIEW = View("One tournament", "Can you win one?", scene, field_controls(TO_TRY | MORE_QUESTIONS), holds=[EXAGGERATING])
