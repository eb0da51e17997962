"""The four questions that the lab answers, each with a live picture and a way in."""

import plotly.graph_objects as go
import streamlit as st

from forecastlab.aggregation.methods import aggregate
from forecastlab.aggregation.probes import show_working
from forecastlab.charts.aggregation import crowd_chart
from forecastlab.reading.typed_crowd import read_crowd
from forecastlab.ui.aggregators import one_crowd
from forecastlab.ui.aggregators.controls import TYPED
from forecastlab.ui.calibration.assessment import Drawing, assess_simulated, curves_figure
from forecastlab.ui.navigation import link
from forecastlab.ui.sections import chart
from forecastlab.ui.subjective import meaning
from forecastlab.ui.tournament import winners
from forecastlab.ui.whose_forecasts import SIMULATED, Simulated

PICTURE_HEIGHT = 330


def view() -> None:
    with st.grid(2, min_column_width=340, gap="medium"):
        _card("subjective_scores", "What does a score mean?", *_score())
        _card("calibration", "Does 70% mean 70%?", *_calibration())
        _card("aggregators", "How do you combine a crowd?", *_crowd())
        _card("tournament", "Was the winner skilled, or lucky?", *_tournament())
        with st.card("Bring your own forecasts", icon=":material/upload_file:"):
            st.markdown("Drop in a spreadsheet or an export. Learn who did best, and whether it was luck. No account.")
            link("your_forecasts")
        with st.card("Learn it, or teach it", icon=":material/school:"):
            st.markdown("Four short guess-then-see lessons, and a live room that a class joins from their phones.")
            link("workshop")


def _card(name: str, question: str, sentence: str, figure: go.Figure) -> None:
    with st.container(border=True, height="stretch"):
        st.subheader(question, anchor=False)
        st.markdown(sentence)
        st.space("stretch")
        chart(figure, sentence, height=PICTURE_HEIGHT)
        link(name)


def _score() -> tuple[str, go.Figure]:
    headline, _, figure = meaning.reading(meaning.SCORE.default, "brier")
    return f"A score is a penalty for missing what happened, so lower is better. {headline}", figure


def _calibration() -> tuple[str, go.Figure]:
    assessment = assess_simulated(Simulated(), Drawing())
    surest = assessment.curve.iloc[-1]
    example = f"What they call {surest.forecast:.0%} happens {surest.observed:.0%} of the time."
    return f"{assessment.verdict} {example}", curves_figure({SIMULATED: assessment})


def _crowd() -> tuple[str, go.Figure]:
    forecasts, method = read_crowd(TYPED.default, "auto").forecasts, one_crowd.METHOD.default
    aggregates = aggregate(forecasts)
    sentence = f"{one_crowd.headline(aggregates)} Each diamond is one way of averaging the same forecasts."
    return sentence, crowd_chart(show_working(forecasts, method), aggregates, method, False)


def _tournament() -> tuple[str, go.Figure]:
    ranks = winners.default_ranks()
    return " ".join(winners.sentences(ranks)), winners.ranks_figure(ranks)
