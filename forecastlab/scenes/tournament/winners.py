"""The opening view: where the winner ranks in ability."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Ints
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN as TOURNAMENTS
from forecastlab.core.tournament.winners import RankSummary, simulate_prizes
from forecastlab.core.wording import counted, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Fold, Presets, Scene, View
from forecastlab.scenes.settings import SEED, Choice, Number, Values
from forecastlab.scenes.style import ACTUAL, IDEAL, NEUTRAL, WINNER, Figure, above, beside, level
from forecastlab.scenes.tournament.field import (
    BEST_ERROR,
    ERROR_MODEL,
    FOLDED,
    LEVEL_FIELD,
    MODEL,
    MORE_QUESTIONS,
    NOBODY_PERFECT,
    SIZES,
    abilities,
    arguments,
    field_controls,
    field_of,
    slow_if_large,
)
from forecastlab.scenes.work import cached

TITLE = "Who wins?"
ABILITY = "Rank in real ability (1 is the best)"
PLAYED = Number("played", "Played", TOURNAMENTS, None, 1, TOURNAMENTS, 1)
STOPS = (*range(1, 21), *range(25, 51, 5), *range(60, 101, 10), 150, 200, 300, 500, 700, 1000, 2000, 5000, TOURNAMENTS)
BEST_ERRORS = (0, 2, 4, 6, 8, 10, 15, 20, 30)
COUNTED = Choice(
    "count",
    "Count",
    "wins",
    "Only first place, or everyone who finishes with one of the ten best scores.",
    {"wins": "Winners", "top_ten": "Top ten"},
)
AS_IN_THE_PAPER: Values = {
    setting: setting.default for setting in (*SIZES, *FOLDED, COUNTED, PLAYED) if setting is not SEED
}
FIGURES: dict[str, tuple[str, Values]] = {
    "The best is perfect": ("figure 3, errors of 0 to 30 points", {}),
    "The best is close": ("figure 3, 5 to 35", {BEST_ERROR: 5}),
    "Nobody is close": ("figure 4, 10 to 40", {BEST_ERROR: 10}),
    "Everyone is poor": ("figure 4, 15 to 45", {BEST_ERROR: 15}),
    "Errors of any size": ("figure 5, uniform errors", {ERROR_MODEL: "uniform"}),
    "Poor, errors of any size": ("figure 5, 15 to 45", {ERROR_MODEL: "uniform", BEST_ERROR: 15}),
    "Who makes the top ten": ("figure 6", {COUNTED: "top_ten"}),
    "All too high": ("the one-sided case", {ERROR_MODEL: "one_sided"}),
    "Half high, half low": ("figure 7", {ERROR_MODEL: "split"}),
    "Poor, half high, half low": ("figure 7, 15 to 45", {ERROR_MODEL: "split", BEST_ERROR: 15}),
}
PRESETS = {name: {**AS_IN_THE_PAPER, **changes} for name, (_, changes) in FIGURES.items()}
ABOUT_PRESETS = "From *A Prediction Tournament Paradox*.\n" + "".join(
    f"\n- {name}: {figure}" for name, (figure, _) in FIGURES.items()
)
METHOD = f"""{MODEL}
**Typical** means the median. **Shared error** is our addition: it is the correlation between the normal draws behind
two contestants' errors on a question. **Play** deals out the same {TOURNAMENTS:,} tournaments in a random order.

**Intervals.** One drawn set of forecasts is scored against many drawn outcomes, so 95% intervals come from how 40
independent batches differ. They show the simulation's own noise, not doubt about the model.
"""


class Tournaments(NamedTuple):
    """What the view shows of a simulation, small enough to cache."""

    ranks: RankSummary
    winners: Ints

    def first(self, played: int, field: Field) -> RankSummary:
        return self.ranks if played == TOURNAMENTS else RankSummary.of_winners(self.winners[:played], field)


@cached
def simulated(field: Field, seed: int, prize: str) -> Tournaments:
    with slow_if_large(field) as progress:
        (prizes,) = simulate_prizes(field, [prize], TOURNAMENTS, seed, progress)
    return Tournaments(RankSummary.of(prizes, field), prizes.in_turn(seed))


def scene(given: Given) -> Scene:
    field, seed, prize = field_of(given), given[SEED], given[COUNTED]
    tournaments, played = simulated(field, seed, prize), given[PLAYED] if prize == "wins" else TOURNAMENTS
    ranks = tournaments.first(played, field)
    handles = [
        Handle.of(PLAYED, given, STOPS, seconds=9),
        replace(Handle.of(BEST_ERROR, given, BEST_ERRORS), words=str),
    ]
    if prize == "wins":
        latest = tournaments.winners[played - 1] if played <= 100 else None
        figure = rank_chart(ranks, played, latest=latest, ranked=not field.is_level)
    else:
        places, handles = played * min(10, field.contestants), handles[1:]
        figure = rank_chart(ranks, places, "Top-ten places", ranked=not field.is_level)
    return Scene(
        f"{field.contestants:,} made-up people play {counted(field.questions, 'question')}. Does the best win?",
        who_wins(ranks, field, played, top_ten=prize != "wins"),
        figure,
        f"Simulated: {abilities(field)}. The lowest total Brier score wins. Whiskers are 95% intervals.",
        Details(METHOD, lambda: by_rank(ranks), _code(field, seed, prize, played)),
        handles,
    )


def by_rank(ranks: RankSummary) -> pd.DataFrame:
    return ranks.by_rank.rename(columns={"first": "from rank", "last": "to rank"})


def who_wins(ranks: RankSummary, field: Field, tournaments: int, top_ten: bool = False) -> Finding:
    if field.is_level:
        return Finding(LEVEL_FIELD, "The bars differ only by chance.")
    who, prize = ("top-ten finisher", "top-ten places") if top_ten else ("winner", "wins")
    taken = f"{percent(ranks.best) if ranks.best else 'none'} of the {prize}"
    if field.best_tenth > 1:
        taken += f", and the best {field.best_tenth} together take {percent(ranks.best_tenth)}"
    only = "only " if ranks.median > field.best_tenth else ""
    return Finding(
        f"The {'typical' if tournaments > 1 else 'first'} {who} ranks {only}{ranks.median} of {field.contestants:,} "
        "in ability.",
        f"In {counted(tournaments, 'tournament')}, the most accurate contestant takes {taken}.",
    )


def rank_chart(
    ranks: RankSummary, total: int, prize: str = "Tournaments won", latest: int | None = None, ranked: bool = True
) -> Figure:
    """How a `total` of prizes fell over the ability ranks. Unless `ranked`, every contestant is as able as the next."""
    first, last, share = (ranks.by_rank[name].to_numpy() for name in ("first", "last", "share"))
    count, middle = share * total, (first + last) / 2
    names = [f"Rank {a:.0f}" if a == b else f"Ranks {a:.0f} to {b:.0f}" for a, b in zip(first, last, strict=True)]
    bars = style.bars(
        middle,
        count.round(2),
        prize,
        ACTUAL,
        width=0.92 * (last - first + 1),
        hovertext=[f"{name}: {each:.1%}" for name, each in zip(names, share, strict=True)],
        hoverinfo="text",
    )
    if "low" in ranks.by_rank:
        low, high = (total * ranks.by_rank[name].to_numpy() for name in ("low", "high"))
        bars["error_y"] = style.whiskers(count, low, high, NEUTRAL)
    top, by_lot = max(1.25 * count.max(), 6), total * last[0] / last[-1]
    newest = [] if latest is None else [latest]
    heights = [count[np.searchsorted(last, rank)] + 0.05 * top for rank in newest]
    star = style.points(newest, heights, "Latest winner", WINNER, symbol="star", size=18, hoverinfo="skip")
    star |= {"mode": "markers+text", "text": ["Latest"], "textposition": "top center", "cliponaxis": False}
    shapes, labels = [level(by_lot)], [beside(by_lot, "If drawn by lot")]
    if ranked:
        shapes.append(style.vertical(ranks.median, WINNER))
        side = "left" if ranks.median < last[-1] / 5 else "center"
        labels.append(above(ranks.median, f"<b>Typical: rank {ranks.median}</b>", xanchor=side))
    if ranked and ranks.median > last[-1] / 4:
        won = f'<span style="color:{IDEAL}">◆</span> The best<br>takes {percent(ranks.best) if ranks.best else "none"}'
        labels.append(style.label(1, top, won, xanchor="left", yanchor="top", align="left"))
    best = style.points([1] if ranked else [], [0], "The best", IDEAL, symbol="diamond", size=13, cliponaxis=False)
    return style.figure(
        [bars, star, best | {"hoverinfo": "name"}],
        style.axis(ABILITY if ranked else "Contestant", range=[0.5, last[-1] + 0.5]),
        style.axis(prize, range=[0, top], tickformat=",d"),
        showlegend=False,
        shapes=shapes,
        annotations=labels,
    )


def _code(field: Field, seed: int, prize: str, played: int) -> str:
    lines = [f"result = fl.simulate_tournament({arguments(field)}, tournaments={TOURNAMENTS}, seed={seed})"]
    if played < TOURNAMENTS:
        lines += [
            f"ranks = sorted(result.winners({seed})[:{played}])",
            "print(ranks[(len(ranks) - 1) // 2])  # the typical winner",
            f"print(sum(rank <= {field.best_tenth} for rank in ranks) / len(ranks))  # the best tenth's share",
        ]
    else:
        lines += [
            f"print(result.{prize}.median_rank()[0])",
            f"print(result.{prize}.among_best({field.best_tenth}).share)",
        ]
    return "\n".join(lines)


VIEW = View(
    TITLE,
    "Who wins?",
    scene,
    [
        *field_controls(MORE_QUESTIONS | NOBODY_PERFECT, BEST_ERROR, folded=[COUNTED]),
        Fold([Presets("Set up as in the paper", PRESETS, ABOUT_PRESETS)], "The paper's figures", "figures"),
    ],
)
