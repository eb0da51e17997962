"""The actual score, against the spread of scores that the forecaster's own probabilities predict."""

from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.scores import RULES
from forecastlab.records.analysis.assessment import REPLAYS, Luck
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.score_charts import luck_chart
from forecastlab.ui.forecaster_settings import FORECASTS
from forecastlab.ui.frame import Scene, caption, set_up, show
from forecastlab.ui.sections import details
from forecastlab.ui.whose_forecasts import Chosen, one_forecaster_view

METHOD = f"""
Every outcome is redrawn {REPLAYS:,} times, with the forecast as its true probability, and the forecasts are scored
against each draw. The gap counts as more than luck when the actual score is in the outer {SIGNIFICANCE / 2:.1%} on
either side. This is Spiegelhalter's (1986) test, with simulation in place of its normal approximation, which fails on
few or extreme forecasts. The gap is blind to a steady lean toward yes or no; the Calibration Plots page tests for that
too.
"""


def view() -> None:
    one_forecaster_view(_show, {"What if there were only 30 forecasts?": {FORECASTS: 30}})


def _show(chosen: Chosen, rule: str) -> None:
    luck = chosen.compute(Luck.of, rule, chosen.seed)
    set_up(
        f"{chosen.introduction} Even honest forecasts can have a bad run. So we replay the questions {REPLAYS:,} "
        "times, in a world where every forecast is exactly right."
    )
    finding = score_meaning.whether_the_gap_is_luck(chosen.name, luck, rule)
    show(Scene(finding, luck_chart(luck.predicted, luck.actual, RULES[rule].label)))
    caption(f"The replays are simulated. A real score outside their hill is more than luck. {chosen.what_is_drawn}")
    call = "record.gap_test(" if chosen.source else "fl.gap_test(p, y, "
    code = f"{chosen.code}\ntest = {call}{rule!r}, {REPLAYS}, {chosen.seed})\n"
    code += "print(test.subjective, test.actual, abs(test.actual - test.subjective))"
    details(METHOD, lambda: luck.predicted.table("predicted"), code)
