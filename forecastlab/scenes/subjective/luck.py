"""The actual score, against the spread of scores that the forecaster's own probabilities predict."""

import math

from forecastlab.core.experiments import Spread
from forecastlab.core.wording import score
from forecastlab.records.analysis.assessment import Luck
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import certain_misses
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, SUBJECTIVE, Figure
from forecastlab.scenes.subjective.many_forecasts import mean_label


def whether_the_gap_is_luck(name: str, luck: Luck, rule: str) -> Finding:
    who = Subject(name)
    if math.isinf(luck.actual):
        headline = who.does(f"has an infinite {score_name(rule)}, which {who.their} own forecasts called impossible.")
        return Finding(headline, certain_misses(luck.wrong_certainties, name))
    low, high = luck.usual
    explanation = (
        f"If {who.their} forecasts were exactly right {who.they} would average {luck.subjective:.3f}, and land between "
        f"{low:.3f} and {high:.3f} in 39 replays out of 40. {who.they.capitalize()} scored {luck.actual:.3f}."
    )
    gap, side = score(abs(luck.actual - luck.subjective)), "worse" if luck.actual > luck.subjective else "better"
    if gap == score(0):
        return Finding(f"{name} scored just what {who.they} counted on.", explanation)
    verdict = "luck can explain" if luck.explains_the_gap else "is more than luck"
    return Finding(f"{name} scored {gap} {side} than {who.they} counted on, which {verdict}.", explanation)


def luck_chart(predicted: Spread, actual: float, rule_label: str) -> Figure:
    counts, edges, subjective = predicted
    middles = (edges[:-1] + edges[1:]) / 2
    hill = style.bars(middles, counts, "Scores in the replays", style.faded(SUBJECTIVE, 0.65), hoverinfo="skip")
    shapes, labels = (
        [style.vertical(subjective, SUBJECTIVE, "dot")],
        [mean_label(subjective, "Counted on", actual < subjective)],
    )
    reach = [edges[0], edges[-1]]
    if math.isfinite(actual):
        shapes.append(style.vertical(actual, ACTUAL, "solid"))
        labels.append(mean_label(actual, "Got", actual >= subjective))
        reach.append(actual)
    pad = 0.22 * (max(reach) - min(reach))
    x = style.axis(f"Mean {rule_label} score (lower is better)", range=[min(reach) - pad, max(reach) + pad])
    y = style.axis("Replays", range=[0, 1.25 * counts.max()])
    return style.figure([hill], x, y, showlegend=True, bargap=0.05, shapes=shapes, annotations=labels)
