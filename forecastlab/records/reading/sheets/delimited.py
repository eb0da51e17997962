"""CSV, TSV and pasted cells."""

import codecs
import csv
import io
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import islice
from statistics import mode

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from forecastlab.core.checks import InputError
from forecastlab.core.wording import quoted
from forecastlab.records.reading import limits, vocabulary
from forecastlab.records.reading.sheets.sheet import Grid

SEPARATORS = "\t;,|"
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "gb18030", "cp949"]
ENCODINGS += [f"cp{page}" for page in (1252, 1251, 1253, 1255, 1256)]
"""What spreadsheets save. Others, such as cp1250, would win on a Western file with one accent."""
_SPACED_CELL = rb'"[^"]*"|\S+'
_END = "end of the file"
_TELLING_LINES = 1000
_BLOCK = 2 * 2**20
_SAMPLE = 130_000
"""Bytes: no more than the longest cell that the csv module reads."""


def read_delimited(text: bytes) -> Grid:
    samples = {separator: _sample(text, separator) for separator in SEPARATORS}
    splits = {separator: [row for row in rows if len(row) > 1] for separator, rows in samples.items()}
    known = {each: max((vocabulary.known_names(row[:100]) for row in splits[each][:10]), default=0) for each in splits}
    split = splits[separator := max(splits, key=lambda each: (known[each], len(splits[each])))]
    if 2 * len(split) < sum(map(any, samples[separator])) and (tabbed := _with_tabs_for_spaces(text)):
        return read_delimited(tabbed)
    if not split:
        raise InputError(
            "The file has only one column. Separate the cells with commas, semicolons or tabs."
            if any(cell.strip() for row in samples[separator] for cell in row)
            else "The file is empty."
        )
    if all(cell.startswith(" ") for cell in split[0][1:]):
        text = text.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
    width = mode(map(len, split))
    if len(samples[separator]) == 1 and (end := text.find(b"\n", _SAMPLE)) > 0:  # the header outruns the sample
        width += text.count(separator.encode(), _SAMPLE, end)
    if width * _block_size(width) > limits.in_force().cells:
        # Even one block of blank lines would be too many cells.
        limits.check_extent(max(text.count(b"\n"), text.count(b"\r")), width)
    try:
        return _parse(text, separator, width)
    except pa.ArrowInvalid:
        raise InputError("A row runs on for megabytes. Look for a quotation mark that is never closed.") from None


def as_utf8(data: bytes, encoding: str | None) -> bytes:
    # Only lines that go beyond ASCII tell encodings apart, and among all the others one accent would be drowned.
    beyond = () if data.isascii() else islice(re.finditer(rb"[\x80-\xff].*\n?", data), _TELLING_LINES)
    telling = b"".join(data[data.rfind(b"\n", 0, line.start()) + 1 : line.end()] for line in beyond) or data[:4096]
    encoding = encoding or chardet.detect(telling, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("The file is neither text nor a workbook. Save it as CSV (UTF-8) or as xlsx.")
    if encoding == "ascii":
        return data
    try:
        # A block at a time, as Python gives four bytes to every character of a text that holds one emoji.
        file = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        return b"".join(map(str.encode, iter(partial(file.read, _SAMPLE), ""))).removeprefix(codecs.BOM_UTF8)
    except (LookupError, UnicodeError):
        raise InputError(f"The file cannot be read in the encoding {quoted(encoding)}. Name another.") from None


def _sample(text: bytes, separator: str) -> list[list[str]]:
    start = io.StringIO(text[:_SAMPLE].decode("utf-8-sig", errors="ignore"), newline="")
    return list(islice(csv.reader(start, delimiter=separator), limits.TOP_ROWS))


def _with_tabs_for_spaces(text: bytes) -> bytes | None:
    """If spaces separate the cells, as in R's tables: the rows then have one length, and hold numbers."""
    lines = [line for line in text[:_SAMPLE].splitlines()[: limits.TOP_ROWS] if line.strip() and line[:1] != b"#"]
    rows = [re.findall(_SPACED_CELL, line) for line in lines]
    lengths = {*map(len, rows[1:])}
    if b"\t" in text or len(lengths) != 1 or min(lengths) < 2 or not re.search(rb"\d", lines[-1]):
        return None
    tabbed = io.BytesIO()
    for line in io.BytesIO(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")):
        cells = [] if line.startswith(b"#") else re.findall(_SPACED_CELL, line)
        above_row_names = cells == rows[0] and len(cells) + 1 in lengths
        tabbed.write(b"\t" * (above_row_names or len(cells) < 2) + b"\t".join(cells) + b"\n")
    return tabbed.getvalue()


def _parse(text: bytes, separator: str, width: int) -> Grid:
    """Without quotes every line is a row, so a long text can be read on two cores."""
    if b'"' in text:
        # An unclosed quotation mark swallows the rest of the file, and this last row with it.
        last_row = "\n" * (not text.endswith(b"\n")) + _END + separator * (width - 1)
        table, widths = _read_piece(memoryview(text + last_row.encode()), separator, width, has_quotes=True)
        return Grid(table[:-1].columns, widths[:-1])
    view, cut = memoryview(text), text.find(b"\n", max(len(text) // 2, _block_size(width)), -1) + 1
    with ThreadPoolExecutor() as pool:  # the context carries the limits to its threads
        halves = filter(None, (view[:cut], view[cut:]))
        jobs = [pool.submit(copy_context().run, _read_piece, half, separator, width) for half in halves]
    tables, widths_of_each = zip(*(job.result() for job in jobs), strict=True)
    limits.check_rows(sum(map(len, tables)))
    limits.check_extent(sum(map(len, tables)), max(table.num_columns for table in tables))
    return Grid(pa.concat_tables(tables, promote_options="default").columns, np.concatenate(widths_of_each))


def _block_size(width: int) -> int:
    """Each column of each block takes at least a page of memory, so a wide table needs longer blocks."""
    return max(_BLOCK, 4096 * width)


def _read_piece(
    text: memoryview, separator: str, width: int, *, has_quotes: bool = False
) -> tuple[pa.Table, np.ndarray]:
    """With each row's width. Arrow reads one width at a time, so other rows are padded, read apart and put back."""
    places, odd, most_rows = [], [], limits.in_force().forecasts + limits.TOP_ROWS

    def put_aside(row: pa.csv.InvalidRow) -> str:
        places.append(row.number - 1)
        odd.append((row.text.encode(), row.actual_columns))
        return "skip" if row.number <= most_rows else "error"

    try:
        usual = _rows_of_width(text, separator, width, has_quotes, put_aside)
    finally:
        limits.check_rows(max(places, default=0) + 1)
    widths = np.full(len(usual) + len(odd), width, np.int32)
    if has_quotes and usual[0][-1:].to_pylist() != [_END]:
        raise InputError(f"Row {widths.size} has a quotation mark that is never closed.")
    widths[places] = [own for _, own in odd]
    limits.check_rows(widths.size)
    limits.check_extent(widths.size - has_quotes, widest := int(widths.max()))
    if not odd:
        return usual, widths
    padded = b"".join(row + separator.encode() * (widest - own) + b"\n" for row, own in odd)
    others = _rows_of_width(memoryview(padded), separator, widest, has_quotes)
    table = pa.concat_tables([usual, others], promote_options="default")
    return table.take(np.argsort(np.argsort(widths != width, kind="stable"))), widths


def _rows_of_width(
    text: memoryview, separator: str, width: int, has_quotes: bool, otherwise: Callable | None = None
) -> pa.Table:
    names = list(map(str, range(width)))
    reader = pa.csv.open_csv(
        pa.BufferReader(text),
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=_block_size(width)),
        pa.csv.ParseOptions(
            delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False, invalid_row_handler=otherwise
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False, null_values=[]),
    )
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        limits.check_rows(rows := rows + len(batch))
    return pa.Table.from_batches(batches, reader.schema)
