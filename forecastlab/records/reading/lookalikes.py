"""Names that differ only in letter case, spacing or a closing mark."""

import numpy as np
import pandas as pd

from forecastlab.core.wording import all_quoted
from forecastlab.records.reading import cells
from forecastlab.records.reading.cells import Labels

MOST_COMPARED = 100_000


def with_one_spelling(questions: Labels) -> Labels:
    """A question in words takes its most common spelling. Ids such as aB3 and Ab3 stay apart."""
    names = pd.Series(questions.categories)
    if len(names) > MOST_COMPARED or (key := _key(names)).is_unique:
        return questions
    in_words = cells.matches(names, r"\s|^(\p{Lu}?\p{Ll}+|\p{Lu}+)[.?!]*$")
    uses = np.bincount(questions.codes[questions.codes >= 0], minlength=len(names))
    usual = names.iloc[np.argsort(-uses, kind="stable")].groupby([key, pd.Series(in_words)]).transform("first")
    return cells.Column.of(usual.sort_index().where(in_words, names)).labels[questions.codes]


def warning_about(role: str, names: pd.Index) -> list[str]:
    shown = pd.Series(names[:MOST_COMPARED])
    alike = shown[_key(shown).duplicated(keep=False)].tolist()
    doubt = f"These {role}s differ only in case, spacing or punctuation, but are kept apart: {all_quoted(alike)}."
    return [doubt] if alike else []


def _key(names: pd.Series) -> pd.Series:
    return cells.comparable(names).str.rstrip(".?!")
