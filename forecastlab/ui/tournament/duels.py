"""One contestant against another, where intuition holds."""

import numpy as np
import pandas as pd

from forecastlab.charts.tournament.paradox import head_to_head_chart
from forecastlab.tournament.contests import HeadToHead, head_to_head
from forecastlab.tournament.field import Field
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.limits import progress_bar
from forecastlab.ui.tournament.settings import BEST_ERROR, CONTESTANTS, ERROR_RANGE, MODEL, code_for, field_controls
from forecastlab.wording import percent

METHOD = f"""{MODEL}
This is the paper's figure 2. A tie counts as half a win. Where half the contestants are too high and half too low,
errors of 0, 10, 20 and 30 points are too high and the others too low.
"""


def tournaments(field: Field) -> int:
    """Long tournaments cost more to play and leave less to chance, so fewer are played."""
    return min(40_000, 40_000_000 // field.questions)


@cached
def simulated_duels(field: Field, seed: int) -> HeadToHead:
    with progress_bar("Playing the tournaments…") as progress:
        return head_to_head(field, tournaments(field), seed, progress)


def table(duels: HeadToHead) -> pd.DataFrame:
    you, rival = np.triu_indices(len(duels.rms_error), 1)
    errors = {"error": duels.rms_error[you], "rival_error": duels.rms_error[rival]}
    return pd.DataFrame(errors | {name: values[you, rival] for name, values in vars(duels.beats).items()})


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls(BEST_ERROR, ERROR_RANGE, CONTESTANTS)
    with main:
        duels = simulated_duels(field, seed)
        beats = duels.beats.share
        headline = f"One on one, an error of 10 points beats an error of 15 in {percent(beats[2, 3])} of tournaments."
        finding(
            headline,
            f"It beats an error of 20 in {percent(beats[2, 4])}, and 20 beats 25 in {percent(beats[4, 5])}. "
            "The paradox needs a crowd: it takes only one of many rivals to get lucky.",
        )
        chart(head_to_head_chart(duels), alt=f"How often each level of error beats each larger one. {headline}")
        note(
            f"Simulated: how often you score better than your rival, in {tournaments(field):,} tournaments of "
            f"{field.questions:,} questions. Error is the typical distance from the true probability, in percentage "
            f"points. Each share is good to ±{(duels.beats.high - beats).max():.1%}, at 95% confidence."
        )
        code = code_for(field, f"head_to_head(field, tournaments={tournaments(field)}, seed={seed})")
        details(METHOD, lambda: table(duels), code)
