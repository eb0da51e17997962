"""How large a source may be. Each limit is checked before the memory it guards is taken."""

from forecastlab.checks import InputError

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 10**6
MAX_FORECASTS = 2_000_000
MAX_COLUMNS = 25_000
MAX_CELLS = 25_000_000
MAX_WORKBOOK_CELLS = 10_000_000
TOP_ROWS = 50
"""The header stands within this many rows of the top."""


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        what = "The file is packed, and once unpacked it" if unpacked else "The file"
        raise InputError(f"{what} is larger than the limit of {MAX_MEGABYTES} MB.")


def check_forecasts(count: int) -> None:
    if count > MAX_FORECASTS:
        raise InputError(f"The file has more than the limit of {MAX_FORECASTS:,} forecasts.")


def check_rows(rows: int) -> None:
    check_forecasts(rows - TOP_ROWS)


def check_extent(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > most_cells:
        raise InputError(
            f"The table spans {rows:,} rows by {columns:,} columns; the limit is {most_cells:,} cells, empty or not."
        )
