"""How large a source may be. Each limit is checked before the memory it guards is taken."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from forecastlab.core.checks import InputError

MEGABYTE = 10**6
TOP_ROWS = 50
"""The header stands within this many rows of the top."""


class Limits(NamedTuple):
    megabytes: int
    forecasts: int
    columns: int
    cells: int
    workbook_cells: int
    json_cells: int


ROOMY = Limits(100, 2_000_000, 25_000, 25_000_000, 10_000_000, 100_000_000)
READING_COSTS = Limits(6 * MEGABYTE, 400, 25_000, 35, 120, 150)
"""The bytes that reading takes at its peak, for each one of these, in the costliest shapes."""

_applied: ContextVar[Limits] = ContextVar("limits")


def within(room: int, costs: Limits = READING_COSTS) -> Limits:
    """The limits that keep a job to this many bytes."""
    return Limits(*(min(most, two_digits(room // cost)) for most, cost in zip(ROOMY, costs, strict=True)))


def two_digits(count: int) -> int:
    """
    >>> two_digits(137_900), two_digits(7)
    (130000, 7)
    """
    return count - count % 10 ** max(len(str(count)) - 2, 0)


def in_force() -> Limits:
    return _applied.get(ROOMY)


@contextmanager
def applied(limits: Limits) -> Iterator[None]:
    token = _applied.set(limits)
    try:
        yield
    finally:
        _applied.reset(token)


def most_bytes() -> int:
    return in_force().megabytes * MEGABYTE


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    if size > most_bytes():
        what = "The file is packed, and once unpacked it" if unpacked else "The file"
        raise _refusal(f"{what} is larger than the limit of {in_force().megabytes} MB.", "megabytes")


def check_forecasts(count: int) -> None:
    if count > (most := in_force().forecasts):
        raise _refusal(f"The file has more than the limit of {most:,} forecasts.", "forecasts")


def check_rows(rows: int) -> None:
    check_forecasts(rows - TOP_ROWS)


def check_extent(rows: int, columns: int, limit: str = "cells", used: int = 0) -> None:
    """Against that limit on cells, of which other sheets have `used` some."""
    limits = in_force()
    if columns > limits.columns:
        raise _refusal(f"The table has {columns:,} columns; the limit is {limits.columns:,}.", "columns")
    if used + rows * columns > (most := getattr(limits, limit)):
        spans = f"The table spans {rows:,} rows by {columns:,} columns"
        raise _refusal(f"{spans}; the limit is {most:,} cells{' in all' * bool(used)}, empty or not.", limit)


def check_json_values(count: int) -> None:
    if count > (most := in_force().json_cells):
        raise _refusal(f"The file has more than the limit of {most:,} values. A CSV can hold more.", "json_cells")


def _refusal(message: str, limit: str) -> InputError:
    if getattr(in_force(), limit) < (roomy := getattr(ROOMY, limit)):
        unit = " MB" if limit == "megabytes" else ""
        message += f" On a computer with more memory, forecastlab takes up to {roomy:,}{unit}."
    return InputError(message)
