"""Actual against subjective score, for the simulated forecaster or everyone in the data set."""

import pandas as pd

from forecastlab.core.scores import RULES
from forecastlab.records.analysis.assessment import Luck
from forecastlab.records.analysis.track_records import mean_scores
from forecastlab.records.findings.terms import what_counts
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.score_charts import score_map
from forecastlab.ui.data.choice import DATA, example
from forecastlab.ui.forecaster_settings import TIMID
from forecastlab.ui.frame import Scene, caption, set_up, show
from forecastlab.ui.sections import details
from forecastlab.ui.whose_forecasts import (
    Chosen,
    one_forecaster_view,
    plotted_forecasters,
)

METHOD = """
Each point is one forecaster's mean actual score against their mean subjective score. Calibrated forecasters lie along
the diagonal, give or take luck. The regions are matters of degree, and follow the conclusions of the Metaculus Journal
essay on subjective expected scores. The sentence calls a gap real only when redrawing the outcomes from the
forecaster's own probabilities rarely gives one as large.
"""


def view() -> None:
    one_forecaster_view(_show, TIMID)


def _show(chosen: Chosen, rule: str) -> None:
    scoring, luck = RULES[rule], chosen.compute(Luck.of, rule, chosen.seed)
    company = chosen.dataset or example(DATA.default)
    everyone = company.compute(mean_scores, rule)
    code = f"{chosen.code}\nprint(fl.subjective_{rule}(p).mean(), fl.{rule}_score(p, y).mean())"
    if chosen.source:
        # Their dot is worked out as everyone's is: through time, and over whole questions.
        own = everyone[everyone["forecaster"] == chosen.name].iloc[0]
        luck = luck._replace(actual=own["score"], subjective=own["subjective"])
        at = f".described(at={company.table.at!r})" if company.at_argument else ""
        code = f"{company.code()}\nscores = fl.mean_scores(table{at}, {rule!r}).set_index('forecaster')\n"
        code += f"print(*scores.loc[{chosen.name!r}])"
    others, left_out = plotted_forecasters(company, everyone)
    dot = pd.DataFrame([[chosen.name, luck.actual, luck.subjective]], columns=others.columns)
    scores = pd.concat([dot, others[others["forecaster"] != chosen.name]], ignore_index=True)
    set_up(
        f"{chosen.introduction} The map sets the score that forecasts count on against the one they get. "
        f"The other dots are {'the rest of the data set' if chosen.dataset else 'a made-up club'}."
    )
    finding = score_meaning.score_against_hope(chosen.name, luck, rule)
    show(Scene(finding, score_map(scores, chosen.name, scoring.coin_flip, scoring.label)))
    caption(f"Above the dotted line is worse than counted on. {what_counts(company.table)} {left_out}")
    details(METHOD, lambda: scores, code)
