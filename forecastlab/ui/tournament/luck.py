"""How much a perfect forecaster's score owes to luck."""

import pandas as pd

from forecastlab.charts.tournament.paradox import luck_chart
from forecastlab.tournament.exact import perfect_luck
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.settings import MODEL, QUESTIONS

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
    with main:
        totals = luck_over(questions)
        headline = (
            f"Even a perfect forecaster totals anywhere from {totals.quantile(0.025):,.1f} to "
            f"{totals.quantile(0.975):,.1f}, by luck alone."
        )
        finding(
            headline,
            f"That range holds 95% of tournaments of {questions:,} questions, with the Brier scores added up. The mean "
            f"is {totals.mean:,.2f} and the standard deviation, the typical distance from it, is {totals.sd:.2f}.",
        )
        chart(luck_chart(totals), alt=f"How often a perfect forecaster gets each total score. {headline}")
        note(
            "Exact. A perfect forecaster always says the true probability, but cannot know which way each event will "
            "go. The Brier score adds up the squared distance from each forecast to what happened."
        )
        details(METHOD, lambda: pd.DataFrame(vars(totals.histogram(500))), f"fl.tournament.perfect_luck({questions})")
