"""Any two forecasters, on the questions that both answered."""

import numpy as np

from forecastlab.core.ranking.contrasts import POWER
from forecastlab.core.scores import RULES
from forecastlab.core.wording import gap_size, interval, percent, score, short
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
    details = Details(METHOD, lambda: pair.by_question, code(given, "compare_forecasters", f"{first!r}, {second!r}"))
    return together([duel(pair)], details)


def duel(pair: Comparison) -> Scene:
    ahead, behind = (pair.by_question["difference"] < 0).sum(), (pair.by_question["difference"] > 0).sum()
    caption = (
        f"Each dot is a question, and larger dots are several. {short(pair.first)} scored better on {ahead:,}, and "
        f"{short(pair.second)} on {behind:,}."
    )
    return Scene("", head_to_head(pair), question_by_question(pair), caption)


def head_to_head(pair: Comparison) -> Finding:
    (best, ahead), (worst, behind) = sorted([(pair.first_score, pair.first), (pair.second_score, pair.second)])
    ahead, behind, name = short(ahead), short(behind), score_name(pair.rule, pair.adjusted)
    scores = f"{score(best)} and {score(worst)}" if score(best) != score(worst) else f"both {score(best)}"
    lines = [f"On {questions_judged(pair)} their {name}s are {scores}; lower is better."]
    if as_good_as_tied(pair):
        return Finding(f"{ahead} and {behind} are {'as good as tied' if pair.difference else 'level'}.", lines[0])
    most = RULES[pair.rule].bounds[1]
    ends = sorted(np.clip([pair.low, pair.high], -most, most) * np.sign(pair.difference))
    lines += [f"The lead is {gap_size(pair.difference)} (95% interval {interval(*ends)}).", chance_of_lead(pair)]
    if not pair.separated:
        lines.append(f"If the lead is real, {more_questions(pair)} would give an {percent(POWER)} chance to prove it.")
    verdict = "by more than luck explains" if pair.separated else "but that could be luck"
    return Finding(f"{ahead} beat {behind}, {verdict}.", " ".join(lines))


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
