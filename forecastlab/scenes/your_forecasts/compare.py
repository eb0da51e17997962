"""Any two forecasters, on the questions that both answered."""

import numpy as np

from forecastlab.core.ranking.paired import POWER
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, listed, percent, score, short, with_article
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import as_good_as_tied, chance_of_gap, more_questions, questions_judged
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import SHORT_NAME, code, name_menu, review_of, together

MOST_DOTS = 2_000
METHOD = """
The gap is the mean difference in score on the questions that both answered (on all, where a skip counts as the
average), tested with a paired *t*-test
(Diebold and Mariano 1995). A bold forecaster wins every question until the first upset, so the variance is never taken
to be less than the outcomes alone would give if the truth lay midway between the two forecasts.

The interval and the verdict both allow for the number of pairs one could have picked (Bonferroni).
The number of questions needed supposes that the true gap is the one seen, so it
is rough, and it is infinite if the two are in truth equal.
"""


def menus(given: Given) -> list[Setting[str]]:
    names = review_of(given).leaderboard["forecaster"]
    return [name_menu(given, "Compare", "first", names), name_menu(given, "with", "second", names, 1)]


def scene(given: Given) -> Scene:
    first, second = (given[menu] for menu in menus(given))
    if first == second:
        return Scene("", Finding("Pick two different forecasters."))
    pair = review_of(given).comparison(first, second)
    if pair is None:
        apart = f"{short(first)} and {short(second)} have no question in common."
        return Scene("", Finding(apart, "Their scores cannot be compared."))
    ahead, behind = (pair.by_question["difference"] < 0).sum(), (pair.by_question["difference"] > 0).sum()
    counts = Finding(
        f"{short(first)} scored better on {counted(ahead, 'question')}, and {short(second)} on {behind:,}.",
        "Each dot is a question; larger dots are several. Far from the diagonal, the two disagreed.",
    )
    details = Details(METHOD, lambda: pair.by_question, code(given, "compare_forecasters", f"{first!r}, {second!r}"))
    return together([duel(pair), Scene("", counts, question_by_question(pair))], details)


def duel(pair: Comparison) -> Scene:
    return Scene("", head_to_head(pair), gap(pair))


def head_to_head(pair: Comparison) -> Finding:
    shared = questions_judged(pair)
    (best, ahead), (worst, behind) = sorted([(pair.first_score, pair.first), (pair.second_score, pair.second)])
    name = score_name(pair.rule, pair.adjusted)
    if not pair.difference:
        names = listed([short(pair.first), short(pair.second)])
        return Finding(f"{names} are level on their {shared}.", f"Both have {with_article(name)} of {score(best)}.")

    verdict = "by more than luck explains" if pair.separated else "but that could be luck"
    scores = f"{score(best)} and {score(worst)}" if score(best) != score(worst) else "under 0.001 apart"
    lines = [f"Their {name}s are {scores}; lower is better.", chance_of_gap(pair)]
    if as_good_as_tied(pair):
        return Finding(f"{short(ahead)} and {short(behind)} are as good as tied.", " ".join(lines))
    if not pair.separated:
        lines.append(f"If the gap is real, {more_questions(pair)} would give an {percent(POWER)} chance to prove it.")
    return Finding(f"{short(ahead)} beat {short(behind)}, {verdict}.", " ".join(lines))


def gap(pair: Comparison) -> Figure:
    """The difference in score with its interval, against no difference."""
    worst = RULES[pair.rule].bounds[1]
    low, high = max(pair.low, -worst), min(pair.high, worst)
    reach = 1.15 * max(abs(low), abs(high), 0.001)
    first, second = (style.literal(name, SHORT_NAME) for name in (pair.first, pair.second))
    return style.figure(
        [
            style.line([low, high], [0, 0], "95% interval", style.faded(style.ACTUAL, 0.4), width=10, hoverinfo="x"),
            style.points([pair.difference], [0], "Gap", style.ACTUAL, size=16, hovertemplate="%{x:.4f}"),
        ],
        style.axis(f"Gap in {score_name(pair.rule, pair.adjusted)}", range=[-reach, reach]),
        style.axis("", visible=False, range=[-1, 2]),
        height=190,
        shapes=[style.vertical(0)],
        annotations=[
            style.label(-reach, 1.4, f"← {first} better", xanchor="left"),
            style.label(reach, 1.4, f"{second} better →", xanchor="right"),
        ],
    )


def question_by_question(pair: Comparison) -> Figure:
    """The chance that each gave to what happened, with questions that nearly coincide drawn as one larger dot."""
    shared = pair.by_question
    given = shared[["first", "second"]].add(shared["outcome"] - 1, axis=0).abs()
    step = 0.01 if len(shared) <= MOST_DOTS else 0.025
    dots = (given / step).round().assign(ahead=np.sign(shared["difference"])).value_counts().reset_index()
    dots["size"] = 7 + 13 * np.sqrt((dots["count"] - 1) / max(dots["count"].max(), 10))
    first, second = (style.literal(name, SHORT_NAME) for name in (pair.first, pair.second))
    sides = {
        -1: (f"{first} better", *style.SERIES[0][:2]),
        1: (f"{second} better", *style.SERIES[1][:2]),
        0: ("Level", style.NEUTRAL, "diamond"),
    }
    traces = [style.line([0, 1], [0, 1], "", style.NEUTRAL, dash="dash", width=1, showlegend=False, hoverinfo="skip")]
    for side, (name, colour, symbol) in sides.items():
        if len(own := dots[dots["ahead"] == side]):
            x, y = (own[column].to_numpy() * step for column in ("first", "second"))
            label = f"{name} ({own['count'].sum():,})"
            hover = {
                "customdata": own["count"].tolist(),
                "hovertemplate": "%{x} and %{y}: %{customdata}<extra></extra>",
            }
            size = own["size"].tolist()
            traces.append(style.points(x, y, label, style.faded(colour, 0.7), symbol=symbol, size=size, **hover))
    x_axis, y_axis = (
        style.axis(f"{name}'s chance for what happened", **style.PROBABILITY_AXIS) for name in (first, second)
    )
    return style.figure(traces, x_axis, y_axis, height=420, showlegend=True)


VIEW = View("Compare two", "Compare two", scene, menus, data=True)
