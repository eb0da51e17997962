"""How much a perfect forecaster's score owes to luck."""

import pandas as pd

from forecastlab.core.tournament.exact import perfect_luck
from forecastlab.core.wording import counted
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import luck_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, set_up, show, things_to_try
from forecastlab.ui.sections import details, stage
from forecastlab.ui.tournament.settings import MODEL, MORE_QUESTIONS, QUESTIONS

METHOD = f"""{MODEL}
This is the paper's figure 1, calculated exactly rather than simulated. The mean is $\\sum t(1-t)$ and the variance
$\\sum t(1-t)(1-2t)^2$, over the true probabilities $t$. All contestants face the same outcomes, so they share most of
this luck: it blurs comparisons between tournaments far more than within one.
"""

luck_over = cached(perfect_luck)


def view() -> None:
    main, controls = stage()
    with controls:
        questions = QUESTIONS()
        things_to_try({"What if there were only 10?": {QUESTIONS: 10}, **MORE_QUESTIONS})
    with main:
        totals = luck_over(questions)
        set_up(
            f"Someone who knows every true chance enters many tournaments of {counted(questions, 'question')}. "
            "Their skill never changes, but some years more long shots come in. We add up their Brier scores."
        )
        low, high = map(totals.quantile, paradox.USUAL)
        show(Scene(paradox.perfect_forecasters_luck(totals), luck_chart(totals, low, high)))
        caption("Exact. Everyone in a tournament meets the same outcomes, so they share most of this luck.")
        code = f"luck = fl.tournament.perfect_luck({questions})\n"
        code += "print(luck.quantile(0.025), luck.quantile(0.975), luck.mean, luck.sd)"
        details(METHOD, lambda: pd.DataFrame(vars(totals.histogram(500))), code)
