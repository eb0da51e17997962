"""Which columns hold the forecasts: one of them, or one for each forecaster."""

from statistics import mode

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.suggest.draft import FEWEST_TO_TELL, Draft, Guesses, proposed, settled
from forecastlab.records.reading.suggest.looks import agreement
from forecastlab.records.reading.vocabulary import hints_at, parts_of

PLAIN, PROBABILITY, FORECAST, UNNAMED, OTHER_NUMBERS = range(5)
"""How far a heading speaks for probabilities."""
_MOST_COMPARED, _FEWEST_TO_RANK = 40, 10
_OF_LABELS = ("question", "question id", "forecaster id", "option", "time", "group")
_OUTSIDE = {
    r"^[-+−]\d{3,4}$": "American odds, such as -150. Convert them to decimal odds or to probabilities",
    r"^\d+/\d+$": "fractional odds, such as 5/2. Convert them to decimal odds (here 3.5) or to probabilities",
    r"^\[\s*\{": "lists of records. Flatten the file to one record for each forecast",
}


def forecasts(draft: Draft) -> Guesses:
    """The columns with the likeliest headings. Several are forecasters, unless a column names those."""
    if draft.of("option_columns", "probability", "forecast_columns"):
        yield settled("layout", ["forecaster-columns" if draft.of("forecast_columns") else "long"])
        return
    rank = {name: heading_rank(draft, name) for name in draft.free if _could_be_forecasts(draft, name)}
    graded = [name for name in rank if draft[name].kind != "yes/no"] or [*rank]
    against = {name for name in graded[:_MOST_COMPARED] if not _speaks_of_yes(draft, name)}
    graded.sort(key=lambda name: (rank[name], draft[name].scale == "ten", name in against))
    if not graded or (rank[graded[0]] == OTHER_NUMBERS and not draft.reading.layout):
        raise no_probabilities(draft)
    best, top = graded[0], rank[graded[0]]
    people = [name for name in [*draft.of("forecaster"), *draft.headed("forecaster")] if name not in rank]
    peers = [name for name in graded if rank[name] == top or (top == FORECAST and rank[name] == UNNAMED)]
    peers = [name for name in peers if not _are_opposites(draft, name, best)]
    if top == UNNAMED:  # people's own names, unless several rows share a question
        is_wide = bool(draft.headed("question")) and not people if len(peers) == 1 else not draft.of("forecaster")
        is_wide &= not (people and draft.repeats(draft.headed("question")[:1]))
    else:
        is_wide = top > PLAIN and not people and len(peers) > 1 + (top == FORECAST)
    if draft.reading.layout == "forecaster-columns" or (is_wide and not draft.reading.layout):
        yield from _a_column_each(draft, rank, peers if top == PROBABILITY else [*rank])
        return
    # A plain heading outweighs other numbers, and beside a forecaster's name so does any hint.
    outweighed = FORECAST if top == PLAIN else UNNAMED if people and top < UNNAMED else OTHER_NUMBERS
    rivals = [name for name in graded[1:] if rank[name] < outweighed or draft.is_plain("probability", name)]
    is_sure = not rivals and (top < UNNAMED or (not graded[1:] and agreement(draft[best].chances, draft.outcomes) > 1))
    doubt = f"No heading settles which column holds the probabilities. {quoted(best)} fits best."
    yield from (settled("layout", ["long"]), proposed("probability", [best, *rivals], doubt, unless=is_sure))


def heading_rank(draft: Draft, name: str) -> int:
    if hints_at("other numbers", name) and not (parts_of(name).endswith("score") and _speaks_of_yes(draft, name)):
        return OTHER_NUMBERS
    if hints_at("probability", name):
        return PLAIN if draft.is_plain("probability", name) else PROBABILITY
    return FORECAST if hints_at("forecast", name) else UNNAMED


def no_probabilities(draft: Draft) -> InputError:
    for name in draft.of_kind("text", "number")[:_MOST_COMPARED]:
        for pattern, what in _OUTSIDE.items():
            if cells.matches(draft.values(name), pattern).mean() > 0.4:
                return InputError(f"{quoted(name)} holds {what}.")
    return InputError(f"No column holds probabilities. The columns are {all_quoted(draft.sheet.names, 20)}.")


def _could_be_forecasts(draft: Draft, name: str) -> bool:
    look = draft[name]
    if heading_rank(draft, name) == PLAIN:  # one number is enough, so that the rest are named as the faults they are
        return bool((abs(look.numbers) <= 100).any())
    is_person = draft.is_plain("forecaster", name) and (look.share_distinct <= 0.6 or look.scale == "ten")
    is_label = look.is_whole and (is_person or any(draft.is_plain(role, name) for role in _OF_LABELS))
    return bool(look.scale) and not is_label and not (name == draft.sheet.names[0] and _counts_up(draft, name))


def _a_column_each(draft: Draft, rank: dict[str, int], names: list[str]) -> Guesses:
    """No question is needed if they stand side by side, are alike, and have a title and a plain outcome."""
    names = sorted(names, key=draft.sheet.places.__getitem__)
    scale = mode([draft[name].scale for name in names if draft[name].scale != "ten"] or ["ten"])
    unlike = {name: _unlike(draft, name, rank[name], scale, at_edge=name in (names[0], names[-1])) for name in names}
    unlike = _scores(draft, names) | {name: why for name, why in unlike.items() if why}
    chosen = [name for name in names if name not in unlike] or names
    doubts = [f"{quoted(name)} is left out, as {why}." for name, why in unlike.items() if chosen != names][:5]
    places, skipped = draft.sheet.places, [*names, *draft.of_kind("empty"), *draft.of("ignore")]
    gaps = set(range(places[chosen[0]], places[chosen[-1]])) - {places[name] for name in skipped}
    has_title = draft.of("question") or draft.headed("question") or len(draft.of_kind("text", "date")) == 1
    is_plain = has_title and all(
        name == draft.sheet.names[-1] or draft.is_plain("outcome", name) for name in draft.of("outcome")
    )
    are_alike = len(set(rank.values())) == 1 and set(draft.headed("forecaster")) <= set(names)
    if not (draft.reading.layout or (is_plain and are_alike and not gaps)):
        doubts.insert(0, f"{'Each of ' * bool(chosen[1:])}{all_quoted(chosen)} is taken for a forecaster.")
    yield from (
        settled("layout", ["forecaster-columns"]),
        proposed("forecast_columns", [chosen, names], " ".join(doubts)),
    )


def _unlike(draft: Draft, name: str, rank: int, scale: str, *, at_edge: bool) -> str:
    look = draft[name]
    if rank == OTHER_NUMBERS:
        return "its heading speaks of other numbers"
    if (look.labels >= 0).sum() < FEWEST_TO_TELL:
        return ""
    if look.kind == "yes/no" and ((look.scale == "fraction" and at_edge) or (look.outcomes == draft.outcomes).all()):
        return "it says only yes and no"
    if _counts_up(draft, name):
        return "it only counts up"
    return "it is on another scale" if look.scale != scale and {look.scale, scale} != {"odds", "ten"} else ""


def _scores(draft: Draft, names: list[str]) -> dict[str, str]:
    """The columns that are an earlier one's opposite, or that rise and fall with its errors."""
    names, found = names[:_MOST_COMPARED], {}
    chances = pd.DataFrame({name: draft[name].chances for name in names})
    both = pd.concat([chances, chances.sub(draft.outcomes, axis=0).abs()], axis=1, ignore_index=True)
    related = both.corr("spearman", _FEWEST_TO_RANK).abs().to_numpy()
    for place, name in enumerate(names):
        for earlier, source in enumerate(names[:place]):
            is_score = related[place, len(names) + earlier] > 0.98 and related[place, earlier] < 0.95
            if source not in found and (is_score or _are_opposites(draft, name, source)):
                found[name] = f"it is worked out from {quoted(source)}"
    return found


def _are_opposites(draft: Draft, one: str, other: str) -> bool:
    total = draft[one].chances + draft[other].chances
    return bool(np.mean(abs(total - 1) < 0.011) > 0.9 and draft[one].distinct > 2)


def _counts_up(draft: Draft, name: str) -> bool:
    steps = np.diff(draft[name].numbers[:12])
    return bool(np.isin(steps, (0, 1)).all() and steps.sum() >= 2)


def _speaks_of_yes(draft: Draft, name: str) -> bool:
    """Whether it rises with the outcome, or a column of the outcomes apart is named after it."""
    is_named = any(column.startswith(name) for other in draft.others for column in other.sheet.names)
    return is_named or agreement(draft[name].chances, draft.outcomes) > 0
