"""CSV, TSV and pasted cells."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from statistics import mode

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from forecastlab.checks import InputError
from forecastlab.records import limits, vocabulary
from forecastlab.records.sheet import Grid

SEPARATORS = "\t;,|"
_END = b"end of the file"
_BLOCK = 4 * 2**20


def read_delimited(data: bytes) -> Grid:
    text = _as_utf8(data)
    samples = {separator: _sample(text, separator) for separator in SEPARATORS}
    separator = max(samples, key=lambda separator: _fit(samples[separator]))
    split = [row for row in samples[separator] if len(row) > 1]
    if not split:
        raise InputError(
            "The file has only one column. Separate the cells with commas, semicolons or tabs."
            if text.strip()
            else "The file is empty."
        )
    if all(cell.startswith(" ") for cell in split[0][1:]):
        text = text.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
    width = mode(map(len, split))
    lines = max(text.count(b"\n"), text.count(b"\r"))
    if b'"' not in text:
        limits.check_rows(lines)
    limits.check_extent(lines, width)
    try:
        return _parse(text, separator, width)
    except pa.ArrowInvalid:
        raise InputError(
            f"A row runs on for more than {_BLOCK // 2**20} MB. Look for a quotation mark that is never closed."
        ) from None


def _as_utf8(data: bytes) -> bytes:
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise InputError("The file is neither text nor an xlsx workbook. Save it as CSV (UTF-8) or as xlsx.")
    return str(match).encode()


def _sample(text: bytes, separator: str) -> list[list[str]]:
    start = io.StringIO(text[:130_000].decode(errors="ignore"), newline="")
    return list(islice(csv.reader(start, delimiter=separator), limits.TOP_ROWS))


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    split = [row for row in rows if len(row) > 1]
    return max(map(vocabulary.known_names, split[:10]), default=0), len(split)


def _parse(text: bytes, separator: str, width: int) -> Grid:
    """Arrow reads rows of one width at a time, so rows of other widths are read apart and put back in place."""
    numbers: dict[int, list[int]] = defaultdict(list)
    texts: dict[int, bytearray] = defaultdict(bytearray)

    def put_aside(row: pa.csv.InvalidRow) -> str:
        if row.number > limits.MAX_FORECASTS + limits.TOP_ROWS:
            numbers[0].append(row.number)
            return "error"
        numbers[row.actual_columns].append(row.number - 1)
        texts[row.actual_columns] += row.text.encode() + b"\n"
        return "skip"

    try:
        usual = _rows_of_width(text + b"\n" + _END, separator, width, put_aside)
    finally:
        limits.check_rows(max(numbers.get(0, [0])))
    # An unclosed quotation mark swallows the rest of the file, and the end marker with it.
    count = len(usual) + sum(map(len, numbers.values())) - 1
    if count not in numbers[1][-1:] or not (b"\n" + texts[1]).endswith(b"\n" + _END + b"\n"):
        raise InputError(f"Row {count + 1} has a quotation mark that is never closed.")
    limits.check_extent(count, max(width, *numbers))
    if len(numbers) * max(width, *numbers) > 10 * limits.MAX_COLUMNS:
        raise InputError(f"The rows have {len(numbers):,} different lengths, so this is not a table.")

    widths = np.full(count + 1, width)
    for other, rows in numbers.items():
        widths[rows] = other
    if len(usual) == count:
        return Grid(usual.columns, widths[:-1])
    parts = {width: usual} | {other: _rows_of_width(bytes(texts[other]), separator, other) for other in numbers}
    table = pa.concat_tables([parts[other] for other in sorted(parts)], promote_options="default")
    order = np.argsort(np.argsort(widths, kind="stable"))[:-1]
    return Grid([column.take(order).fill_null("") for column in table.columns], widths[:-1])


def _rows_of_width(text: bytes, separator: str, width: int, otherwise: Callable | None = None) -> pa.Table:
    names = list(map(str, range(width)))
    reader = pa.csv.open_csv(
        pa.BufferReader(text),
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK),
        pa.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=otherwise
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        limits.check_rows(rows := rows + len(batch))
    return pa.Table.from_batches(batches, reader.schema)
