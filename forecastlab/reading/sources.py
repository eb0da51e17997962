"""From a path, bytes or a DataFrame to grids of text, one for each sheet or packed file."""

import gzip
import io
import os
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import pandas as pd
import pyarrow as pa

from forecastlab.checks import InputError
from forecastlab.reading import limits
from forecastlab.reading.delimited import read_delimited
from forecastlab.reading.sheet import Grid, as_text
from forecastlab.reading.workbook import read_workbook

Source = str | os.PathLike[str] | bytes | pd.DataFrame
METACULUS_FILES = ("forecast_data.csv", "question_data.csv")
_MOST_PACKED_FILES, _MOST_PACKED_TABLES = 1000, 10


def open_source(source: Source) -> dict[str, Grid]:
    """The kind of file is told from its contents, never from its name."""
    if isinstance(source, pd.DataFrame):
        return {"": _frame_grid(source)}
    data = _read(source)
    limits.check_bytes(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old xls workbook, or one locked with a password. Save it as xlsx or CSV.")
    try:
        if data.startswith(b"PK\x03\x04"):
            return _open_archive(data)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
            limits.check_bytes(len(data))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"The file is damaged or locked, and cannot be unpacked ({error}).") from None
    return {"": read_delimited(data)}


def _read(source: Source) -> bytes:
    if isinstance(source, bytes):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"The source must be a path, bytes or a DataFrame; got {type(source).__name__}.")
    try:
        path = Path(source).expanduser()
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {str(source)[:200]}: {error.strerror}.") from None


def _open_archive(data: bytes) -> dict[str, Grid]:
    if data.count(b"PK\x01\x02") > _MOST_PACKED_FILES:
        raise InputError(f"The archive holds more than the limit of {_MOST_PACKED_FILES:,} files.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
    limits.check_bytes(sum(member.file_size for member in members.values()))
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members.values()):
        raise InputError("The archive uses an unusual compression. Unpack it, or pack it as an ordinary ZIP.")

    def unpack(name: str) -> bytes:
        with archive.open(name) as file:
            return file.read(members[name].file_size)

    if "xl/workbook.xml" in members:
        return read_workbook({name: unpack(name) for name in members})
    tables = [name for name in members if name.lower().endswith((".csv", ".tsv")) and "__MACOSX" not in name]
    export = {PurePosixPath(name).name: name for name in tables if PurePosixPath(name).name in METACULUS_FILES}
    if not tables:
        raise InputError("The file is an archive with no CSV in it. Save the forecasts as CSV or xlsx.")
    chosen = export if len(export) == len(METACULUS_FILES) else {name: name for name in tables}
    if len(chosen) > _MOST_PACKED_TABLES:
        raise InputError(f"The archive holds {len(chosen)} tables; the limit is {_MOST_PACKED_TABLES}.")
    grids, rows, cells = {}, 0, 0
    for label, name in chosen.items():
        grid = grids[label] = read_delimited(unpack(name))
        rows, cells = rows + len(grid.columns[0]), cells + len(grid.columns[0]) * len(grid.columns)
        limits.check_extent(rows, cells // rows)
    return grids


def _frame_grid(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    limits.check_rows(len(frame))
    columns = [as_text([str(name)]).chunks + _column_text(column).chunks for name, column in frame.items()]
    return Grid([pa.chunked_array(chunks) for chunks in columns])


def _column_text(column: pd.Series) -> pa.ChunkedArray:
    if pd.api.types.is_any_real_numeric_dtype(column) and not isinstance(column.dtype, pd.SparseDtype):
        return pa.chunked_array(pa.array(column)).cast(pa.large_string()).fill_null("")
    return as_text(column.astype("str")).fill_null("")
