"""One crowd, whose members can be moved, added and removed, and what the methods make of it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.formulas import Crowd, Working
from forecastlab.core.aggregation.methods import AGGREGATORS, aggregate, neyman_factor
from forecastlab.core.aggregation.probes import swap_yes_and_no, sweep_member
from forecastlab.core.checks import Floats
from forecastlab.core.wording import counted, listed, sentence_case
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import named
from forecastlab.scenes.aggregators import crowd
from forecastlab.scenes.aggregators.charts import CROWD_HEIGHT, crowd_chart, height_of
from forecastlab.scenes.aggregators.crowd import EXAMPLES, MEMBER, SAYS, SHARE_TRIMMED, SOURCE, UNMOVED, typed
from forecastlab.scenes.aggregators.methods import GLOSSARY, MAIN_METHODS, chance, method_table
from forecastlab.scenes.dataset import DATA
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Taps
from forecastlab.scenes.scene import Details, Fold, Offer, Part, Presets, Scene, ToTry, View
from forecastlab.scenes.settings import Choice, Values
from forecastlab.scenes.typed_crowd import MOST_FORECASTS

MOST_KNOBS = 30
"""In a larger crowd, or one from a data set, one member is singled out to be moved."""
MOST_SWEPT = 50_000
MOVE, SWAP = "Move one member", "Swap yes and no"
FREE_PLACES = [(percent / 100, row) for percent in range(0, 101, 5) for row in range(1, CROWD_HEIGHT)]
METHOD = Choice(
    "method",
    "Methods to show",
    "main",
    "Choose one method to see how it reaches its answer.",
    {"main": "The main three", "all": "All eight"} | {name: method.label for name, method in AGGREGATORS.items()},
    "menu",
)
WHICH_TO_USE = "Use the median if some may be careless, Neyman if each knows something different, or else the mean."

ABOUT = rf"""{GLOSSARY}

With $n$ forecasts and the share $p$, the trimmed mean drops round($pn$) from each end, the densest-part mean keeps
$n - \lfloor pn \rfloor$, and the softened mean keeps $\lfloor n(1-p) \rfloor$. The log odds of a forecast $x$ are
$\ln(x/(1-x))$; Neyman multiplies their mean by $n(\sqrt{{3n^2-3n+1}}-2)/(n^2-n-1)$, which rises from 1 towards 1.73.

The six methods after the median follow the R package [aggutils](https://github.com/forecastingresearch/aggutils)
(Hickman and Jacobs), which credits Powell and others (2022) and Neyman and Roughgarden (2022).
One crowd cannot show which method is best: that takes many questions and their outcomes."""


def scene(given: Given) -> Scene:
    (said, situation, note), method = crowd.crowd_of(given), given[METHOD]
    trim, quantile = given[SHARE_TRIMMED], crowd.quantile_in_force(given)
    member, forecasts = int(np.argsort(said)[int(given[MEMBER] * (len(said) - 1))]), said.copy()
    if moved := given[SAYS] != UNMOVED:
        forecasts[member] = given[SAYS] / 100
    aggregates, ordered = aggregate(forecasts, trim, quantile), np.sort(forecasts)
    shown, kept = {name: aggregates[name] for name in _methods_shown(given)}, None
    finding = how_methods_differ(shown)
    if method in AGGREGATORS:
        working = AGGREGATORS[method].formula(Crowd(ordered, trim, quantile))
        finding, kept = how_it_works(method, aggregates, ordered, working), ordered[working.start : working.stop]

    parts: list[Part] = [MEMBER]
    if moved or given.dataset or len(forecasts) > MOST_KNOBS:
        knob = Handle.of(SAYS, given, place=lambda stop: (stop / 100, height_of(member)))
        handles, taps = [replace(knob, now=round(100 * forecasts[member]))], None
        who = f"one who said {chance(said[member])}"
        to_do = f"The {who} now says {given[SAYS]}%." if moved else f"Drag the {who}."
        parts += [Offer("Put that member back", {SAYS: UNMOVED})] * moved
        if given.dataset and given.data.public and len(forecasts) <= MOST_FORECASTS:  # what is typed enters the link
            parts.append(Offer("Edit this crowd", typed(100 * forecasts)))
    else:
        percents = (100 * forecasts).round(10).tolist()
        handles = [_knob(percents, each) for each in range(len(percents))]
        taps = Taps(FREE_PLACES, lambda place: typed([*percents, 100 * FREE_PLACES[place][0]]))
        to_do = "Drag anyone, or tap to add or remove one."
        parts = [Offer("Add a member who says 50%", typed([*percents, 50]))]

    code = (
        f"crowd = {forecasts[:MOST_FORECASTS].round(12).tolist()}\nprint(fl.aggregate(crowd, p={trim}, q={quantile}))"
    )
    pull = partial(_one_members_pull, forecasts, member, trim, quantile)
    return Scene(
        f"{situation} {to_do}",
        finding,
        crowd_chart(forecasts, shown, method, kept),
        note,
        Details(
            ABOUT,
            lambda: pd.DataFrame(aggregates.items(), columns=["method", "aggregate"]),
            code if len(forecasts) <= MOST_FORECASTS else "",
        ),
        handles + [Handle.of(SHARE_TRIMMED, given)] * _trims(given),
        lambda: [
            *_certainties(forecasts, given[crowd.QUANTILE]),
            *parts,
            Fold(lambda: [MEMBER, *pull()] if taps else pull(), "How far can one member pull each method?", MOVE),
            Fold(partial(_yes_and_no, forecasts, trim, quantile), "What if you ask about no instead of yes?", SWAP),
        ],
        taps,
    )


def _knob(percents: list[float], member: int) -> Handle:
    def saying(*theirs: float) -> Values:
        return typed([*percents[:member], *theirs, *percents[member + 1 :]])

    height, removal = height_of(member), saying() if len(percents) > 1 else None
    label, now = f"Member {member + 1}", percents[member]
    return Handle(label, range(101), now, saying, "{:g}%".format, lambda stop: (stop / 100, height), tapped=removal)


def _methods_shown(given: Given) -> list[str]:
    return [name for name in AGGREGATORS if name in MAIN_METHODS or given[METHOD] in (name, "all")]


def _trims(given: Given) -> bool:
    return any(AGGREGATORS[name].setting == "p" for name in _methods_shown(given))


def how_methods_differ(shown: Mapping[str, float]) -> Finding:
    if len(shown) == len(MAIN_METHODS):
        mean, median, neyman = map(chance, shown.values())
        return Finding(
            f"The crowd says {mean} by the mean, {median} by the median and {neyman} by Neyman.", WHICH_TO_USE
        )
    low, high = chance(min(shown.values())), chance(max(shown.values()))
    headline = f"The same crowd says anything from {low} to {high}."
    return Finding(f"Every method says {low}." if low == high else headline, WHICH_TO_USE)


def how_it_works(method: str, aggregates: Mapping[str, float], ordered: Floats, working: Working) -> Finding:
    kept, steps = ordered[working.start : working.stop], [AGGREGATORS[method].summary]
    if method == "neyman":
        steps = [
            f"It starts from the geometric mean of odds, {chance(aggregates['geo_mean_of_odds'])}, and with "
            f"{counted(len(ordered), 'member')} multiplies the log odds by {neyman_factor(len(ordered)):.2f}."
        ]
    elif AGGREGATORS[method].setting == "p":
        steps.append(f"Here it keeps {len(kept):,} of {len(ordered):,}.")
    for end in (0, -1):
        if working.used[end] != ordered[end] == -end:
            steps.append(f"It counts {ordered[end]:.0%} as {chance(working.used[end])}.")
    return Finding(f"{sentence_case(named(method))} says {chance(aggregates[method])}.", " ".join(steps))


def _certainties(forecasts: Floats, quantile: float) -> list[Part]:
    if not np.isin(forecasts, (0, 1)).any():
        return []
    ours, theirs = (chance(aggregate(forecasts, q=each)["geo_mean_of_odds"]) for each in (None, quantile))
    return [
        "Someone is certain, which methods that multiply cannot use. Our rule counts 0% as 0.1%, so one such voice can "
        "outweigh many. The R package aggutils borrows a value from the others, so one doubter can overrule them all. "
        f"The geometric mean of odds is {ours} by our rule, and {theirs} by theirs."
    ]


def _one_members_pull(forecasts: Floats, member: int, trim: float, quantile: float | None) -> list[Part]:
    if len(forecasts) > MOST_SWEPT:
        return [f"This is worked out for a crowd of at most {MOST_SWEPT:,}; this one has {len(forecasts):,}."]
    sweep = sweep_member(forecasts, member, trim, quantile)
    ends = pd.DataFrame({"From": sweep.min(), "To": sweep.max()})
    moved = (100 * (ends["To"] - ends["From"])).sort_values(ascending=False, kind="stable")
    return [
        f"The one who says {chance(forecasts[member])} goes from 0% to 100%, and the rest stay put. A method that "
        "hardly moves is safe from a careless member, and deaf to one who knows something.",
        method_table(ends.loc[moved.index].map(chance).assign(**{"Points moved": moved.map("{:.1f}".format)})),
    ]


def _yes_and_no(forecasts: Floats, trim: float, quantile: float | None) -> list[Part]:
    sides = swap_yes_and_no(forecasts, trim, quantile)
    off = [f"{chance(total)} for {named(str(name))}" for name, total in sides["total"][~sides["consistent"]].items()]
    return [
        "Whoever says 70% for yes says 30% for no, so a method's two answers should add up to 100%. "
        + (f"They come to {listed(off)}." if off else "For this crowd, every method's do."),
        method_table(sides[["yes", "no", "total"]].map(chance).rename(columns=str.capitalize)),
    ]


def controls(given: Given) -> list[Part]:
    settings: list[Part] = [*([] if _trims(given) else [SHARE_TRIMMED]), crowd.CERTAINTY_RULE, crowd.QUANTILE]
    to_try = ToTry({"What if all agree?": EXAMPLES["All agree"], "What if one is certain?": EXAMPLES["One certain"]})
    if given.dataset:
        return [*crowd.question_menus(given), METHOD, Fold(settings)]
    onward = Offer("Show real forecasters", {DATA: crowd.REAL_RECORD, SOURCE: "data"})
    if given.texts(DATA.key):
        onward = Offer("Score the methods on your data set", {}, "On a data set")
    pasting = [crowd.TYPED, crowd.SCALE, Presets("Example crowds", EXAMPLES), *settings]
    return [to_try, METHOD, Fold(pasting, "Paste a crowd, and more settings"), onward]


VIEW = View("One crowd", "What does one crowd say?", scene, controls, SOURCE, holds=(MOVE, SWAP))
