"""How numbers and lists read in a sentence, the same on every page and in every report."""

import math
import re
import textwrap
from collections.abc import Sequence

WIDTH = 100
TEXT_DIRECTION = "[\u202a-\u202e\u2066-\u2069]"
"""The marks that set which way all the text after them runs."""


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage that never rounds a possibility to 0% or a doubt to 100%.

    >>> percent(0.906), percent(0.004), percent(0.99999), percent(1)
    ('91%', '0.4%', 'over 99.9%', '100%')
    """
    for places in range(decimals, max(decimals, 1) + 1):
        if share in (0, 1) or round(100 * share, places) not in (0, 100):
            return f"{share:.{places}%}"
    return "under 0.1%" if share < 0.001 else "over 99.9%" if share > 0.999 else f"{share:.1%}"


def score(value: float, decimals: int = 3) -> str:
    """
    >>> score(0.16667), score(-0.00001), score(math.inf)
    ('0.167', '0.000', 'infinite')
    """
    return "infinite" if math.isinf(value) else f"{value:z.{decimals}f}".replace("-", "−")


def gap_size(value: float) -> str:
    """The size of a difference in score, which never reads as none.

    >>> gap_size(-0.0123), gap_size(0.0002)
    ('0.012', 'under 0.001')
    """
    return score(abs(value)) if round(value, 3) else "under 0.001"


def interval(low: float, high: float) -> str:
    """
    >>> interval(-0.01, 0.25), interval(math.nan, math.nan)
    ('−0.010 to 0.250', '–')
    """
    return "–" if math.isnan(low) else f"{score(low)} to {score(high)}"


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "question"), counted(1200, "question")
    ('1 question', '1,200 questions')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    """
    >>> shortened("forecast", 8), shortened("forecaster", 8)
    ('forecast', 'forecas…')
    """
    return re.sub(TEXT_DIRECTION, "", text if len(text) <= most else text[: most - 1] + "…")


def listed(items: Sequence[str], most: int = 5) -> str:
    """
    >>> listed(["a", "b", "c"]), listed(["a", "b", "c", "d"], most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(text: str) -> str:
    """A user's own words, in a message about their file."""
    return f'"{shortened(text, 80)}"'


def all_quoted(texts: Sequence[str], most: int = 6) -> str:
    """
    >>> print(all_quoted(["a", "b", "c"], most=2))
    "a", "b" and 1 more
    """
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + rest


def short(name: str, most: int = 60) -> str:
    """A name or a question, on one line and short enough for a sentence."""
    return shortened(" ".join(name.split()), most)


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a name cannot move the cursor or recolour the screen."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def wrapped(*paragraphs: str, indent: str = "") -> str:
    """Paragraphs for a terminal."""
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent, break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(paragraph)) for paragraph in paragraphs)


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def sentence_case(words: str) -> str:
    return words[:1].upper() + words[1:]


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (1, 2, 3, 4, 11, 22, 113)]
    ['1st', '2nd', '3rd', '4th', '11th', '22nd', '113th']
    """
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
