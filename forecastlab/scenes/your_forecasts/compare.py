"""Any two forecasters, on the questions that both answered."""

import numpy as np

from forecastlab.core.ranking.contrasts import POWER
from forecastlab.core.scores import RULES
from forecastlab.core.wording import counted, percent, score, short
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.findings import Finding
from forecastlab.records.findings.answers import as_good_as_tied, chance_of_lead, more_questions, questions_judged
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import SHORT_NAME, code, name_menu, review_of, together

DOT_STEP = 0.02
METHOD = """
The lead is the mean difference in score on the questions that both answered (on all, where a skip counts as the
average), tested with a paired *t*-test (Diebold and Mariano 1995). A bold forecaster wins every question until the
first upset, so the variance is never taken to be less than the outcomes alone would give if the truth lay midway.

The interval and the verdict both allow for the number of pairs one could have picked (Bonferroni). The number of
questions needed supposes that the true lead is the one seen, so it is rough.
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
    return Scene("", head_to_head(pair), lead_chart(pair))


def head_to_head(pair: Comparison) -> Finding:
    (best, ahead), (worst, behind) = sorted([(pair.first_score, pair.first), (pair.second_score, pair.second)])
    ahead, behind, name = short(ahead), short(behind), score_name(pair.rule, pair.adjusted)
    scores = f"{score(best)} and {score(worst)}" if score(best) != score(worst) else f"both {score(best)}"
    lines = [f"On {questions_judged(pair)} their {name}s are {scores}; lower is better.", chance_of_lead(pair)]
    if as_good_as_tied(pair):
        return Finding(f"{ahead} and {behind} are {'as good as tied' if pair.difference else 'level'}.", lines[0])
    if not pair.separated:
        lines.append(f"If the lead is real, {more_questions(pair)} would give an {percent(POWER)} chance to prove it.")
    verdict = "by more than luck explains" if pair.separated else "but that could be luck"
    return Finding(f"{ahead} beat {behind}, {verdict}.", " ".join(lines))


def lead_chart(pair: Comparison) -> Figure:
    """The difference in score with its interval, against no difference."""
    worst = RULES[pair.rule].bounds[1]
    low, high = max(pair.low, -worst), min(pair.high, worst)
    reach = 1.15 * max(abs(low), abs(high), 0.001)
    first, second = (style.literal(name, SHORT_NAME) for name in (pair.first, pair.second))
    return style.figure(
        [
            style.line([low, high], [0, 0], "95% interval", style.faded(style.ACTUAL, 0.4), width=10, hoverinfo="x"),
            style.points([pair.difference], [0], "Difference", style.ACTUAL, size=16, hovertemplate="%{x:.4f}"),
        ],
        style.axis(f"Difference in {score_name(pair.rule, pair.adjusted)}", range=[-reach, reach]),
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
    given = pair.by_question[["first", "second"]].add(pair.by_question["outcome"] - 1, axis=0).abs()
    x, y, count = ((given / DOT_STEP).round() * DOT_STEP).value_counts().reset_index().to_numpy().T
    size = 7 + 13 * np.sqrt((count - 1) / max(count.max(), 10))
    hover = {"customdata": count, "hovertemplate": "%{x} and %{y}: %{customdata}<extra></extra>"}
    first, second = (style.literal(name, SHORT_NAME) for name in (pair.first, pair.second))
    return style.figure(
        [
            style.line([0, 1], [0, 1], "", style.NEUTRAL, dash="dash", width=1, hoverinfo="skip"),
            style.points(x, y, "Questions", style.faded(style.ACTUAL, 0.6), size=size, **hover),
        ],
        style.axis(f"{first}'s chance for what happened", **style.PROBABILITY_AXIS),
        style.axis(f"{second}'s chance for what happened", **style.PROBABILITY_AXIS),
        showlegend=False,
        annotations=[style.label(0.8, 0.03, f"{first} better"), style.label(0.2, 0.97, f"{second} better")],
    )


VIEW = View("Compare two", "Compare two", scene, menus, data=True)
