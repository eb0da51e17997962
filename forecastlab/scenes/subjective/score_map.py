"""Actual against subjective score, for the simulated forecaster or everyone in the data set."""

import math

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.core.scores import RULES, Rule
from forecastlab.core.wording import score
from forecastlab.records.analysis.assessment import GAP_LEVEL, REPLAYS, Luck
from forecastlab.records.analysis.track_records import mean_scores
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name, what_counts
from forecastlab.records.findings.track_record import certain_misses
from forecastlab.scenes import style
from forecastlab.scenes.dataset import DATA, example
from forecastlab.scenes.forecaster import CONFIDENCE, FORECASTS, TIMID
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import RULE, Values
from forecastlab.scenes.style import ACTUAL, GAP, IDEAL, WINNER, Figure, Spec
from forecastlab.scenes.subjective.many_forecasts import BOLDNESS
from forecastlab.scenes.whose import FORECASTERS, Chosen, one_forecaster, plotted_forecasters

METHOD = f"""
Each point is one forecaster's mean actual score against their mean subjective score. Calibrated forecasters lie along
the diagonal, give or take luck. The regions are matters of degree, and follow the conclusions of the Metaculus Journal
essay on subjective expected scores.

To judge luck, every outcome is redrawn {REPLAYS:,} times with the forecast as its true probability. A gap is more than
luck when the actual score is in the outer {GAP_LEVEL / 2:.2%} of those replays, on either side, and the calibration
test finds a fault too. This is Spiegelhalter's (1986) test, with simulation in place of its normal approximation, which
fails on few or extreme forecasts: `fl.gap_test`. The gap is blind to a steady lean toward yes or no.
"""
MOST_NAMES = 30


def scene(given: Given) -> Scene:
    chosen, rule = Chosen.of(given), given[RULE]
    scoring, luck = RULES[rule], chosen.compute(Luck.of, rule, chosen.seed)
    company = chosen.dataset or example(DATA.default)
    everyone = company.compute(mean_scores, rule)
    code = f"{chosen.code}\nprint(fl.subjective_{rule}(p).mean(), fl.{rule}_score(p, y).mean())"
    if chosen.source:
        # Their dot is worked out as everyone's is: through time, and over whole questions.
        own = everyone[everyone["forecaster"] == chosen.name].iloc[0]
        low, high = np.add(luck.usual, own["subjective"] - luck.subjective)
        luck = luck._replace(actual=own["score"], subjective=own["subjective"], usual=(max(low, 0), high))
        at = f".described(at={company.table.at!r})" if company.at_argument else ""
        code = f"{company.code()}\nscores = fl.mean_scores(table{at}, {rule!r}).set_index('forecaster')\n"
        code += f"print(*scores.loc[{chosen.name!r}])"
    others, left_out = plotted_forecasters(company, everyone)
    dot = pd.DataFrame([[chosen.name, luck.actual, luck.subjective]], columns=others.columns)
    scores = pd.concat([dot, others[others["forecaster"] != chosen.name]], ignore_index=True)
    rest = "the rest of the data set" if chosen.dataset else "a made-up club"
    low, high = luck.usual
    return Scene(
        "Each dot is a forecaster: the score that they counted on, against the one they got.",
        score_against_hope(chosen.name, luck, rule),
        score_map(scores, chosen.name, luck, scoring),
        f"{chosen.introduction} If the forecasts were exactly right, luck would keep the score within the bar, from "
        f"{low:.3f} to {high:.3f}, in 39 replays out of 40. The other dots are {rest}. "
        f"{what_counts(company.table)} {left_out}",
        Details(METHOD, lambda: scores, code),
        [] if chosen.source else [Handle.of(CONFIDENCE, given, BOLDNESS)],
    )


def score_against_hope(name: str, luck: Luck, rule: str) -> Finding:
    """Where a pair of scores falls on the map."""
    got, hoped, coin_flip = score(luck.actual), score(luck.subjective), RULES[rule].coin_flip
    side = "worse" if luck.actual > luck.subjective else "better"
    result = "and got just that" if got == hoped else f"but did {side}: {got}"
    headline = f"{name} counted on a {score_name(rule)} of {hoped}, {result}."
    if math.isinf(luck.actual):
        return Finding(headline, certain_misses(luck.wrong_certainties, name))
    if not luck.explains_the_gap:
        fault = "overconfidence" if side == "worse" else "underconfidence"
        return Finding(headline, f"The gap is more than luck. It points to {fault}, or a steady lean to yes or no.")
    if luck.subjective < 0.5 * coin_flip:
        reading = "low, so the questions were easy, and skill is hard to judge"
    elif luck.subjective < 0.8 * coin_flip:
        reading = "middling, as on a mix of easy and hard questions"
    else:
        reading = "high: hard questions, a poor forecaster, or one who hugs 50%"
    return Finding(headline, f"A gap of this size could be luck. The scores are {reading}.")


def score_map(scores: pd.DataFrame, highlight: str, luck: Luck, scoring: Rule) -> Figure:
    """Each forecaster's `score` against their `subjective` one, over what each region means."""
    coin_flip, rule_label = scoring.coin_flip, scoring.label
    finite = scores[np.isfinite(scores["score"])]
    top = float(np.max(1.08 * finite["score"].to_numpy(), initial=1.3 * coin_flip))
    edge = np.array([0, coin_flip])
    quiet = {"showlegend": False, "opacity": 0.09}
    traces = [
        style.band(edge, edge, [top, top], "", GAP, **quiet),
        style.band(edge, [0, 0], edge, "", ACTUAL, **quiet),
        style.line(edge, edge, "", IDEAL, dash="dot", width=2, hoverinfo="skip", showlegend=False),
        style.line([luck.subjective] * 2, luck.usual, "Luck", style.faded(WINNER, 0.45), width=8, hoverinfo="name"),
        *named_points(finite, (coin_flip, top), highlight),
    ]
    left, right = {"xanchor": "left", "align": "left"}, {"xanchor": "right", "align": "right"}
    regions = [
        (0.01, 1.17, "<b>Overconfident</b><br>worse than counted on", left),
        (0.99, 0.22, "<b>Underconfident</b><br>better than<br>counted on", right),
        (0.01, 0.42, "<b>Easy questions</b><br>skill unknown", left),
        (0.01, 0.95, "Always saying 50%", left),
        (0.99, 1.17, "<b>Hard questions</b><br>or hugging 50%", right),
    ]
    return style.figure(
        traces,
        style.axis(f"{rule_label} score counted on", range=[-0.05 * coin_flip, 1.05 * coin_flip]),
        style.axis(f"{rule_label} score they got", range=[0, top], showgrid=False),
        shapes=[style.level(coin_flip, dash="dash")],
        annotations=[style.label(x * coin_flip, y * coin_flip, text, **side) for x, y, text, side in regions],
    )


def named_points(scores: pd.DataFrame, spans: tuple[float, float], highlight: str) -> list[Spec]:
    """A point for each `forecaster`, with one singled out. `spans` are the lengths of the two axes."""
    names = np.array([style.literal(name, 28) for name in scores["forecaster"]], dtype=object)
    places, chosen = scores[["subjective", "score"]].to_numpy(float), (scores["forecaster"] == highlight).to_numpy()
    others = style.points(
        places[~chosen, 0], places[~chosen, 1], "", style.faded(ACTUAL, 0.75), size=9, showlegend=False
    )
    if len(scores) <= MOST_NAMES:
        others |= {"mode": "markers+text", "textposition": "top center", "cliponaxis": False}
        others["text"] = np.where(_has_room_above(places / spans), names, "")[~chosen].tolist()
    singled = style.points(
        places[chosen, 0], places[chosen, 1], "".join(names[chosen]), WINNER, symbol="diamond", size=14
    )
    hover = "%{hovertext}<br>Counted on %{x:.3f}<br>Scored %{y:.3f}<extra></extra>"
    return [
        trace | {"hovertext": names[rows].tolist(), "hovertemplate": hover}
        for trace, rows in ((others, ~chosen), (singled, chosen))
    ]


def _has_room_above(places: Floats) -> np.ndarray:
    """Whether a label over each point would be clear of the other points and their labels. The rest show on hover."""
    across, up = np.moveaxis(places[None] - places[:, None], -1, 0)
    return ((np.abs(across) < 0.13) & (up >= 0) & (up < 0.065)).sum(axis=1) == 1


TO_TRY: dict[str, Values] = {**TIMID, "What if there were only 30 forecasts?": {FORECASTS: 30}}
VIEW = View(
    "Score map", "Who scored as they expected?", scene, one_forecaster(TO_TRY), FORECASTERS, ["Is the gap just luck?"]
)
