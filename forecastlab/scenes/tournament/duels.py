"""One contestant against another, where intuition holds."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.contests import HeadToHead, head_to_head
from forecastlab.core.tournament.field import Field
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.style import WINNER, Figure
from forecastlab.scenes.tournament.field import (
    BEST_ERROR,
    CONTESTANTS,
    ERROR_RANGE,
    MODEL,
    MORE_QUESTIONS,
    QUESTIONS,
    code_for,
    field_controls,
    field_of,
)
from forecastlab.scenes.work import cached

UNUSED = (BEST_ERROR, ERROR_RANGE, CONTESTANTS)
METHOD = f"""{MODEL}
This is the paper's figure 2. A tie counts as half a win. Where half the contestants are too high and half too low,
errors of 0, 10, 20 and 30 points are too high and the others too low.
"""


def tournaments(field: Field) -> int:
    """Long tournaments cost more to play and leave less to chance, so fewer are played."""
    return min(40_000, 4_000_000 // field.questions)


@cached
def simulated_duels(field: Field, seed: int) -> HeadToHead:
    return head_to_head(field, tournaments(field), seed)


def table(duels: HeadToHead) -> pd.DataFrame:
    you, rival = np.triu_indices(len(duels.rms_error), 1)
    errors = {"error": duels.rms_error[you], "rival_error": duels.rms_error[rival]}
    return pd.DataFrame(errors | {name: values[you, rival] for name, values in vars(duels.beats).items()})


def scene(given: Given) -> Scene:
    field, seed = field_of(given, *UNUSED), given[SEED]
    duels = simulated_duels(field, seed)
    code = code_for(
        field,
        f"duels = fl.tournament.head_to_head(field, tournaments={tournaments(field)}, seed={seed})",
        "print(duels.beats.share[[2, 2, 4], [3, 4, 5]])  # 10 against 15, 10 against 20, 20 against 25",
    )
    precision = (duels.beats.high - duels.beats.share).max()
    return Scene(
        "Just you and one rival. Each square is how often you get the better score.",
        one_on_one(duels),
        head_to_head_chart(duels),
        f"Simulated: {tournaments(field):,} tournaments, and each share's 95% interval is within ±{precision:.1%}. "
        "With an error of 10 points, you call a true 65% about 55% or 75%.",
        Details(METHOD, lambda: table(duels), code),
        [Handle.of(QUESTIONS, given, (10, 20, 30, 50, 100, 200, 300, 500, 1000))],
    )


def one_on_one(duels: HeadToHead) -> Finding:
    beats = duels.beats.share
    return Finding(
        f"One on one, an error of 10 points beats an error of 15 in {_share(beats[2, 3])} of tournaments.",
        f"It beats an error of 20 in {_share(beats[2, 4])}, and 20 beats 25 in {_share(beats[4, 5])}. "
        "The paradox needs a crowd.",
    )


def head_to_head_chart(duels: HeadToHead) -> Figure:
    errors = [f"{100 * error:.0f}" for error in duels.rms_error]
    # Each pair appears once, with the more accurate contestant in the row.
    shares = [
        [share if column >= row else None for column, share in enumerate(beats[1:])]
        for row, beats in enumerate(duels.beats.share[:-1].tolist())
    ]
    table = {
        "type": "heatmap",
        "x": errors[1:],
        "y": errors[:-1],
        "z": shares,
        "text": [["" if share is None else _share(share) for share in row] for row in shares],
        "texttemplate": "%{text}",
        "textfont": {"size": 15, "color": "#1a2230"},
        "colorscale": [[0, "#eaf2fb"], [1, "#6fa8e4"]],
        "zmin": 0.5,
        "zmax": 1,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": "An error of %{y} beats one of %{x} in %{z:.1%} of tournaments<extra></extra>",
    }
    return style.figure(
        [table],
        style.axis("The rival's error (points)", type="category", side="top", showgrid=False),
        style.axis("Your error (points)", type="category", autorange="reversed", showgrid=False),
        margin={"l": 48, "r": 8, "t": 48, "b": 8},
        shapes=[{"type": "rect", "x0": 1.5, "x1": 2.5, "y0": 1.5, "y1": 2.5, "line": {"color": WINNER, "width": 3}}],
    )


def _share(share: float) -> str:
    """A simulation cannot show that something always happens."""
    return ">99%" if share > 0.99 else f"{share:.0%}"


VIEW = View(
    "Head to head",
    "What about one on one?",
    scene,
    field_controls({"What if there were only 10 questions?": {QUESTIONS: 10}, **MORE_QUESTIONS}, *UNUSED, QUESTIONS),
)
