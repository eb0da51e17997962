"""One contestant against another, where intuition holds."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.contests import HeadToHead, head_to_head
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import counted
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import head_to_head_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, set_up, show
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import Values
from forecastlab.ui.tournament.limits import progress_bar
from forecastlab.ui.tournament.settings import (
    BEST_ERROR,
    CONTESTANTS,
    ERROR_RANGE,
    MODEL,
    MORE_QUESTIONS,
    QUESTIONS,
    code_for,
    field_controls,
)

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
        fewer: dict[str, Values] = {"What if there were only 10 questions?": {QUESTIONS: 10}}
        field, seed = field_controls(fewer | MORE_QUESTIONS, BEST_ERROR, ERROR_RANGE, CONTESTANTS)
    with main:
        duels = simulated_duels(field, seed)
        set_up(
            f"Just you and one rival, on {counted(field.questions, 'question')}. An error of 10 points means that you "
            "call a true 65% about 55% or 75%. Each square is how often you get the better score."
        )
        show(Scene(paradox.one_on_one(duels), head_to_head_chart(duels)))
        caption(f"Simulated: {tournaments(field):,} tournaments. {paradox.precision_of_duels(duels)}")
        code = code_for(
            field,
            f"duels = fl.tournament.head_to_head(field, tournaments={tournaments(field)}, seed={seed})",
            "print(duels.beats.share[[2, 2, 4], [3, 4, 5]])  # 10 against 15, 10 against 20, 20 against 25",
        )
        details(METHOD, lambda: table(duels), code)
