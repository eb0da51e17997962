"""The paradox on a data set: a simulated field like the real one."""

from dataclasses import replace

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.core.tournament.field import Field
from forecastlab.records.analysis.likeness import field_like
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import rank_chart
from forecastlab.ui.data import data_control
from forecastlab.ui.frame import Scene, caption, say, set_up, show, things_to_try
from forecastlab.ui.sections import details, more_settings, open_view, stage
from forecastlab.ui.settings import SEED
from forecastlab.ui.tournament import planner, winners
from forecastlab.ui.tournament.limits import MOST_FORECASTS
from forecastlab.ui.tournament.settings import (
    BEST_ERROR,
    CONTESTANTS,
    ERROR_RANGE,
    MODEL,
    QUESTIONS,
    abilities,
    arguments,
    contest,
)

TITLE = "Your field"
METHOD = f"""{MODEL}
**A field like yours** has as many people as your largest ranked group, and as many questions as they typically
answered. Its errors are chosen so that its people disagree as much as yours do, and so that their expected scores
spread as widely as yours do once luck is taken out. With few questions that spread is itself uncertain, so read the
answers as rough. An error that everyone shares cannot be seen, and is left out.
"""


def view() -> None:
    main, controls = stage()
    with controls:
        dataset = data_control(main)
        things_to_try({"What if a worthy winner half the time will do?": {planner.GOAL: 50}})
        goal = planner.GOAL() / 100
        with more_settings():
            seed = SEED()
    if dataset is None:
        return
    with main:
        try:
            real = dataset.compute(field_like)
        except InputError as error:
            say(paradox.no_field(str(error)))
            return
        field = _within_limits(real)
        smaller = " That is as large a field as this page plays." if field != real else ""
        set_up(f"We made up a field like that of “{dataset.title}”: {contest(field)}, and {abilities(field)}.{smaller}")
        ranks = winners.simulated(field, seed, "wins").ranks
        figure = rank_chart(ranks, winners.TOURNAMENTS, ranked=not field.is_level)
        show(Scene(paradox.in_a_field_like_yours(ranks, field), figure))
        if not field.is_level:
            say(paradox.questions_needed(planner.planned(field, goal, seed), field))
        caption("Simulated, so only as good as the likeness. Whiskers are 95% intervals.")
        _offer_to_explore(field)
        played = f"fl.simulate_tournament({arguments(field)}, tournaments={winners.TOURNAMENTS}, seed={seed})"
        like = f"fl.field_like(table{dataset.at_argument})  # gives the settings below"
        code = f"{dataset.code()}\nfield = {like}\nprint({played}.win_share[0])"
        details(METHOD, lambda: ranks.by_rank.rename(columns={"first": "from rank", "last": "to rank"}), code)


def _within_limits(field: Field) -> Field:
    contestants = min(field.contestants, CONTESTANTS.high)
    return replace(
        field, contestants=contestants, questions=min(field.questions, QUESTIONS.high, MOST_FORECASTS // contestants)
    )


def _offer_to_explore(field: Field) -> None:
    best, worst = round(100 * field.min_error), round(100 * field.max_error)
    if best <= BEST_ERROR.high and worst - best <= ERROR_RANGE.high:
        values = {
            CONTESTANTS: field.contestants,
            QUESTIONS: field.questions,
            BEST_ERROR: best,
            ERROR_RANGE: worst - best,
        }
        st.button(
            "Would another rule help this field?", key="onward_field", on_click=open_view, args=["Ways out", values]
        )
