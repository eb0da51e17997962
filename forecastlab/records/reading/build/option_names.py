"""What columns of options are called, and which of them an outcome such as H, draw or 2 names."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

from forecastlab.records.reading import vocabulary

_PUNCTUATION = " _-:()[]."
_LARGEST_SET = 40


def labels_of(names: Sequence[str]) -> list[str]:
    """What tells the columns apart.

    >>> labels_of(["p_home", "p_draw", "p_away"]), labels_of(["B365H", "B365A"]), labels_of(["cat", "cow"])
    (['home', 'draw', 'away'], ['H', 'A'], ['cat', 'cow'])
    """
    start, end = _shared_start(names), _shared_start([name[::-1] for name in names])
    while start and not all(_is_boundary(name, start) for name in names):
        if any(name[start : start + 1].isdigit() and name[start - 1].isalpha() for name in names):
            break  # prob1, probtie, prob2
        start -= 1
    while end and not all(_is_boundary(name, len(name) - end) for name in names):
        end -= 1
    labels = [name[start : len(name) - end].strip(_PUNCTUATION) for name in names]
    return labels if all(labels) and len(set(labels)) == len(labels) else list(names)


def sets_in(names: list[str]) -> list[list[str]]:
    """Columns of options, split into one set for each forecaster where their labels come round again."""
    for size in (size for size in range(2, min(len(names) // 2, _LARGEST_SET) + 1) if len(names) % size == 0):
        sets = [names[start : start + size] for start in range(0, len(names), size)]
        if len({tuple(labels_of(each)) for each in sets}) == 1:
            return sets
    return [names]


def teams_of(names: Sequence[str], columns: Sequence[str]) -> dict[int, str]:
    """For options such as home, the one of these columns that says who that is in each row: home_team."""
    teams = {}
    for place, label in enumerate(labels_of(names)):
        words = set(vocabulary.parts_of(label).split()) - {"win", "team", "prob", "p"}
        if len(sharing := [column for column in columns if words & set(vocabulary.parts_of(column).split())]) == 1:
            teams[place] = sharing[0]
    return teams


def owner_of(names: Sequence[str]) -> str:
    """The rest of their name: B365."""
    start, _, end = names[0].rpartition(labels_of(names)[0])
    return (start + end).strip(_PUNCTUATION) or "Bookmaker"


def options_named(values: Sequence[str], names: Sequence[str]) -> list[int]:
    """For each of an outcome column's distinct values, the place of the option that it names, or -1."""
    labels = [vocabulary.parts_of(label) for label in labels_of(names)]
    exact = {
        text: place
        for place, pair in enumerate(zip(labels, names, strict=True))
        for text in map(vocabulary.parts_of, pair)
    }
    said = [vocabulary.parts_of(value) for value in values]
    stated = {each for each in said if each.isdecimal() or each == "x"}
    if not stated <= set(exact):
        if len(names) == 3 and is_draw(labels[1]) and stated <= set("1x2"):
            exact |= {mark: place for place, mark in enumerate("1x2")}
        elif not any(map(str.isdecimal, labels)) and stated & {"0", str(len(names))}:
            first = 0 if "0" in stated else 1
            exact |= {str(first + place): place for place in range(len(names))}
    loosely = len(values) * len(names) < 20_000
    return [exact.get(each, _loosely_named(each, labels) if loosely and each not in exact else -1) for each in said]


def is_draw(label: str) -> bool:
    return bool(re.search(r"(?:\b|prob)(?:draw|tie)\b|^[xd]$", vocabulary.parts_of(label)))


def natural_place(name: str) -> float:
    """Where a name that is yes or no, a letter, a number or a range of numbers comes; NaN for any other."""
    name = name.strip().lower()
    if name in ("yes", "no", "true", "false"):
        return float(name in vocabulary.NO)
    if re.fullmatch(r"[a-z]", name):
        return ord(name)
    below, above = r"(<|≤|under|below|less than|fewer than|up to)", r"(>|≥|\+|over|above|more than|or more)"
    numbers = re.findall(r"(?<![\d.%])-?\d+(?:\.\d+)?", name)
    if not numbers or re.search(r"[^\W\d]{2}|\d,\d", re.sub(rf"{below}|{above}|or less|or fewer|\bto\b", "", name)):
        return math.nan
    nudge = 1e-6 * (bool(re.search(above, name)) - bool(re.search(rf"{below}|or less|or fewer", name)))
    return sum(map(float, numbers)) / len(numbers) + nudge


def _loosely_named(said: str, labels: list[str]) -> int:
    words = set(said.split())
    for fits in (
        [bool(words) and (words <= set(label.split()) or set(label.split()) <= words) for label in labels],
        [is_draw(said) and is_draw(label) for label in labels],
        [1 in (len(said), len(label)) and said[:1].isalpha() and said[:1] == label[:1] for label in labels],
    ):
        if sum(fits) == 1:
            return fits.index(True)
    return -1


def _shared_start(names: Sequence[str]) -> int:
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))


def _is_boundary(name: str, place: int) -> bool:
    left, right = name[place - 1 : place], name[place : place + 1]
    return not (left.isalpha() and right.islower()) and not (left.isdigit() and right.isdigit())
