"""Which column says what happened, in the sheet or in a sheet of outcomes."""

import pandas as pd

from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.reading import vocabulary
from forecastlab.records.reading.build.entries import question_labels
from forecastlab.records.reading.sheets import cells
from forecastlab.records.reading.sheets.opening import LISTED_QUESTION
from forecastlab.records.reading.suggest.draft import Draft, Guesses, agreement, hinted, proposed, settled

_MOST_TRIED = 30
_BEYOND_CHANCE = 2.5
"""In standard errors."""


def outcome(draft: Draft) -> Guesses:
    """A plain heading, or else the one column of yes and no. Any other is only proposed."""
    if not draft.is_open("outcome") or draft.of("option_outcomes"):
        return
    flags = [name for name in draft.of_kind("yes/no") if "outcome" in name.lower() or not hinted("probability", [name])]
    # Beside another column of yes and no, "Answer" may be the forecaster's own.
    plain = [name for name in draft.headed("outcome") if not (flags[1:] and hinted("picked", [name]))]
    found = [name for name in plain if name in flags or draft[name].kind == "empty"] or (plain if not flags else [])
    if found and found == hinted("was right", found):  # "Correct" may mark the forecast, beside the result itself
        marked = [*found, *hinted("picked", flags), *(name for name in flags if "answer" in name.lower())]
        found[:0] = [name for name in hinted("outcome", flags) if name not in marked]
    if not (found or draft.apart):
        found = [name for name in hinted("outcome", draft.free) if name in flags or not hinted("probability", [name])]
        codes = [
            name for name in draft.of_kind("text") if draft[name].distinct <= 3 and draft[name].share_distinct <= 0.5
        ]
        codes = [name for name in codes if not vocabulary.known_names([name])]
        # An outcome tends to come last. A pick and a sentence are unlikely ones, and a constant is none.
        found = [*dict.fromkeys([*found, *(name for name in [*flags[::-1], *codes] if draft[name].distinct > 1)])]
        found.sort(key=lambda name: (bool(hinted("picked", [name])), name not in flags))
    _refuse_other_results(draft, found[:1])
    is_sure = found and (not found[1:] if found[0] in plain else found[:1] == flags and _is_telling(draft, found[0]))
    doubt = f"No heading settles the outcome. {all_quoted(found[:1])} fits best."
    yield proposed("outcome", [*found, ""] if found else [], doubt, unless=is_sure)


def favourite(draft: Draft) -> Guesses:
    """Under a heading such as Hit, yeses beside low forecasts may mean that those were right to expect a no."""
    marks, chance = hinted("was right", draft.of("outcome")), draft.of("probability")
    if marks and chance and not draft.of("option", "side"):
        low = draft.outcomes[draft[chance[0]].chances < 0.5]
        if (low == 1).sum() > (low == 0).sum():
            doubt = f"{quoted(marks[0])} is mostly yes beside forecasts below 50%, so it may say if the favourite won."
            yield proposed("outcome_of", ["favourite", "question", "forecast"], doubt)


def outcome_of(draft: Draft) -> Guesses:
    """Under a heading such as Correct, people who answered one question may each have their own outcome."""
    outcome, question = hinted("was right", draft.of("outcome")), draft.of("question")
    if outcome and question and not draft.of("option", "option_columns", "side") and draft.varies(outcome[0], question):
        yield settled("outcome_of", ["forecast"])


def _is_telling(draft: Draft, name: str) -> bool:
    """Whether the one column of yes and no is named like an outcome, or follows some numbers without rounding them."""
    y, graded = draft[name].outcomes, [draft[each].chances for each in draft.of_kind("number")[:_MOST_TRIED]]
    follows = any(agreement(p, y) > _BEYOND_CHANCE for p in graded) and not any(((p > 0.5) == y).all() for p in graded)
    return bool(follows or hinted("outcome", [name])) and not (draft.headed("outcome") or hinted("picked", [name]))


def _refuse_other_results(draft: Draft, outcome: list[str]) -> None:
    """Measurements and scorelines are outside our layouts."""
    for name in outcome:
        if draft[name].kind == "number" and not (draft[name].is_whole or draft[name].scale == "fraction"):
            raise InputError(
                f"{quoted(name)} holds measurements, and forecasts of numbers are not scored. Give the chance of an "
                "event, such as “above 20”, and a column that says whether it happened."
            )
    goals = [name for name in hinted("goals", draft.of_kind("number")) if draft[name].is_whole]
    if goals[1:] and not (outcome or draft.apart):
        raise InputError(
            f"The result seems to be given only as the scores {all_quoted(goals[:2])}. Add a column that says who "
            'won, or set outcome to "" if there are no outcomes yet.'
        )


def columns_apart(draft: Draft) -> Guesses:
    """The key is the columns of the question, or else the one that holds most of the questions."""
    keys: list[str] = []
    choices: list[list[str]] = []
    for other in (each for each in draft.others if LISTED_QUESTION not in each.sheet.columns):
        asked = [draft.sheet[name].coded.values for name in draft.of("question")]
        known = cells.comparable(pd.concat([*asked, question_labels(draft.of("forecast_columns"))]))
        found = {name: cells.comparable(other.values(name)).isin(known).sum() for name in key_columns(other)}
        shared = [*filter(None, map(other.sheet.find, draft.of("question")))]
        keys += other.of("outcomes_key") or shared or [max(found, key=found.__getitem__)]
        rest = [name for name in other.free if name not in keys and other[name].kind != "date"]
        plain = [
            name for name in [*other.of("outcomes_column", "outcome"), *other.headed("outcome")] if name not in keys
        ]
        flags = [name for name in rest if other[name].kind == "yes/no"]
        choices.append(plain[:1] or hinted("outcome", flags) or flags or hinted("outcome", rest) or rest)
        if not choices[-1]:
            raise InputError("In the outcomes: it needs a column of questions and a column of outcomes.")
    if choices:
        answers = [[*(names[0] for names in choices[:-1]), name] for name in choices[-1]]
        doubt = "Several columns of the outcomes could say what happened."
        yield from (
            settled("outcomes_key", [keys]),
            proposed("outcomes_column", answers, doubt, unless=not answers[1:]),
        )


def question_keys(draft: Draft) -> pd.Series:
    """Whatever the sheets of outcomes may call a question."""
    values = [other.sheet[name].coded.values for other in draft.others for name in key_columns(other)]
    keys = cells.comparable(pd.concat([pd.Series(dtype="str"), *values], ignore_index=True))
    return keys[keys != ""]


def key_columns(apart: Draft) -> list[str]:
    """The first column, and any other of labels."""
    first, *rest = apart.sheet.names[:_MOST_TRIED]
    return [first, *(name for name in rest if first != LISTED_QUESTION and apart[name].is_label)]
