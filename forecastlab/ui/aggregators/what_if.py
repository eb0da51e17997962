"""Two experiments on one crowd: move a member, and swap yes and no."""

import numpy as np
import pandas as pd

from forecastlab.aggregation.methods import aggregate
from forecastlab.aggregation.probes import swap_yes_and_no, sweep_member
from forecastlab.charts.aggregation import swap_chart, sweep_chart
from forecastlab.checks import InputError
from forecastlab.ui.aggregators.controls import Crowd, crowd_view
from forecastlab.ui.aggregators.words import LABELS, chance, labelled, show_table
from forecastlab.ui.sections import chart, details
from forecastlab.ui.settings import Choice
from forecastlab.ui.text import finding, note
from forecastlab.wording import listed, percent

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
    crowd_view(_show_sweep, MEMBER)


def swap_view() -> None:
    crowd_view(_show_swap)


def _show_sweep(crowd: Crowd, place: float) -> None:
    size = len(crowd.forecasts)
    if size > MOST_SWEPT:
        raise InputError(f"A member can be moved in a crowd of at most {MOST_SWEPT:,}; this one has {size:,}.")
    member = int(np.argsort(crowd.forecasts)[int(place * (size - 1))])
    sweep = sweep_member(crowd.forecasts, member, crowd.p, crowd.q)
    lowest, highest = sweep.min(), sweep.max()
    moves = (100 * (highest - lowest)).round(1).sort_values(ascending=False, kind="stable")
    headline = f"One member can move every method by {moves.iloc[0]:g} percentage points."
    if moves.iloc[0] > moves.iloc[-1]:
        headline = (
            f"One member can move {_named(moves.index[0])} by {moves.iloc[0]:g} percentage points, "
            f"but {_named(moves.index[-1])} by {moves.iloc[-1]:g}."
        )
    now = crowd.forecasts[member]
    finding(
        headline,
        f"The member who says {chance(now)} tries every forecast from 0% to 100%, while the others stay put. "
        "A steep line follows that member; a flat line ignores them.",
    )
    chart(
        sweep_chart(sweep, now, aggregate(crowd.forecasts, crowd.p, crowd.q)),
        alt=f"{headline} The table below gives each method's range.",
    )
    note(crowd.note)
    ranges = {"From": lowest.map(_exactly), "To": highest.map(_exactly), "Points moved": moves.map("{:.1f}".format)}
    show_table(pd.DataFrame(ranges).loc[moves.index])
    details(ABOUT_SWEEP, sweep.reset_index, crowd.code(f"fl.sweep_member(crowd, {member}, p={crowd.p}, q={crowd.q})"))


def _show_swap(crowd: Crowd) -> None:
    sides = swap_yes_and_no(crowd.forecasts, crowd.p, crowd.q)
    off = sides.loc[~sides["consistent"], "total"]
    headline = "For this crowd, every method's yes and no add up to 100%."
    if len(off):
        totals = listed([f"{chance(total)} for {_named(str(name))}" for name, total in off.items()])
        headline = f"Yes and no should add up to 100%, but come to {totals}."
    finding(
        headline,
        "Ask the same people about the opposite event: whoever said 70% now says 30%. "
        "A consistent method gives the opposite answer too, so its two bars meet.",
    )
    chart(swap_chart(sides), alt=f"{headline} The table below gives both answers of each method.")
    note(crowd.note)
    shown = sides[["yes", "no", "total"]].map(_exactly).rename(columns=str.capitalize)
    shown.loc[off.index, "Total"] = [percent(total, 1) for total in off]
    show_table(shown.assign(Consistent=np.where(sides["consistent"], "yes", "**no**")))
    details(ABOUT_SWAP, lambda: labelled(sides), crowd.code(f"fl.swap_yes_and_no(crowd, p={crowd.p}, q={crowd.q})"))


def _exactly(value: float) -> str:
    return f"{value:.1%}"


def _named(method: str) -> str:
    return LABELS[method] if method == "neyman" else f"the {LABELS[method].lower()}"
