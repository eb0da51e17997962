"""Two experiments on one crowd: move a member, and swap yes and no."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.probes import member_at, swap_yes_and_no, sweep_member
from forecastlab.core.checks import InputError
from forecastlab.core.wording import percent
from forecastlab.records.findings.aggregates import (
    chance,
    one_members_pull,
    points_moved,
    whether_sides_add_up,
)
from forecastlab.scenes.aggregators.crowd_charts import moving_member_chart, swap_chart, sweep_chart
from forecastlab.ui.aggregators.controls import Crowd, crowd_view, example
from forecastlab.ui.aggregators.words import labelled, show_table
from forecastlab.ui.frame import Scene, caption, draw, set_up, show, words_here
from forecastlab.ui.player import play
from forecastlab.ui.sections import details
from forecastlab.ui.settings import Choice, Number

MOST_SWEPT = 50_000
MEMBER = Choice("member", "Member to move", 0.0, None, {0.0: "Lowest", 0.5: "Middle", 1.0: "Highest"})

ABOUT_SWEEP = """One member's forecast runs from 0% to 100% in steps of 1%, and the others stay put. A flat stretch
means that the method ignores the member there; a steep one, that a single voice can steer the crowd. Ignoring is good
if the member is careless, and bad if they know something. Exactly 0% and 100% are replaced first, which can cause a
jump at either end."""
ABOUT_SWAP = """"70% that it rains" is the same view as "30% that it stays dry". So we aggregate each forecast $x$, then
each $1 - x$; a consistent method's two answers add up to 100%. The geometric mean falls short unless everyone agrees.
The densest-part mean fails only when two runs are equally narrow, as it then takes the lower one both times.
aggutils' rule for certainties can break the symmetry too, because it replaces 100% before 0%."""


def sweep_view() -> None:
    crowd_view(_show_sweep, {"What about a crowd in two camps?": example("Two camps")}, MEMBER)


def swap_view() -> None:
    crowd_view(_show_swap, {"What about a crowd in two camps?": example("Two camps")})


@dataclass(frozen=True)
class Moving:
    crowd: Crowd
    member: int

    @cached_property
    def sweep(self) -> pd.DataFrame:
        return sweep_member(self.crowd.forecasts, self.member, self.crowd.p, self.crowd.q)


def _scene(moving: Moving, says: int) -> Scene:
    aggregates = {str(name): value for name, value in moving.sweep.iloc[says].items()}
    others = np.delete(moving.crowd.forecasts, moving.member)
    figure = moving_member_chart(others, says / 100, moving.sweep, aggregates)
    return Scene(one_members_pull(moving.sweep, says / 100, aggregates), figure)


def _show_sweep(crowd: Crowd, place: float) -> None:
    size = len(crowd.forecasts)
    if size > MOST_SWEPT:
        raise InputError(f"A member can be moved in a crowd of at most {MOST_SWEPT:,}; this one has {size:,}.")
    member = member_at(crowd.forecasts, place)
    moving, at_first = Moving(crowd, member), crowd.forecasts[member]
    sweep = moving.sweep
    says = Number("says", "What the one member says", round(100 * at_first), None, 0, 100, 1, "%d%%")
    set_up(
        f"{crowd.situation} The one who said {chance(at_first)} changes their mind, and the rest stay put. Which ways "
        "of combining them follow, and which hold?"
    )
    play(says, [1, *range(0, 101, 2), 99], _scene, moving)
    words_here()
    draw(sweep_chart(sweep), "What each method says, for every forecast of the one member")
    caption(f"Method by method: a steep line follows that member, and a flat one ignores them. {crowd.note}")
    moves = points_moved(sweep)
    ranges = {
        "From": sweep.min().map(_exactly),
        "To": sweep.max().map(_exactly),
        "Points moved": moves.map("{:.1f}".format),
    }
    show_table(pd.DataFrame(ranges).loc[moves.index])
    code = crowd.code(
        f"sweep = fl.sweep_member(crowd, {member}, p={crowd.p}, q={crowd.q})",
        f"print(sweep.iloc[{says.value}].to_dict())",
    )
    details(ABOUT_SWEEP, sweep.reset_index, code)


def _show_swap(crowd: Crowd) -> None:
    sides = swap_yes_and_no(crowd.forecasts, crowd.p, crowd.q)
    set_up(
        f"{crowd.situation} Now ask them about the opposite: whoever said 70% for yes says 30% for no. Combine each "
        "side, and the two answers should fill the bar exactly."
    )
    show(Scene(whether_sides_add_up(sides), swap_chart(sides)))
    words_here()
    caption(crowd.note)
    shown, off = sides[["yes", "no", "total"]].map(_exactly).rename(columns=str.capitalize), ~sides["consistent"]
    shown.loc[off, "Total"] = [percent(total, 1) for total in sides["total"][off]]
    show_table(shown.assign(Consistent=np.where(off, "**no**", "yes")))
    code = crowd.code(f"print(fl.swap_yes_and_no(crowd, p={crowd.p}, q={crowd.q}).total.to_dict())")
    details(ABOUT_SWAP, lambda: labelled(sides), code)


def _exactly(value: float) -> str:
    return f"{value:.1%}"
