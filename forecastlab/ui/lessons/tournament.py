"""The lesson on the tournament paradox."""

from dataclasses import replace

from forecastlab.charts.tournament.ways_out import rules_chart
from forecastlab.tournament.field import PAPER, Field
from forecastlab.ui.lessons.step import Lesson, Scale, Step
from forecastlab.ui.tournament import rules, winners
from forecastlab.ui.tournament.settings import QUESTIONS, SHARED_ERROR

RANK = Scale(1, PAPER.contestants, 1, "rank %d")


def _about_the_winner(field: Field, question: str, background: str, moral: str) -> Step:
    ranks = winners.simulated_ranks(field, 0, "wins")
    return Step(
        question,
        background,
        RANK,
        ranks.median,
        f"{winners.sentences(ranks, field)[1]} {moral}",
        winners.ranks_figure(ranks),
        "x",
        "Who wins?",
        {QUESTIONS: field.questions, SHARED_ERROR: round(100 * field.shared_error)},
    )


def the_paradox() -> Step:
    return _about_the_winner(
        PAPER,
        f"{PAPER.contestants} forecasters, {PAPER.questions} questions: how does the winner rank in ability?",
        f"Rank 1 knows every true probability. The last is typically {100 * PAPER.max_error:.0f} points off, and the "
        "rest are spread evenly between. The best score wins.",
        "The best all say nearly the same and score nearly the same. The middling scatter widely, and with so many of "
        "them, one is bound to scatter toward what happened.",
    )


def more_questions() -> Step:
    field = replace(PAPER, questions=1000)
    return _about_the_winner(
        field,
        f"Now ask {field.questions:,} questions. How does the winner rank?",
        f"With {PAPER.questions} questions, the typical winner ranked {winners.default_ranks().median}.",
        "Skill adds up in step with the questions, and luck only with their square root. More questions help, slowly.",
    )


def erring_together() -> Step:
    field = replace(PAPER, shared_error=0.9)
    return _about_the_winner(
        field,
        f"Back to {PAPER.questions} questions, but everyone reads the same news. How does the winner rank?",
        f"Real people err together. Here {field.shared_error:.0%} of each error is shared with everyone else.",
        "Shared error leaves fewer separate lottery tickets, which softens the paradox without ending it.",
    )


def another_rule() -> Step:
    medians = rules.simulated_rules(PAPER, 0)
    crowd = medians[medians["rule"] == "crowd"].set_index("shared_error")["median_rank"]
    return Step(
        "Ignore the outcomes, and reward whoever stays closest to the crowd's average. How does that winner rank?",
        "Everyone errs alone again. With no outcomes, there is no luck of the draw.",
        RANK._replace(high=PAPER.contestants // 2),
        crowd.iloc[0],
        "Independent errors cancel, so the crowd's average is close to the truth. But follow the line to the right: "
        f"when {crowd.index[-1]:.0%} of error is shared, the same rule picks rank {crowd.iloc[-1]}. Treat any single "
        "win as weak evidence of being the best.",
        rules_chart(medians, PAPER.contestants),
        "y",
        "Ways out",
        {QUESTIONS: PAPER.questions},
    )


LESSON = Lesson(
    "Skill or luck?",
    "Why the best forecaster almost never wins a tournament, and what an organiser can do about it.",
    [the_paradox, more_questions, erring_together, another_rule],
)
