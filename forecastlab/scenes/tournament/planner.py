"""For organisers: how many questions a tournament needs."""

import numpy as np

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.winners import Plan, plan_from, plan_questions
from forecastlab.core.wording import percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Offer, Scene, View
from forecastlab.scenes.settings import SEED, Number, Values
from forecastlab.scenes.style import ACTUAL, SUBJECTIVE, WINNER, Figure, above, level
from forecastlab.scenes.tournament import winners
from forecastlab.scenes.tournament.field import (
    CONTESTANTS,
    MODEL,
    MOST_FORECASTS,
    QUESTIONS,
    abilities,
    allowed,
    code_for,
    field_controls,
    field_of,
)
from forecastlab.scenes.work import cached, slow

GOAL = Number(
    "goal",
    "Chance of a worthy winner",
    80,
    "How sure you want to be that the winner is among the most accurate 10% of the field.",
    20,
    95,
    5,
    "%d%%",
)
GOALS = range(20, 91, 5)
"""Where the handle stops. One search serves them all, and a higher goal would double its cost."""
METHOD = f"""{MODEL}
The search doubles the questions from 10, with 4,000 tournaments a size, until the goal and 90% are clearly passed.
The answer is read off between the last sizes, and its range comes from their 95% intervals. That range covers the
simulation's noise only: a real field's errors are unknown, so try several.
"""


def most_questions(field: Field) -> int:
    return min(QUESTIONS.high, allowed(field, MOST_FORECASTS) // field.contestants)


@cached
def planned(field: Field, goal: float, seed: int) -> Plan:
    with slow("Trying longer and longer tournaments…") as progress:
        return plan_questions(field, goal, most_questions(field), seed=seed, progress=progress)


def scene(given: Given) -> Scene:
    field, goal, seed = field_of(given, QUESTIONS), given[GOAL] / 100, given[SEED]
    set_up = (
        f"You want the prize to go to one of the best tenth of {field.contestants:,}. Drag how sure you want to be."
    )
    if field.is_level:
        return Scene(set_up, Finding("Everyone is equally able, so no number of questions finds the best."))
    plan = plan_from(planned(field, max(goal, GOALS[-1] / 100), seed).trials, goal)
    answer: Values = {QUESTIONS: plan.questions, winners.PLAYED: winners.TOURNAMENTS, winners.COUNTED: "wins"}
    onward = [Offer(f"See who wins with {plan.questions:,} questions", answer, winners.TITLE)] if plan.questions else []
    call = f"plan_questions(field, goal={goal}, max_questions={most_questions(field)}, seed={seed})"
    return Scene(
        set_up,
        questions_needed(plan, field),
        plan_chart(plan),
        f"Simulated, with 95% intervals, for a field in which {abilities(field)}. Change it under More settings.",
        Details(METHOD, lambda: plan.trials, code_for(field, f"print(fl.tournament.{call}.questions)")),
        [Handle.of(GOAL, given, GOALS, place=lambda stop: (np.log10(15), stop / 100))],
        lambda: onward,
    )


def questions_needed(plan: Plan, field: Field) -> Finding:
    who = f"the winner to be among the best {field.best_tenth} of {field.contestants:,}"
    if field.best_tenth == 1:
        who = f"the most accurate of {field.contestants} to win"
    aim, longest = f"{who}, {plan.goal:.0%} of the time", plan.trials.iloc[-1]
    if plan.questions is None:
        return Finding(
            f"Even {longest['questions']:,.0f} questions are too few for {aim}.",
            f"That is this page's limit for such a field, and the chance there is {percent(longest['chance'])}. "
            "Lower the goal, or try a field whose abilities differ more.",
        )
    if plan.high == plan.trials["questions"][0]:
        return Finding(f"As few as {plan.questions} questions are enough for {aim}.", "No shorter one was tried.")
    most = f"more than {longest['questions']:,.0f}" if plan.high is None else f"{plan.high:,}"
    return Finding(
        f"It takes about {plan.questions:,} questions for {aim}.",
        f"Chance in the simulation leaves {plan.low:,} to {most} open." if most != f"{plan.low:,}" else "",
    )


def plan_chart(plan: Plan) -> Figure:
    answer = [] if plan.questions is None else [plan.questions]
    sizes, chance, low, high = plan.trials[["questions", "chance", "low", "high"]].to_numpy().T
    curve = style.line(sizes, chance, "", ACTUAL, mode="lines+markers", hovertemplate="%{x} questions: %{y:.0%}")
    curve["line"]["shape"] = "spline"
    return style.figure(
        [curve | {"error_y": style.whiskers(chance, low, high, ACTUAL)}],
        style.axis(
            "Questions",
            type="log",
            range=np.log10([9, 1.2 * sizes.max()]).tolist(),
            tickvals=[10, 30, 100, 300, 1_000, 3_000, 10_000],
            tickformat=",",
        ),
        style.axis("Chance of a worthy winner", **style.PROBABILITY_AXIS),
        shapes=[level(plan.goal, SUBJECTIVE), *(style.vertical(size, WINNER) for size in answer)],
        annotations=[
            style.label(
                np.log10(15), plan.goal, f"<b>Your goal: {plan.goal:.0%}</b>", xanchor="left", xshift=14, yshift=-13
            ),
            *(
                above(np.log10(size), f"<b>{size:,} questions</b>", xanchor="right" if size > 100 else "left")
                for size in answer
            ),
        ],
    )


VIEW = View(
    "Planner",
    "How many questions are enough?",
    scene,
    field_controls(
        {"What about a club of 40?": {CONTESTANTS: 40}, "What if you must be 95% sure?": {GOAL: 95}}, QUESTIONS
    ),
)
