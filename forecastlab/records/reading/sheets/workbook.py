"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections import defaultdict
from itertools import islice, zip_longest
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from forecastlab.core.checks import InputError, Ints
from forecastlab.records.reading import limits
from forecastlab.records.reading.sheets.cells import stored_once, text_array
from forecastlab.records.reading.sheets.sheet import Grid, column_number

_CELLS_AT_A_TIME = 200_000
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CELL = rb"<(?:\w+:)?c\b"
_FILLED_CELL = re.compile(_CELL + rb"""(?>[^<>]*?\sr=["']([A-Za-z]+)(\d{1,10})["'])[^<>]*+(?<!/)>""")
_UNPLACED_CELL = re.compile(_CELL + rb"""(?![^<>]*?\sr=["'][A-Za-z]+\d{1,10}["'])(?=[\s>])""")
_SHARED_CELL = re.compile(_CELL + rb"""(?>[^<>]*?\st=["']s["'])[^<>]*+>\s*<(?:\w+:)?v>\s*(\d{1,10})""")
_ROW_OR_CELL = re.compile(rb"""<(?:\w+:)?(row)\b(?:[^<>]*?\sr=["'](\d{1,10}))?|""" + _CELL)


def read_packed_workbook(parts: dict[str, bytes]) -> dict[str, Grid]:
    """The visible sheets of an xlsx or ods file, from its unpacked parts."""
    _check_size(parts)
    # Packed afresh, so that the parser sees exactly the bytes that were measured; and tightly, as it copies them.
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    merges = "content.xml" not in parts
    parts.clear()
    packed.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(packed)
        sheets = (
            book.get_sheet_by_name(sheet.name, load_merged_cells=merges)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        )
        return {sheet.name: _grid(sheet, merges) for sheet in sheets if sheet.end is not None}
    except CalamineError as error:
        raise _unreadable(error) from None


def read_xls(data: bytes) -> dict[str, Grid]:
    """With xlrd, which neither fills in empty cells nor copies a shared text, so nothing need be measured first."""
    import xlrd  # few files need it

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode)).removesuffix(" 00:00:00")
        return xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else _text(cell.value)

    grids, used = {}, 0
    try:
        book = xlrd.open_workbook(None, io.StringIO(), file_contents=data, on_demand=True, ragged_rows=True)
        for sheet in map(book.sheet_by_index, range(book.nsheets)):
            limits.check_extent(sheet.nrows, sheet.ncols, "workbook_cells", used)
            used += sheet.nrows * sheet.ncols
            if sheet.nrows and not sheet.visibility:
                rows = ([*map(text, row)] for row in sheet.get_rows())
                columns = (pd.factorize(np.array(column, object)) for column in zip_longest(*rows, fillvalue=""))
                grids[sheet.name] = Grid([stored_once(codes, pa.array(texts)) for codes, texts in columns])
                limits.check_bytes(sum(each.nbytes for grid in grids.values() for each in grid.columns), unpacked=True)
            book.unload_sheet(sheet.name)
    except InputError:
        raise
    except Exception as error:  # xlrd raises whatever a damaged record happens to cause
        raise _unreadable(error) from None
    return grids


def _unreadable(error: Exception) -> InputError:
    return InputError(f"The workbook cannot be read ({error}). Save it again without a password, or as CSV.")


def _check_size(parts: dict[str, bytes]) -> None:
    """The parser fills in every empty cell and copies a shared text at each use, so a small file can grow huge."""
    shared = b"".join(part for name, part in parts.items() if name.lower().endswith("sharedstrings.xml"))
    lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", shared)[1:]]
    text_size = cells = 0
    for part in parts.values():
        rows, columns = _extent(part)
        limits.check_extent(rows, columns, "workbook_cells", cells)
        cells += max(rows, limits.TOP_ROWS) * columns
        used = (int(cell[1]) for cell in _SHARED_CELL.finditer(part))
        text_size += sum(lengths[index] for index in used if index < len(lengths))
        limits.check_bytes(text_size, unpacked=True)
    if "content.xml" in parts:
        _check_repeats(parts["content.xml"])


def _check_repeats(content: bytes) -> None:
    """An ods file says how often a row, a cell or a space repeats, and the parser makes every copy."""
    row = rows = columns = text_size = 0
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(content)):
            if element.tag == f"{_ODS}table":
                row = rows
            elif element.tag == f"{_ODS}table-row":
                copies, column = int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
                row += copies
                for cell in element:
                    column += (across := int(cell.get(f"{_ODS}number-columns-repeated", 1)))
                    if len(cell) or any("value" in name for name in cell.attrib):
                        rows, columns = row, max(columns, column)
                        spaces = sum(abs(int(run.get(f"{_ODS_TEXT}c", 1))) for run in cell.iter(f"{_ODS_TEXT}s"))
                        values = sum(map(len, [*cell.itertext(), *cell.attrib.values()]))
                        text_size += copies * across * (values + spaces)
                element.clear()
                limits.check_extent(rows, columns, "workbook_cells")
                limits.check_bytes(text_size, unpacked=True)
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError) as error:
        raise _unreadable(error) from None


def _extent(part: bytes) -> tuple[int, int]:
    """At least as many rows and columns as the filled cells of a sheet span."""
    rows, letters = 0, set()
    for cell in _FILLED_CELL.finditer(part):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    columns = max((column_number(each.decode()) for each in letters), default=0)
    if _UNPLACED_CELL.search(part):
        # A cell or a row without an address comes after the one before it.
        in_row = longest = 0
        for tag in _ROW_OR_CELL.finditer(part):
            if tag[1]:
                rows, in_row = max(rows, int(tag[2])) if tag[2] else rows + 1, 0
            else:
                longest = max(longest, in_row := in_row + 1)
        columns += longest
    return rows, columns


def _grid(sheet: CalamineSheet, merges: bool) -> Grid:
    limits.check_extent(sheet.total_height, sheet.total_width, "workbook_cells")
    # As Python objects, cells take many times the room that they do in Arrow, so they pass through in blocks.
    rows, blocks = sheet.iter_rows(preserve_errors=True), []
    while block := list(islice(rows, _CELLS_AT_A_TIME // (sheet.total_width + 1) + 1)):
        blocks.append([pa.array([*map(_text, column)], pa.string()) for column in zip(*block, strict=True)])
    columns = [pa.chunked_array(parts) for parts in zip(*blocks, strict=True)]
    # The parser leaves out the empty columns at the left.
    columns = [text_array([""] * len(columns[0]))] * (sheet.total_width + 1 - len(columns)) + columns
    return Grid(_unmerged(columns, sheet.merged_cell_ranges or []) if merges else columns)


def _unmerged(columns: list[pa.ChunkedArray], merged: list[Any]) -> list[pa.ChunkedArray]:
    """A cell merged downwards stands for each row that it spans."""
    height = len(columns[0])
    sources: dict[int, Ints] = defaultdict(lambda: np.arange(height))
    for (top, left), (bottom, _) in merged:
        if top < min(bottom, height - 1) and left < len(columns):
            sources[left][top : bottom + 1] = top
    merges = {left: stored_once(rows, columns[left].combine_chunks()) for left, rows in sources.items()}
    return [merges.get(index, column) for index, column in enumerate(columns)]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(getattr(cell, "value", cell))  # an error cell has its text, such as #DIV/0!, as its value
