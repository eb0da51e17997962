"""The opening view: where the winner ranks in ability."""

from typing import NamedTuple

from forecastlab.core.checks import Ints
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN as TOURNAMENTS
from forecastlab.core.tournament.winners import RankSummary, simulate_prizes
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import rank_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, set_up, show
from forecastlab.ui.player import play
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import SEED, Choice, Number, Values, fold, presets
from forecastlab.ui.tournament.limits import load, progress_bar
from forecastlab.ui.tournament.settings import (
    BEST_ERROR,
    ERROR_MODEL,
    FOLDED,
    MODEL,
    MORE_QUESTIONS,
    NOBODY_PERFECT,
    SIZES,
    abilities,
    arguments,
    contest,
    field_controls,
)

TITLE = "Who wins?"
PLAYED = Number("played", "Tournaments played", TOURNAMENTS, None, 1, TOURNAMENTS, 1)
STOPS = (*range(1, 21), *range(25, 51, 5), *range(60, 101, 10), 150, 200, 300, 500, 700, 1000, 2000, 5000, TOURNAMENTS)
COUNTED = Choice(
    "count",
    "Count",
    "wins",
    "Only first place, or everyone who finishes with one of the ten best scores.",
    {"wins": "Winners", "top_ten": "Top ten"},
)
AS_IN_THE_PAPER: Values = {
    setting: setting.default for setting in (*SIZES, BEST_ERROR, *FOLDED, COUNTED, PLAYED) if setting is not SEED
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
def simulated(field: Field, seed: int, counted: str) -> Tournaments:
    with progress_bar("Playing the tournaments…", needed=load(field) > 0.1) as progress:
        (prizes,) = simulate_prizes(field, [counted], TOURNAMENTS, seed, progress)
    return Tournaments(RankSummary.of(prizes, field), prizes.in_turn(seed))


@cached
def scene(field: Field, seed: int, played: int) -> Scene:
    tournaments = simulated(field, seed, "wins")
    ranks, latest = tournaments.first(played, field), tournaments.winners[played - 1] if played <= 100 else None
    figure = rank_chart(ranks, played, latest=latest, ranked=not field.is_level)
    return Scene(paradox.who_wins(ranks, field, played), figure)


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls(MORE_QUESTIONS | NOBODY_PERFECT, folded=[COUNTED])
        with fold("The paper's figures", "figures", ":material/article:"):
            presets("Set up as in the paper", PRESETS, help=ABOUT_PRESETS)
    with main:
        hope = "" if field.is_level else " The prize goes to the best score. Does the best forecaster win?"
        set_up(f"{contest(field)}. We made them up, so we know who is really best: {abilities(field)}.{hope}")
        tournaments = simulated(field, seed, COUNTED.value)
        if COUNTED.value == "wins":
            play(PLAYED, STOPS, scene, field, seed)
            ranks = tournaments.first(PLAYED.value, field)
        else:
            ranks, places = tournaments.ranks, TOURNAMENTS * min(10, field.contestants)
            figure = rank_chart(ranks, places, "Top-ten places", ranked=not field.is_level)
            show(Scene(paradox.who_wins(ranks, field, TOURNAMENTS, top_ten=True), figure))
        caption("Simulated. The lowest total Brier score wins. Whiskers on the finished bars are 95% intervals.")
        headings = {"first": "from rank", "last": "to rank"}
        details(METHOD, lambda: ranks.by_rank.rename(columns=headings), _code(field, seed))


def _code(field: Field, seed: int) -> str:
    lines = [f"result = fl.simulate_tournament({arguments(field)}, tournaments={TOURNAMENTS}, seed={seed})"]
    if COUNTED.value == "wins" and PLAYED.value < TOURNAMENTS:
        lines += [
            f"ranks = sorted(result.winners({seed})[:{PLAYED.value}])",
            "print(ranks[(len(ranks) - 1) // 2])  # the typical winner",
            f"print(sum(rank <= {field.best_tenth} for rank in ranks) / len(ranks))  # the best tenth's share",
        ]
    else:
        lines += [
            f"print(result.{COUNTED.value}.median_rank()[0])",
            f"print(result.{COUNTED.value}.among_best({field.best_tenth}).share)",
        ]
    return "\n".join(lines)
