"""The gap is not a score to aim at: saying 50% closes it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecastlab import wording
from forecastlab.charts.scores import gaming_chart
from forecastlab.forecaster import Forecaster, gamed_scores
from forecastlab.scores import RULES
from forecastlab.ui.forecaster_settings import CONFIDENCE, NOISE
from forecastlab.ui.sections import chart, details, more_settings, stage
from forecastlab.ui.settings import RULE, Number
from forecastlab.ui.text import finding, note

SHRUGS = Number(
    "shrugs", "Answers replaced by 50%", 75, "The share of questions given 50% without a look.", 0, 100, 5, "%d%%"
)
METHOD = """
A forecast of 50% always scores exactly what it expects to. So replacing a random share $s$ of the answers with 50%
multiplies the gap by $1 - s$, and moves the actual score the same share of the way to that of a coin flip. These are
exact means, not simulations. The Brier and log scores are *proper*: honesty is the best policy. The gap is not.
"""


def demonstration(forecaster: Forecaster, share: float, rule: str) -> tuple[str, str, go.Figure, pd.DataFrame]:
    honest, label = forecaster.mean_scores(rule=rule), RULES[rule].label
    now = gamed_scores(honest, share, rule)
    path = pd.DataFrame({"share": each, **gamed_scores(honest, each, rule)._asdict()} for each in np.arange(21) / 20)
    before, after = wording.score(honest.actual), wording.score(now.actual)
    verb = "worsens" if now.actual > honest.actual else "improves"
    change = f"stays at {after}" if before == after else f"{verb} from {before} to {after}"
    was, left = wording.score(honest.gap), wording.score(now.gap)
    gap = f"leaves the gap at {left}" if was == left else f"takes the gap from {was} to {left}"
    return (
        f"Saying 50% on {share:.0%} of the questions {gap}.",
        f"Meanwhile the real {label} score {change}. Anyone can close the gap by knowing nothing, so use it to "
        "understand a score and never to rank people.",
        gaming_chart(path, share, now, label),
        path,
    )


def view() -> None:
    main, controls = stage()
    with controls:
        share, rule = SHRUGS() / 100, RULE()
        with more_settings():
            forecaster = Forecaster(CONFIDENCE(), NOISE())
    with main:
        headline, explanation, figure, path = demonstration(forecaster, share, rule)
        finding(headline, explanation)
        chart(figure, f"Both scores as more answers become 50%. {headline}")
        note("A simulated forecaster. The gap is the actual score minus the subjective one; lower scores are better.")
        code = (
            f"honest = fl.{forecaster!r}.mean_scores(rule={rule!r})\nprint(fl.gamed_scores(honest, {share}, {rule!r}))"
        )
        details(METHOD, lambda: path, code)
