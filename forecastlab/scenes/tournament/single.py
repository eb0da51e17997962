"""One tournament at a time."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.contests import OneTournament, question_by_question
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import counted, score
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Part, Picture, Scene, View
from forecastlab.scenes.settings import SEED, Number, Values
from forecastlab.scenes.style import IDEAL, NEUTRAL, WINNER, Figure, Spec, beside, level
from forecastlab.scenes.tournament.field import (
    LEVEL_FIELD,
    MODEL,
    MORE_QUESTIONS,
    QUESTIONS,
    abilities,
    code_for,
    contest,
    field_controls,
    field_of,
    slow_if_large,
)
from forecastlab.scenes.tournament.marks import ABILITY, CONTESTANT, LEAD
from forecastlab.scenes.work import cached

MOST_STOPS = 100
METHOD = f"""{MODEL}
**The split.** With true probabilities $t$ and forecasts $p$, a score is $\\sum t(1-t)$, which nobody can reduce, plus
the error $\\sum (p-t)^2$, plus luck, which is whatever is left and averages zero.
"""


@cached
def played(field: Field, seed: int, stops: tuple[int, ...]) -> dict[int, OneTournament]:
    with slow_if_large(field):
        return question_by_question(field, seed, stops)


def settled(questions: int) -> Number[int]:
    return Number("asked", "Questions settled", questions, None, 1, questions, 1)


def scene(given: Given) -> Scene:
    field, seed = field_of(given), given[SEED]
    asked = given[settled(field.questions)]
    stops = tuple(sorted({asked, *np.linspace(1, field.questions, MOST_STOPS).round().astype(int).tolist()}))
    so_far, first = played(field, seed, stops), "Contestant 1" if field.is_level else "Most accurate"
    now, finish = so_far[asked], so_far[field.questions]
    code = code_for(
        field,
        f"now = fl.tournament.one_tournament(field, seed={seed}, asked={asked})",
        "print(now.winners[0] + 1, now.place[0])  # the leader's ability rank, and the most accurate one's place",
    )
    return Scene(
        f"One tournament, in which {contest(field)}. Each dot is one of them: {abilities(field)}. The higher the dot, "
        "the better their total Brier score so far.",
        standings(now, field, asked),
        standings_chart(now, finish, ranked=not field.is_level),
        "Simulated. The second chart splits two final scores. Part is unavoidable, as nobody knows the future. "
        "Error is the cost of missing the true chances. Luck is how the outcomes fell: below zero is good luck.",
        Details(METHOD, lambda: _table(now), code),
        [Handle.of(settled(field.questions), given, stops, seconds=min(12, len(stops) / 2))],
        lambda: [Picture(score_split_chart(finish, first), "Two final scores, split into their three parts")],
    )


def controls(given: Given) -> list[Part]:
    questions = given[QUESTIONS]
    again: Values = {SEED: (given[SEED] + 1) % (SEED.high + 1), settled(questions): questions}
    return field_controls({"Run another tournament": again, **MORE_QUESTIONS})


def standings(now: OneTournament, field: Field, asked: int) -> Finding:
    """Who leads once so many questions are settled, and why."""
    leader, size, over = now.winners[0], field.contestants, asked == field.questions
    when = "At the finish" if over else f"After {counted(asked, 'question')}"
    best_is = "" if field.is_level else f"The most accurate contestant is in place {now.place[0]:,}."
    if len(now.winners) > 1:
        tie = f"{when}, {len(now.winners):,} of the {size:,} contestants tie for first place."
        return Finding(tie, LEVEL_FIELD if field.is_level else best_is)
    if field.is_level:
        return Finding(LEVEL_FIELD, f"{when}, the best total is {now.score[leader]:,.2f}.")
    if leader == 0:
        verb = "wins" if over else "leads"
        return Finding(f"{when}, the most accurate contestant {verb}.", f"Their total is {now.score[0]:,.2f}.")
    error, luck = now.error[leader] - now.error[0], now.luck[0] - now.luck[leader]
    who = "winner" if over else "leader"
    return Finding(
        f"{when}, the {who} ranks {leader + 1} of {size:,} in ability.",
        f"{best_is} The {who}'s errors cost {score(abs(error), 2)} {'more' if error >= 0 else 'less'}, and "
        f"their luck was {score(abs(luck), 2)} {'better' if luck >= 0 else 'worse'}.",
    )


def standings_chart(now: OneTournament, finish: OneTournament, ranked: bool = True) -> Figure:
    """Everyone's lead over a perfect forecaster, on the scale that the `finish` needs."""
    rank, lead = np.arange(1, len(now.score) + 1), (now.perfect_score - now.score).round(3)
    leaders, leader = now.winners, now.winners[0]
    hover: Spec = {"hovertemplate": "Rank %{x}: %{y:+.2f}<extra></extra>", "cliponaxis": False}
    best = slice(1 if ranked else 0)
    traces = [
        style.points(rank, lead, "Contestants", style.faded(NEUTRAL, 0.7), size=6, **hover),
        style.points(rank[best], lead[best], "Most accurate", IDEAL, symbol="diamond", size=16, **hover),
        style.points(rank[leaders], lead[leaders], "First", WINNER, symbol="star", size=18, **hover),
    ]
    both = np.concatenate([lead, finish.perfect_score - finish.score, [0]])
    room = max(np.ptp(both), 0.1)
    title = "Winner" if now is finish else "Leader"
    labels = [
        beside(0, "A perfect forecaster"),
        style.callout(rank[leader], lead[leader], title, WINNER, across=-14 if leader > len(rank) / 2 else 14, up=22),
        *([style.callout(1, lead[0], "Most accurate", IDEAL, across=6, up=-60)] if ranked else []),
    ]
    return style.figure(
        traces,
        style.axis(ABILITY if ranked else CONTESTANT, range=[1 - 0.02 * len(rank), 1.02 * len(rank)]),
        style.axis(LEAD, range=[both.min() - 0.05 * room, both.max() + 0.15 * room]),
        height=style.HEIGHT,
        showlegend=False,
        shapes=[level(0, IDEAL)],
        annotations=labels,
    )


def score_split_chart(played: OneTournament, first: str = "Most accurate") -> Figure:
    """The winner's score beside that of the `first` contestant."""
    names, traces, ends = ["Unavoidable", "+ Error", "+ Luck", "= Score"], [], [0.0]
    for name, who, colour, hatch in [(first, 0, IDEAL, ""), ("Winner", played.winners[0], WINNER, "/")]:
        parts = [played.irreducible, played.error[who], played.luck[who], played.score[who]]
        labels = {"text": [score(part, 2) for part in parts], "textposition": "outside", "cliponaxis": False}
        trace = style.bars(parts, names, name, colour, orientation="h", hoverinfo="skip", **labels)
        trace["marker"]["pattern"] = {"shape": hatch, "fillmode": "overlay", "solidity": 0.15}
        traces.append(trace)
        ends += parts
    room = 0.3 * np.ptp(ends)
    return style.figure(
        traces,
        style.axis("Part of the total Brier score", zeroline=True, range=[min(ends) - room, max(ends) + room]),
        style.axis("", type="category", autorange="reversed"),
        height=290,
        barmode="group",
    )


def _table(now: OneTournament) -> pd.DataFrame:
    columns = ("rms_error", "place", "score", "irreducible", "error", "luck")
    return pd.DataFrame({"ability_rank": range(1, len(now.score) + 1)} | {name: getattr(now, name) for name in columns})


VIEW = View("One tournament", "How does one tournament go?", scene, controls)
