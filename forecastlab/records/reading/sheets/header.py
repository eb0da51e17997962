"""Finding the row, or the two rows, that name a table's columns."""

import re
from itertools import accumulate, pairwise

from forecastlab.records.reading import vocabulary

_VALUE = re.compile(r"[-+−]?\d*[.,]?\d+ ?%?")
_NEARBY, _AT_EACH_END = 15, 100


def find_header(top: list[list[str]]) -> int:
    """Its number, or 0 for none. It is a full row of words, with known names if any has them, above the data."""
    filled = [sum(map(bool, row)) for row in top]
    first_full = next(index for index, count in enumerate(filled) if count > max(filled) / 2)
    rows = [index for index, count in enumerate(filled[: first_full + _NEARBY]) if count]
    ends = {index: top[index][:_AT_EACH_END] + top[index][_AT_EACH_END:][-_AT_EACH_END:] for index in rows}
    holds_data = {index: _holds_data(ends[index]) for index in rows}
    for above, index in pairwise(rows):
        # Under a row of words that is as full, numbers are data, even beside cells such as Model and Y.
        if filled[above] >= filled[index] and not _values_in(ends[above]) and _values_in(ends[index]):
            holds_data[index] = True
    known = {index: vocabulary.known_names(ends[index]) for index in rows}
    above_data = {index for index, following in pairwise(rows) if holds_data[following]}
    first_data = next((index for index in rows if holds_data[index] and filled[index] > max(filled) / 2), len(top))

    def may_be(index: int) -> bool:
        has_corner = index in above_data and not top[index][0]
        return known[index] > 1 or (index < first_data and (filled[index] > max(filled) / 2 or has_corner))

    if not (candidates := [index for index in rows if not holds_data[index] and may_be(index)]):
        return 0
    best = max(candidates, key=lambda index: (known[index] > 1, filled[index], index in above_data, -index))
    return best + 1 + (best + 1 in above_data and _is_banner(top[best], top[best + 1]))


def titles_at(top: list[list[str]], header_row: int) -> tuple[list[str], list[str]]:
    """Each column's title, and any banner above it: a cell that was merged over several columns."""
    blank = [""] * len(top[0])
    titles = top[header_row - 1] if header_row else blank
    if header_row < 2 or not _is_banner(above := top[header_row - 2], titles):
        return titles, blank
    banners: list[str] = list(accumulate(above, lambda before, cell: cell or before, initial=""))[1:]
    unclear = len(named := [title for title in titles if title]) > len(set(named))
    return [
        f"{banner} {title}".strip() if title and unclear and banner != title else title or upper
        for title, upper, banner in zip(titles, above, banners, strict=True)
    ], banners


def _is_banner(upper: list[str], lower: list[str]) -> bool:
    """Whether two rows make one header: the upper spans titles of the lower, and names a column that it does not."""
    spans = any(
        not after and left and right for (_, after), (left, right) in zip(pairwise(upper), pairwise(lower), strict=True)
    )
    alone = any(above and below in ("", above) for above, below in zip(upper, lower, strict=True))
    titles = [title for title in lower if title]
    repeats = len(set(titles)) < len(titles)
    return spans and (alone or repeats) and sum(map(bool, upper)) > 1 and not (_holds_data(lower) or _holds_data(upper))


def _values_in(row: list[str]) -> list[str]:
    return [cell for cell in row if _VALUE.fullmatch(cell)]


def _holds_data(row: list[str]) -> bool:
    if not (values := _values_in(row)):
        return False
    known, whole = vocabulary.known_names(row), all(value.isdecimal() and len(value) < 10 for value in values)
    if known > 1 or (known and whole and len(values) > 1):
        return False
    # Questions may be numbered 1, 2, 3, and classes 0, 1, 2.
    counts_up = whole and all(int(after) == int(before) + 1 for before, after in pairwise(values))
    return not (counts_up and len(values) > 1 and values != ["0", "1"])
