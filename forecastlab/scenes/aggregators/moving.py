"""How far one member can pull each method."""

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.probes import member_at, sweep_member
from forecastlab.core.checks import InputError
from forecastlab.records.findings.aggregates import (
    chance,
    one_members_pull,
    points_moved,
)
from forecastlab.scenes.aggregators.crowd import SOURCE, Crowd, crowd_controls, crowd_of, example
from forecastlab.scenes.aggregators.crowd_charts import moving_member_chart, sweep_chart
from forecastlab.scenes.aggregators.methods import method_table
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Handle, Part, Picture, Scene, View
from forecastlab.scenes.settings import Choice, Number
from forecastlab.scenes.work import cached

MOST_SWEPT = 50_000
MEMBER = Choice("member", "Member to move", 0.0, None, {0.0: "Lowest", 0.5: "Middle", 1.0: "Highest"})

ABOUT_SWEEP = """One member's forecast runs from 0% to 100% in steps of 1%, and the others stay put. A flat stretch
means that the method ignores the member there; a steep one, that a single voice can steer the crowd. Ignoring is good
if the member is careless, and bad if they know something. Exactly 0% and 100% are replaced first, which can cause a
jump at either end."""


def scene(given: Given) -> Scene:
    crowd = crowd_of(given)
    if (size := len(crowd.forecasts)) > MOST_SWEPT:
        raise InputError(f"A member can be moved in a crowd of at most {MOST_SWEPT:,}; this one has {size:,}.")
    member = member_at(crowd.forecasts, given[MEMBER])
    sweep = given.data.compute(_sweep, crowd, member) if given.dataset else cached(_sweep)(None, crowd, member)
    at_first = crowd.forecasts[member]
    moved = Number("says", "What the one member says", round(100 * at_first), None, 0, 100, 1, "%d%%")
    says = given[moved]
    aggregates = {str(name): value for name, value in sweep.iloc[says].items()}
    code = crowd.code(
        f"sweep = fl.sweep_member(crowd, {member}, p={crowd.p}, q={crowd.q})", f"print(sweep.iloc[{says}].to_dict())"
    )
    return Scene(
        f"{crowd.situation} The one who said {chance(at_first)} changes their mind, and the rest stay put. Which ways "
        "of combining them follow, and which hold?",
        one_members_pull(sweep, says / 100, aggregates),
        moving_member_chart(np.delete(crowd.forecasts, member), says / 100, sweep, aggregates),
        crowd.note,
        Details(ABOUT_SWEEP, sweep.reset_index, code),
        [Handle(moved, [1, *range(0, 101, 2), 99], seconds=9)],
        lambda: _method_by_method(sweep),
    )


def _sweep(_: object, crowd: Crowd, member: int) -> pd.DataFrame:
    return sweep_member(crowd.forecasts, member, crowd.p, crowd.q)


def _method_by_method(sweep: pd.DataFrame) -> list[Part]:
    moves, exactly = points_moved(sweep), "{:.1%}".format
    ranges = {
        "From": sweep.min().map(exactly),
        "To": sweep.max().map(exactly),
        "Points moved": moves.map("{:.1f}".format),
    }
    return [
        Picture(sweep_chart(sweep), "What each method says, for every forecast of the one member"),
        "Method by method: a steep line follows that member, and a flat one ignores them.",
        method_table(pd.DataFrame(ranges).loc[moves.index]),
    ]


VIEW = View(
    "Move one member",
    "How far can one member pull it?",
    scene,
    crowd_controls({"What about a crowd in two camps?": example("Two camps")}, MEMBER),
    SOURCE,
)
