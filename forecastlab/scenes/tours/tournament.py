"""The tour of the tournament paradox."""

from dataclasses import replace

import numpy as np

from forecastlab.core.tournament.field import PAPER, Field
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN
from forecastlab.scenes import style
from forecastlab.scenes.style import IDEAL, NEUTRAL, Figure
from forecastlab.scenes.tournament.rules import rules_chart, simulated_rules
from forecastlab.scenes.tournament.winners import ABILITY, rank_chart, simulated, who_wins
from forecastlab.scenes.tours.step import Scale, Step, Tour

RANK = Scale(1, PAPER.contestants, 1, "rank %d")


def abilities_chart(field: Field) -> Figure:
    """How far off each contestant is."""
    rank, points = np.arange(1, field.contestants + 1), 100 * field.rms_error
    dots = style.points(rank, points, "Contestants", NEUTRAL, size=4, hovertemplate="Rank %{x}: %{y:.0f} points off")
    return style.figure(
        [dots],
        style.axis(ABILITY, range=[0.5, field.contestants + 0.5]),
        style.axis("Points off the true chance"),
        annotations=[
            style.callout(1, points[0], "The best", IDEAL, across=40, up=0),
            style.callout(rank[-1], points[-1], "The worst", NEUTRAL, across=-40, up=0),
        ],
    )


def _about_the_winner(field: Field, question: str, background: str, reason: str, moral: str) -> Step:
    ranks, at_first = (simulated(each, 0, "wins").ranks for each in (field, PAPER))
    return Step(
        question,
        background,
        RANK,
        ranks.median,
        f"{who_wins(ranks, field, TOURNAMENTS_SHOWN).explanation} {reason}",
        moral,
        abilities_chart(field) if field == PAPER else rank_chart(at_first, TOURNAMENTS_SHOWN, "Won in step 1"),
        rank_chart(ranks, TOURNAMENTS_SHOWN),
        "x",
        {"view": "Who wins?", "questions": str(field.questions), "shared_error": f"{100 * field.shared_error:.0f}"},
    )


def the_paradox() -> Step:
    return _about_the_winner(
        PAPER,
        f"{PAPER.contestants} people forecast {PAPER.questions} questions. How does the winner rank in ability?",
        f"We made them up, so we know. Rank 1 knows every true chance, the last is {100 * PAPER.max_error:.0f} points "
        "off, and the rest are spread evenly between. The best score wins.",
        "The best all score nearly the same. The middling scatter, and one of them scatters toward what happened.",
        "In a big field, the winner is usually someone decent who got lucky.",
    )


def more_questions() -> Step:
    field = replace(PAPER, questions=1000)
    return _about_the_winner(
        field,
        f"Now ask {field.questions:,} questions. How does the typical winner rank?",
        f"The picture shows who won with {PAPER.questions} questions. Which way will it move, and how far?",
        "Skill adds up in step with the questions, and luck only with their square root.",
        "More questions help, but slowly.",
    )


def erring_together() -> Step:
    field = replace(PAPER, shared_error=0.9)
    return _about_the_winner(
        field,
        f"Back to {PAPER.questions} questions, but everyone reads the same news. How does the typical winner rank?",
        f"The picture shows who won when each erred alone. Now {field.shared_error:.0%} of each error is shared.",
        "Shared error leaves fewer separate chances to get lucky.",
        "Erring together softens the paradox, without ending it.",
    )


def another_rule() -> Step:
    alone, together = (simulated_rules(replace(PAPER, shared_error=shared), 0) for shared in (0.0, 0.9))
    rank, shared_rank = (each.set_index("rule")["median_rank"]["crowd"] for each in (alone, together))
    return Step(
        "Ignore the outcomes, and reward whoever stays closest to the crowd's average. How does that winner rank?",
        "The bars are two usual rules, when everyone errs alone.",
        RANK._replace(high=PAPER.contestants // 2),
        rank,
        f"Separate errors cancel in the average. But when 90% of error is shared, this rule picks rank {shared_rank}.",
        "No rule is safe, so treat any single win as weak evidence.",
        rules_chart(alone[:2], PAPER.contestants),
        rules_chart(alone, PAPER.contestants),
        "x",
        {"view": "Ways out"},
    )


TOUR = Tour(
    "Skill or luck?",
    "Why the best forecaster almost never wins a tournament, and what an organiser can do about it.",
    [the_paradox, more_questions, erring_together, another_rule],
)
