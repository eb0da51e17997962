"""For organisers: how many questions a tournament needs."""

import streamlit as st

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.planner import Plan, plan_questions
from forecastlab.records.findings import Finding
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.ways_out_charts import plan_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, say, set_up, show
from forecastlab.ui.sections import details, open_view, stage
from forecastlab.ui.settings import Number
from forecastlab.ui.tournament import winners
from forecastlab.ui.tournament.limits import MOST_FORECASTS, allowed, progress_bar
from forecastlab.ui.tournament.settings import CONTESTANTS, MODEL, QUESTIONS, abilities, code_for, field_controls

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
    return min(QUESTIONS.high, allowed(field, MOST_FORECASTS) // field.contestants)


@cached
def planned(field: Field, goal: float, seed: int) -> Plan:
    with progress_bar("Trying longer and longer tournaments…") as progress:
        return plan_questions(field, goal, most_questions(field), seed=seed, progress=progress)


def view() -> None:
    main, controls = stage()
    with controls:
        goal = GOAL() / 100
        field, seed = field_controls({"What about a club of 40?": {CONTESTANTS: 40}}, QUESTIONS)
    with main:
        set_up(
            f"You are organising a contest for {field.contestants:,} people, in which {abilities(field)}. You want "
            "the prize to go to one of the best tenth. How many questions must you ask?"
        )
        if field.is_level:
            say(Finding("Everyone is equally able, so no number of questions finds the best."))
            return
        plan = planned(field, goal, seed)
        show(Scene(paradox.questions_needed(plan, field), plan_chart(plan)))
        if plan.questions:
            answer = {QUESTIONS: plan.questions, winners.PLAYED: winners.TOURNAMENTS, winners.COUNTED: "wins"}
            label = f"See who wins with {plan.questions:,} questions"
            st.button(label, type="primary", key="onward_plan", on_click=open_view, args=[winners.TITLE, answer])
        caption("Simulated, with 95% intervals. Describe your own field under More settings.")
        call = f"plan_questions(field, goal={goal}, max_questions={most_questions(field)}, seed={seed})"
        details(METHOD, lambda: plan.trials, code_for(field, f"print(fl.tournament.{call}.questions)"))
