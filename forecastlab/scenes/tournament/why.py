"""Why the paradox happens: error costs little at first, and buys a lot of spread."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.exact import Prospects, prospects
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import counted
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.style import ACTUAL, IDEAL, WINNER, Figure, Spec, beside, level
from forecastlab.scenes.tournament.field import (
    LEVEL_FIELD,
    MODEL,
    MORE_QUESTIONS,
    NOBODY_PERFECT,
    SHARED_ERROR,
    abilities,
    code_for,
    contest,
    field_controls,
    field_of,
)
from forecastlab.scenes.tournament.marks import ABILITY, LEAD
from forecastlab.scenes.work import cached

METHOD = f"""{MODEL}
**Why.** Over $m$ questions an error of $\\sigma$ costs $m\\sigma^2$ on average, but moves the score by about
$0.82\\,\\sigma\\sqrt{{m}}$ either way, compared with a perfect forecaster's on the same outcomes. For small errors the
second is the larger. The curves are calculated, with the cut-off, rather than simulated.

Shared error leaves each contestant's own range unchanged. It changes how many separate chances at luck the field has.
"""

prospects_of = cached(prospects)
UNUSED = (SHARED_ERROR, SEED)


def scene(given: Given) -> Scene:
    field = field_of(given, *UNUSED)
    outlook = prospects_of(field)
    code = code_for(field, "outlook = fl.tournament.prospects(field)", "print(outlook.threats)")
    lucky = "\nprint(outlook.luckiest + 1, outlook.behind[outlook.luckiest])" if outlook.luckiest else ""
    return Scene(
        f"{contest(field)}: {abilities(field)}. An error is also a gamble. Say 75% when the true chance is 65%, and "
        "whenever the event happens you beat the person who was right.",
        lucky_days(outlook, field),
        prospects_chart(outlook),
        "Exact. The lead is in total Brier score. A lucky day comes about one tournament in 40.",
        Details(METHOD, lambda: pd.DataFrame(vars(outlook)), code + lucky),
    )


def lucky_days(outlook: Prospects, field: Field) -> Finding:
    best = outlook.luckiest
    if field.is_level:
        return Finding(LEVEL_FIELD, f"A lucky day is worth {2 * outlook.spread[0]:,.2f} in total score to any of them.")
    if not outlook.threats:
        return Finding(
            "Even on a lucky day, no rival beats the most accurate contestant's usual score.",
            "Any further error costs more than the extra luck it brings.",
        )
    threats = f"{counted(outlook.threats, 'rival')} would, on a lucky day, beat the most accurate one's usual score."
    if best == 0:
        return Finding(
            threats,
            "The most accurate contestant still has the best lucky day of all, but gets it no more often than anyone "
            "else. Their rivals have many chances between them.",
        )
    return Finding(
        f"On a lucky day, the best score belongs to ability rank {best + 1}, not rank 1.",
        f"Their errors usually cost {outlook.behind[best]:,.2f} in score, but on a lucky day they point toward what "
        f"happens and earn back {2 * outlook.spread[best]:,.2f}. In all, {threats}",
    )


def prospects_chart(prospects: Prospects) -> Figure:
    rank, best = np.arange(1, len(prospects.behind) + 1), prospects.luckiest
    lucky, usual, unlucky = -prospects.lucky, -prospects.behind, -prospects.unlucky
    hover: Spec = {"hovertemplate": "Ability rank %{x}: %{y:+.2f}"}
    traces = [
        style.band(rank, unlucky, lucky, "Range of luck", ACTUAL),
        style.line(rank, usual, "On a usual day", ACTUAL, **hover),
        style.line(rank, lucky, "On a lucky day", WINNER, dash="dash", **hover),
        style.points([best + 1], [lucky[best]], "Best", WINNER, symbol="star", size=18, showlegend=False, **hover),
    ]
    room = max(lucky.max() - unlucky.min(), 0.1)
    return style.figure(
        traces,
        style.axis(ABILITY),
        style.axis(LEAD, range=[unlucky.min() - 0.03 * room, max(lucky.max(), 0) + 0.17 * room]),
        height=style.HEIGHT,
        shapes=[level(0, IDEAL)],
        annotations=[
            beside(0, "A perfect forecaster"),
            style.callout(best + 1, lucky[best], "The best lucky day", WINNER, across=14, up=20),
        ],
    )


VIEW = View("Why", "Why do the middling win?", scene, field_controls(MORE_QUESTIONS | NOBODY_PERFECT, *UNUSED))
