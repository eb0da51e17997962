"""For organisers: how many questions a tournament needs."""

from forecastlab.charts.tournament.ways_out import plan_chart
from forecastlab.tournament.field import Field
from forecastlab.tournament.planner import Plan, plan_questions
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import Number
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.limits import MOST_FORECASTS, allowed, progress_bar
from forecastlab.ui.tournament.settings import MODEL, QUESTIONS, ability_note, code_for, field_controls
from forecastlab.wording import percent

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
METHOD = f"""{MODEL}
The search doubles the questions from 10, playing 4,000 tournaments at each size, until the goal is clearly passed.
The answer is read off between the last sizes, and its range comes from their 95% intervals. That range covers the
simulation's noise only: a real field's errors are unknown, so try several.
"""


def most_questions(field: Field) -> int:
    return min(max(QUESTIONS.options), allowed(field, MOST_FORECASTS) // field.contestants)


@cached
def planned(field: Field, goal: float, seed: int) -> Plan:
    with progress_bar("Trying longer and longer tournaments…") as progress:
        return plan_questions(field, goal, most_questions(field), seed=seed, progress=progress)


def sentences(plan: Plan, field: Field) -> tuple[str, str]:
    aim = f"the winner to be among the best {field.best_tenth} of {field.contestants:,}, {plan.goal:.0%} of the time"
    if field.best_tenth == 1:
        aim = f"the most accurate of {field.contestants} to win, {plan.goal:.0%} of the time"
    limit = f"{most_questions(field):,}"
    if plan.questions is None:
        reached = percent(plan.trials["chance"].iloc[-1])
        return (
            f"Even {limit} questions are too few for {aim}.",
            f"That is this page's limit for such a field, and the chance there is {reached}. "
            "Lower the goal, or try a field whose abilities differ more.",
        )
    if plan.high == plan.trials["questions"][0]:
        return f"As few as {plan.questions} questions are enough for {aim}.", "That is the shortest tournament tried."
    most = f"more than {limit}" if plan.high is None else f"{plan.high:,}"
    return (
        f"It takes about {plan.questions:,} questions for {aim}.",
        f"Allowing for the simulation's own noise, the number is from {plan.low:,} to {most}.",
    )


def view() -> None:
    main, controls = stage()
    with controls:
        goal = GOAL() / 100
        field, seed = field_controls(QUESTIONS)
    with main:
        if field.min_error == field.max_error:
            finding("Everyone is equally able, so no number of questions finds the best.", "Widen the gap in ability.")
            return
        plan = planned(field, goal, seed)
        headline, meaning = sentences(plan, field)
        finding(headline, meaning)
        chart(plan_chart(plan), alt=f"The chance of a winner from the best 10%, against questions. {headline}")
        note(f"Simulated, with 95% intervals. {ability_note(field)} Describe your own field under More settings.")
        code = code_for(
            field, f"plan_questions(field, goal={goal}, max_questions={most_questions(field)}, seed={seed})"
        )
        details(METHOD, lambda: plan.trials, code)
