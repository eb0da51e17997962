"""From a path, bytes or a data frame to grids of cells, one for each sheet or packed file."""

import gzip
import io
import os
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecastlab.core.checks import InputError
from forecastlab.core.wording import all_quoted
from forecastlab.records.reading import limits
from forecastlab.records.reading.sheets.cells import stored_once, text_array
from forecastlab.records.reading.sheets.delimited import as_utf8, read_delimited
from forecastlab.records.reading.sheets.sheet import Grid
from forecastlab.records.reading.sheets.workbook import read_packed_workbook, read_xls

Source = Any
"""A path, bytes, or a data frame of any library that has the Arrow interface."""
METACULUS_FILES = ("forecast_data.csv", "question_data.csv")
_MOST_PACKED_FILES, _MOST_PACKED_TABLES = 1000, 10
_LONGEST_PREAMBLE = 200_000
_MARKDOWN = re.compile(rb"(?m)^((?=.*\|).*\n)(?=.*-)[-:| ]+\r?\n((?:(?=.*\|).+\n?)*+)")
"""A header, a ruled line, and rows."""


def open_source(source: Source, encoding: str | None = None) -> dict[str, Grid]:
    """The kind of file is told from its contents, never from its name."""
    try:
        if isinstance(source, pd.DataFrame):
            return {"": _frame_grid(source)}
        if hasattr(source, "__arrow_c_stream__"):
            limits.check_rows(len(table := pa.table(source).flatten()))
            return {"": Grid([*map(_plain, table.columns)], names=table.column_names)}
        data = _read(source)
        limits.check_bytes(len(data))
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.most_bytes() + 1)
            limits.check_bytes(len(data), unpacked=True)
        if data.startswith(b"PK\x03\x04"):
            return _open_archive(data, encoding)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            return read_xls(data)
        if data.startswith(b"PAR1"):
            return {"": _parquet_grid(data)}
        text = as_utf8(data, encoding)
        return _markdown_grids(text) or {"": _text_grid(text)}
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeError, pa.ArrowException) as error:
        raise InputError(f"The file is damaged or locked, and cannot be unpacked ({error}).") from None


def _read(source: Source) -> bytes:
    if isinstance(source, bytes):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"The source must be a path, bytes or a DataFrame; got {type(source).__name__}.")
    try:
        path = Path(source).expanduser()
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.most_bytes() + 1)
    except OSError as error:
        raise InputError(f"Cannot open {str(source)[:200]}: {error.strerror}.") from None


def _open_archive(data: bytes, encoding: str | None) -> dict[str, Grid]:
    if data.count(b"PK\x01\x02") > _MOST_PACKED_FILES:
        raise InputError(f"The archive holds more than the limit of {_MOST_PACKED_FILES:,} files.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
    limits.check_bytes(sum(member.file_size for member in members.values()), unpacked=True)
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members.values()):
        raise InputError("The archive uses an unusual compression. Unpack it, or pack it as an ordinary ZIP.")

    def unpack(name: str) -> bytes:
        with archive.open(name) as file:
            return file.read(members[name].file_size)

    if "xl/workbook.xml" in members or "content.xml" in members:
        return read_packed_workbook({name: unpack(name) for name in members})
    tables = [name for name in members if name.lower().endswith((".csv", ".tsv", ".json")) and "__MACOSX" not in name]
    export = {PurePosixPath(name).name: name for name in tables if PurePosixPath(name).name in METACULUS_FILES}
    if not tables:
        raise InputError("The file is an archive with no CSV in it. Save the forecasts as CSV or xlsx.")
    chosen = export if len(export) == len(METACULUS_FILES) else {name: name for name in tables}
    if len(chosen) > _MOST_PACKED_TABLES:
        raise InputError(f"The archive holds {len(chosen)} tables; the limit is {_MOST_PACKED_TABLES}.")
    readme = b"".join(unpack(name)[:2000] for name in members if name.lower().endswith("readme.md"))
    exported = re.search(rb"exported on (\d{4}-\d\d-\d\d[ \d:.+-]*)", readme)
    saved = exported[1].decode() if exported else None
    grids, rows, cells = {}, 0, 0
    for label, name in chosen.items():
        grid = grids[label] = _text_grid(as_utf8(unpack(name), encoding))._replace(saved=saved)
        rows, cells = rows + len(grid.columns[0]), cells + len(grid.columns[0]) * len(grid.columns)
        limits.check_extent(rows, cells // max(rows, 1))
    return grids


def _markdown_grids(text: bytes) -> dict[str, Grid]:
    """The tables of a Markdown document, without its prose. Under one header they are parts of one table."""
    tables: dict[bytes, list[bytes]] = {}
    rule = re.search(rb"-:? ?\| ?:?-", text[:_LONGEST_PREAMBLE])
    is_in_a_cell = rule and text.count(b'"', 0, rule.start()) % 2  # of a CSV
    for header, rows in _MARKDOWN.findall(text) if rule and not is_in_a_cell else []:
        tables.setdefault(header.replace(b" ", b""), [header]).append(rows)
    if len(tables) > _MOST_PACKED_TABLES:
        raise InputError(f"The document holds {len(tables)} tables; the limit is {_MOST_PACKED_TABLES}.")
    return {f"Table {number}": read_delimited(b"".join(parts)) for number, parts in enumerate(tables.values(), 1)}


def _text_grid(text: bytes) -> Grid:
    return _json_grid(text) if re.match(rb'\s*(\[\s*\{|\{\s*")', text) else read_delimited(text)


def _json_grid(text: bytes) -> Grid:
    """A list of records, an object that holds one, an object of columns, or a record on each line."""
    limits.check_json_values(text.count(b","))
    keys = {key[1] for key in re.finditer(rb'"([^"]{0,200})"\s*:', text)}
    limits.check_extent(text.count(b"{"), len(keys), "json_cells")
    try:
        by_line = re.match(rb"\s*\{[^\n]*\}\s*\n\s*\{", text)
        lines = [line for line in text.splitlines() if line.strip()] if by_line else []
        content = orjson.loads(b"[" + b",".join(lines) + b"]" if lines else text)
        if isinstance(content, dict):
            lists = [value for value in content.values() if isinstance(value, list) and value]
            if not (records := [value for value in lists if isinstance(value[0], dict)]):
                # A lone value beside the columns describes the file, and is no column.
                columns = {name: value for name, value in content.items() if isinstance(value, list | dict)}
                is_split = {"columns", "data"} <= set(columns)
                return _frame_grid(
                    pd.DataFrame(content["data"], columns=content["columns"]) if is_split else pd.DataFrame(columns)
                )
            content = max(records, key=len)
        return _frame_grid(pd.json_normalize(content))
    except InputError:
        raise
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"The file is not a JSON list of records ({error}).") from None


def _parquet_grid(data: bytes) -> Grid:
    from pyarrow import parquet  # slow to import

    about = parquet.read_metadata(pa.BufferReader(data))
    limits.check_rows(about.num_rows)
    limits.check_extent(about.num_rows, about.num_columns)
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups), unpacked=True)
    columns, lists, size = {}, [], 0
    for place in range(about.num_columns):
        leaf, parts = about.schema.column(place), [group.column(place) for group in groups]
        if leaf.max_repetition_level:
            lists.append(leaf.path.split(".")[0])
        elif not leaf.path.startswith("__index_level"):
            # Text is read as a dictionary. Where its encoding allows none, it is read in batches that cannot be large.
            is_delta = any("DELTA" in encoding for part in parts for encoding in part.encodings)
            longest = sum(part.total_uncompressed_size for part in parts) if is_delta else leaf.length
            once = [leaf.path] if leaf.physical_type == "BYTE_ARRAY" and not is_delta else None
            file, chunks = parquet.ParquetFile(pa.BufferReader(data), metadata=about, read_dictionary=once), []
            for batch in file.iter_batches(max(4 * limits.most_bytes() // max(longest, 1), 1), columns=[leaf.path]):
                cells = batch[0]
                while pa.types.is_struct(cells.type):
                    cells = cells.flatten()[0]
                chunks.append(cells)
                limits.check_bytes((size := size + cells.nbytes) // 4, unpacked=True)
            columns[leaf.path] = _plain(pa.chunked_array(chunks or [pa.nulls(0)]))
    notes = [f"Columns that hold lists are left out: {all_quoted([*dict.fromkeys(lists)])}."] if lists else []
    return Grid([*columns.values()], names=[*columns], notes=tuple(notes))


def _frame_grid(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    limits.check_rows(len(frame))
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    return Grid([_plain(_from_pandas(column)) for _, column in frame.items()], names=names)


def _from_pandas(column: pd.Series) -> pa.ChunkedArray:
    try:
        return pa.chunked_array(pa.array(column, from_pandas=True))
    except (pa.ArrowException, TypeError, OverflowError):  # cells of several types
        return pa.chunked_array(pa.array(column.astype("str"), from_pandas=True))


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """As whole numbers, doubles, dates, times or text."""
    kind = cells.type
    if pa.types.is_dictionary(kind) and kind.value_type in (pa.string(), pa.large_string(), pa.binary()):
        whole = cells.combine_chunks()
        return stored_once(whole.indices, whole.dictionary)
    if pa.types.is_dictionary(kind):
        return _plain(pa.chunked_array([part.dictionary_decode() for part in cells.chunks], kind.value_type))
    if pa.types.is_floating(kind) and kind != pa.float64():
        return cells.cast(pa.float32()).cast(pa.string()).cast(pa.float64())  # so that a single-precision 0.6 is 0.6
    if pa.types.is_timestamp(kind) and kind.tz is None:
        # pandas has no type for a bare date, and writes a column of midnights as one.
        parts = cells.slice(0, 100), cells
        if all(pc.all(pc.equal(part.cast(pa.date32(), safe=False).cast(kind), part)).as_py() for part in parts):
            return cells.cast(pa.date32())
    if kind == pa.float64() or pa.types.is_integer(kind) or pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return cells
    try:
        return cells.cast(pa.string())
    except pa.ArrowException:  # lists and the like
        return text_array(["" if cell is None else str(cell) for cell in cells.to_pylist()])
