"""Which columns hold the forecasts: one of them, or one for each forecaster."""

from itertools import combinations
from statistics import mode

import numpy as np
import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.corrections import forecast_names
from forecastlab.records.reading.build.entries import entries_of
from forecastlab.records.reading.build.option_names import sets_in
from forecastlab.records.reading.build.probabilities import ROUNDING, in_fractions, set_aside_the_empty, written_numbers
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.suggest.draft import (
    FEWEST_TO_TELL,
    Draft,
    Guesses,
    agreement,
    hinted,
    proposed,
    settled,
)
from forecastlab.records.reading.suggest.options import USUAL_MARGIN
from forecastlab.records.reading.vocabulary import hints_at, parts_of

PLAIN, PROBABILITY, FORECAST, UNNAMED, OTHER_NUMBERS = range(5)
"""How far a heading speaks for probabilities."""
HALF_A_POINT = 0.0051
_MOST_COMPARED, _MOST_SUMMARIES, _FEWEST_TO_RANK, _BEYOND_CHANCE = 40, 5, 10, 2.5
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
    rank = {name: heading_rank(draft, name) for name in draft.free if could_be_forecasts(draft, name)}
    graded = [name for name in rank if draft[name].kind != "yes/no"] or [*rank]
    against = {name for name in graded[:_MOST_COMPARED] if not _speaks_of_yes(draft, name)}
    graded.sort(key=lambda name: (rank[name], draft[name].scale == "ten", name in against))
    if not graded:
        raise no_probabilities(draft)
    if rank[graded[0]] == OTHER_NUMBERS and not draft.reading.layout:  # against their headings, only if they foretell
        tried = graded[:_MOST_COMPARED]
        if not any(agreement(draft[name].chances, draft.outcomes) > _BEYOND_CHANCE for name in tried):
            raise no_probabilities(draft)
        yield settled("layout", ["forecaster-columns"])
        yield proposed("forecast_columns", [tried], f"By their values alone, {all_quoted(tried)} could be forecasts.")
        return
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
    rivals += [name for name in hinted("revised", graded[1:]) if rank[name] < OTHER_NUMBERS]
    if not people:  # Chance may be one of several people
        alike = [name for name in graded[1:] if rank[name] == UNNAMED and draft[name].scale == draft[best].scale]
        rivals += [name for name in alike if alike[1:] or agreement(draft[name].chances, draft[best].chances) > 2]
    is_sure = not rivals and (top < UNNAMED or (not graded[1:] and agreement(draft[best].chances, draft.outcomes) > 1))
    doubt = f"No heading settles which column holds the probabilities. {quoted(best)} fits best."
    yield from (settled("layout", ["long"]), proposed("probability", [best, *rivals], doubt, unless=is_sure))


def scale(draft: Draft) -> Guesses:
    """Percent if there is a % sign or the values plainly run past 10, and otherwise fractions."""
    names = forecast_names(draft.reading)
    says_percent, says_odds = draft.sheet.in_percent.issuperset(names), all("odds" in name.lower() for name in names)
    plain = None if names[1:] or says_percent else draft.sheet[names[0]].plain_numbers
    if not draft.is_open("scale") or (plain is not None and not (plain > 1).any()):
        yield settled("scale", ["fraction"])
        return
    set_aside_the_empty(entries := entries_of(draft.sheet, draft.reading))
    value, signed = written_numbers(entries)
    bare = np.where(signed | entries.is_bookmakers | (value < 0) | (value > 100 + ROUNDING), np.nan, value)
    large, small, has_sign = bare > 1 + ROUNDING, (bare > 0) & (bare < 1), says_percent or signed.any()
    stray, has_decimals = small & ~in_fractions(entries, value, signed), (bare[large] % 1 > 0).sum() > large.sum() / 5
    if has_sign and small.any() and not large.any():
        doubt = f"{entries.pointing_to(int(small.argmax()))} is below 1 and has no % sign, though its column does."
        yield proposed("scale", ["fraction", "percent"], doubt)
    elif says_percent or (has_sign and not small.any()):
        yield settled("scale", ["percent"])
    elif large.sum() < max(stray.sum(), 1) or (large.sum() == 1 and small.sum() > 1):
        yield settled("scale", ["fraction"])  # and any larger value is named as a typo
    elif not (bare < 1).any() and np.nanmedian(bare) < 10 and (has_decimals or says_odds):
        implied = sum(1 / np.maximum(draft[name].numbers, 1) for name in sets_in(draft.of("option_columns"))[0])
        is_sure = says_odds or (np.abs(implied - 1) < USUAL_MARGIN).mean() > 0.5
        yield proposed("scale", ["odds", "percent", "ten"], "The forecasts look like decimal odds.", unless=is_sure)
    elif np.nanmax(bare) <= 10:
        doubt = f"The forecasts run only from {np.nanmin(bare):g} to {np.nanmax(bare):g}."
        yield proposed("scale", ["ten", "percent"], doubt)
    elif stray.any() and not has_decimals:
        doubt = f"{entries.pointing_to(int(stray.argmax()))} is below 1, among whole percentages."
        yield proposed("scale", ["mixed", "percent"], doubt)._replace(cell=entries.address(int(stray.argmax())))
    yield settled("scale", ["mixed" if small.any() and not stray.any() else "percent"])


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
    columns = all_quoted(draft.sheet.names, 20)
    return InputError(f"No column holds probabilities, as far as can be told. Name one if it does: {columns}.")


def could_be_forecasts(draft: Draft, name: str) -> bool:
    look = draft[name]
    if heading_rank(draft, name) == PLAIN:  # one number is enough, so that the rest are named as the faults they are
        return bool((abs(look.numbers) <= 100).any())
    is_person = draft.is_plain("forecaster", name) and (look.share_distinct <= 0.6 or look.scale == "ten")
    is_label = look.is_whole and (is_person or any(draft.is_plain(role, name) for role in _OF_LABELS))
    return bool(look.scale) and not is_label and not (name == draft.sheet.names[0] and _counts_up(draft, name))


def _a_column_each(draft: Draft, rank: dict[str, int], names: list[str]) -> Guesses:
    """No question is needed if they stand side by side, are alike, and have a title and a plain outcome."""
    names = sorted(names, key=draft.sheet.places.__getitem__)
    scale = mode(
        sorted((draft[name].scale for name in names if draft[name].scale != "ten"), key="odds".__eq__) or ["ten"]
    )
    unlike = {name for name in names if rank[name] == OTHER_NUMBERS or _is_unlike(draft, name, scale, names)}
    unlike |= _worked_out(draft, names[:_MOST_COMPARED]) | _summaries(draft, names)
    chosen = [name for name in names if name not in unlike] or names
    places, skipped = draft.sheet.places, [*names, *draft.of_kind("empty"), *draft.of("ignore")]
    gaps = set(range(places[chosen[0]], places[chosen[-1]])) - {places[name] for name in skipped}
    has_title = draft.of("question") or draft.headed("question") or len(draft.of_kind("text", "date")) == 1
    has_outcome = all(name == draft.sheet.names[-1] or draft.is_plain("outcome", name) for name in draft.of("outcome"))
    are_alike = len(set(rank.values())) == 1 and set(draft.headed("forecaster")) <= set(names) and not gaps
    is_sure = chosen == names and (draft.reading.layout or (has_title and has_outcome and are_alike))
    left_out = f" These look like other numbers: {all_quoted([name for name in names if name in unlike])}."
    doubt = f"These columns are taken for forecasters: {all_quoted(chosen)}.{left_out * (chosen != names)}"
    yield settled("layout", ["forecaster-columns"])
    yield proposed("forecast_columns", [chosen, names], doubt, unless=is_sure)


def _is_unlike(draft: Draft, name: str, scale: str, neighbours: list[str]) -> bool:
    """Whether it is on another scale, counts up, or is a flag. Someone among the others may say only 0 and 1."""
    look = draft[name]
    is_flag = look.kind == "yes/no" and (look.scale == "fraction" or (look.outcomes == draft.outcomes).all())
    if is_flag and name not in (neighbours[0], neighbours[-1]) and (look.outcomes != draft.outcomes).any():
        is_flag = agreement(look.chances, draft.outcomes) < _BEYOND_CHANCE
    is_off_scale = look.scale != scale and {look.scale, scale} != {"odds", "ten"}
    return bool((look.labels >= 0).sum() >= FEWEST_TO_TELL and (is_flag or is_off_scale or _counts_up(draft, name)))


def _worked_out(draft: Draft, names: list[str]) -> set[str]:
    """The columns that are an earlier one's opposite, or that rise and fall with its errors."""
    chances = pd.DataFrame({name: draft[name].chances for name in names})
    both = pd.concat([chances, chances.sub(draft.outcomes, axis=0).abs()], axis=1, ignore_index=True)
    related = both.corr("spearman", _FEWEST_TO_RANK).abs().to_numpy()
    is_score = (related[:, len(names) :] > 0.98) & (related[:, : len(names)] < 0.95)
    pairs = combinations(enumerate(names), 2)
    return {name for (at, source), (place, name) in pairs if is_score[place, at] or _are_opposites(draft, name, source)}


def _summaries(draft: Draft, names: list[str]) -> set[str]:
    """Of the last few columns, those from the first that is the highest, lowest or spread of the ones before it."""
    chances = np.ma.masked_invalid([draft[name].chances for name in names])
    for place in range(max(2, len(names) - _MOST_SUMMARIES), len(names)):
        own, before = chances[place], chances[:place]
        high, low = before.max(axis=0), before.min(axis=0)
        ways = np.ma.stack([high, low, high - low, before.std(axis=0), before.std(axis=0, ddof=1)])
        is_summary, is_copy = ((abs(each - own) < HALF_A_POINT).all(axis=1).any() for each in (ways, before))
        if is_summary and not is_copy and draft[names[place]].distinct > FEWEST_TO_TELL:
            return set(names[place:])
    return set()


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
