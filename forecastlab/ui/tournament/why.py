"""Why the paradox happens: error costs little at first, and buys a lot of spread."""

import pandas as pd

from forecastlab.charts.tournament.paradox import prospects_chart
from forecastlab.tournament.exact import Prospects, prospects
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import SEED
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.settings import MODEL, SHARED_ERROR, ability_note, code_for, field_controls

METHOD = f"""{MODEL}
**Why.** Over $m$ questions an error of $\\sigma$ costs $m\\sigma^2$ on average, but moves the score by about
$0.82\\,\\sigma\\sqrt{{m}}$ either way, compared with a perfect forecaster's on the same outcomes. For small errors the
second is the larger. The curves are calculated, with the cut-off, rather than simulated.

Shared error leaves each contestant's own range unchanged. It changes how many separate chances at luck the field has.
"""

prospects_of = cached(prospects)


def sentences(outlook: Prospects) -> tuple[str, str]:
    best = outlook.luckiest
    if best == 0:
        return (
            "Here nobody's lucky day beats the most accurate contestant's.",
            "Any further error costs more than the extra luck it brings.",
        )
    return (
        f"On a lucky day, the best score belongs to ability rank {best + 1}, not rank 1.",
        f"Their errors add {outlook.behind[best]:,.2f} to their total Brier score on average, but on a lucky day they "
        f"point toward what happens and earn back {2 * outlook.spread[best]:,.2f}. The most accurate can earn back "
        f"{2 * outlook.spread[0]:,.2f}. In a large field, somebody has that lucky day.",
    )


def view() -> None:
    main, controls = stage()
    with controls:
        field, _ = field_controls(SHARED_ERROR, SEED)
    with main:
        outlook = prospects_of(field)
        headline, meaning = sentences(outlook)
        finding(headline, meaning)
        chart(prospects_chart(outlook), alt=f"Expected score and its spread against ability rank. {headline} {meaning}")
        note(
            f"Lower is better, and below zero beats a perfect forecaster. {ability_note(field)} The band is two "
            "standard deviations each way, so a lucky day comes about one tournament in 40."
        )
        details(METHOD, lambda: pd.DataFrame(vars(outlook)), code_for(field, "prospects(field)"))
