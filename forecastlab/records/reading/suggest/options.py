"""Whether the sheet has a column for each option: neighbours that sum to 1, of which the outcome names one."""

import numpy as np

from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.option_names import is_draw, labels_of, options_named, teams_of
from forecastlab.records.reading.suggest.draft import Draft, Guesses, hinted, proposed, settled

SLACK, USUAL_MARGIN = 0.051, 0.25
"""How far from 1 the chances of all options may sum, and how far past it those that a bookmaker's odds imply."""
_MOST_TRIED, _ROWS_SUMMED = 120, 200


def option_columns(draft: Draft) -> Guesses:
    stated, layout = draft.of("option_columns"), draft.reading.layout
    if not stated and (draft.of("probability", "option", "forecast_columns") or layout == "forecaster-columns"):
        return
    sets = [stated] if stated else _sets_that_sum_to_one(draft) if draft.is_open("option_columns") else []
    outcomes = draft.of("outcome") or [*draft.headed("outcome"), *hinted("outcome", draft.free)]
    has_no_outcomes = not draft.of_kind("yes/no") and all(draft[name].kind == "empty" for name in outcomes)
    for names in sorted(sets, key=lambda names: draft[names[0]].scale == "odds"):
        naming = [name for name in dict.fromkeys(outcomes) if _names_an_option(draft, name, names)]
        naming.sort(key=lambda name: vocabulary.hints_at("picked", name))
        own = _own_outcomes(draft, names) if draft.is_open("outcome") and not naming else []
        if len(own) == 2 and not stated:  # one side says it all
            yield from (settled("probability", names), settled("outcome", own), settled("ignore", [[names[1], own[1]]]))
            return
        if naming or own or stated or (has_no_outcomes and any(map(is_draw, labels_of(names)))):
            yield from _with_the_other_sets(draft, names, [each for each in sets if len(each) == len(names)])
            yield settled("option_outcomes", [own])
            if naming:
                is_plain = draft[naming[0]].kind == "text" and (draft.is_plain("outcome", naming[0]) or not naming[1:])
                doubt = f"{quoted(naming[0])} seems to say which of {all_quoted(names)} happened."
                yield proposed("outcome", [*naming, ""], doubt, unless=is_plain)
            return


def _with_the_other_sets(draft: Draft, names: list[str], sets: list[list[str]]) -> Guesses:
    """Other forecasters' sets of the same options, and a bookmaker's odds beside chances."""
    odds = [each for each in sets if draft[each[0]].scale == "odds" != draft[names[0]].scale]
    alike = [name for each in sets if each not in odds and labels_of(each) == labels_of(names) for name in each]
    doubt = "Several sets of columns give each option a chance."
    yield proposed("option_columns", [alike, *(each for each in sets if each not in odds)], doubt, unless=not sets[1:])
    if books := [name for each in odds for name in each]:
        yield proposed("odds_columns", [books, ""], f"{all_quoted(books)} look like odds, for a benchmark.")


def _sets_that_sum_to_one(draft: Draft) -> list[list[str]]:
    """From left to right, runs of columns that come to a whole chance in most rows."""
    names = [name for name in draft.of_kind("number") if draft[name].scale][:_MOST_TRIED]
    sets, start, are_odds = [], 0, np.array([[draft[name].scale == "odds"] for name in names])
    while start < len(names) - 1:
        values = np.array([draft[name].numbers[:_ROWS_SUMMED] for name in names[start:]])
        values = values[:, ~np.isnan(values[0])]
        totals, odds = np.nancumsum(values, axis=0), np.where(are_odds[start:] & (values > 1), values, 1e-9)
        implied = np.cumsum(1 / odds, axis=0)
        as_odds = np.where((implied > 1 - SLACK / 2) & (implied < 1 + USUAL_MARGIN), SLACK, 1)
        misses = np.minimum.reduce([abs(totals - 1), abs(totals / 100 - 1), as_odds])[1:]
        typical = np.quantile(misses, 0.7, axis=1).round(4) if values.size else np.ones(1)
        size = int(typical.argmin()) + 2 if typical.min() <= SLACK else 1
        sets += [names[start : start + size]] * (size > 1)
        start += size
    return sets


def _names_an_option(draft: Draft, outcome: str, names: list[str]) -> bool:
    look = draft[outcome]
    if not (look.is_label or (look.kind == "yes/no" and look.scale and look.distinct > 2)) or outcome in names:
        return False
    values = [value for value in draft.values(outcome) if value.lower() not in (*vocabulary.UNRESOLVED, "void")]
    teams = teams_of(names, [name for name in draft.of_kind("text") if name != outcome]).values()
    by_team = sum((draft[team].labels == look.labels).sum() for team in teams) > (look.labels >= 0).sum() / 2
    return by_team or sum(place >= 0 for place in options_named(values, names)) > 0.6 * len(values)


def _own_outcomes(draft: Draft, names: list[str]) -> list[str]:
    """A yes/no column named after each option, as prob1_outcome is after prob1, or home_won after p_home."""
    flags = draft.of_kind("yes/no")[:_MOST_TRIED]
    own = [next((each for each in flags if each.startswith(name)), "") for name in names]
    own = own if all(own) else [*teams_of(names, flags).values()]
    return own if len(set(own)) == len(names) else []
