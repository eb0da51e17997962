"""The gap is not a score to aim at: saying 50% closes it."""

from forecastlab.core.experiments import gaming_path
from forecastlab.core.forecaster import Forecaster, gamed_scores
from forecastlab.core.scores import RULES
from forecastlab.scenes.subjective import words as score_meaning
from forecastlab.scenes.subjective.score_charts import gaming_chart
from forecastlab.scenes.subjective.words import habits
from forecastlab.ui.forecaster_settings import CONFIDENCE, NOISE, TIMID
from forecastlab.ui.frame import Scene, caption, set_up, show, things_to_try
from forecastlab.ui.sections import details, more_settings, stage
from forecastlab.ui.settings import RULE, Number

SHRUGS = Number(
    "shrugs", "Answers replaced by 50%", 75, "The share of questions given 50% without a look.", 0, 100, 5, "%d%%"
)
METHOD = """
A forecast of 50% always scores exactly what it expects to. So replacing a random share $s$ of the answers with 50%
multiplies the gap by $1 - s$, and moves the actual score the same share of the way to that of a coin flip. These are
exact means, not simulations. The Brier and log scores are *proper*: honesty is the best policy. The gap is not.
"""


def view() -> None:
    main, controls = stage()
    with controls:
        share, rule = SHRUGS() / 100, RULE()
        things_to_try({"What if they never try at all?": {SHRUGS: 100}, **TIMID})
        with more_settings():
            forecaster = Forecaster(CONFIDENCE(), NOISE())
    honest = forecaster.mean_scores(rule=rule)
    gamed, path = gamed_scores(honest, share, rule), gaming_path(honest, rule)
    with main:
        set_up(
            "A boss pays a bonus for scoring just what you counted on. So a made-up forecaster, who "
            f"{habits(forecaster)}, starts to answer 50% without looking."
        )
        show(
            Scene(
                score_meaning.gap_gamed(honest, gamed, share, rule), gaming_chart(path, share, gamed, RULES[rule].label)
            )
        )
        caption("Exact. A forecast of 50% scores the same whatever happens, so it never surprises its author.")
        code = f"honest = fl.{forecaster!r}.mean_scores(rule={rule!r})\n"
        code += f"gamed = fl.gamed_scores(honest, {share}, {rule!r})\n"
        details(METHOD, lambda: path, code + "print(honest.gap, gamed.gap, gamed.actual)")
