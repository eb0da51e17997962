"""The same table, as programs and people save it."""

import gzip
import io
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import forecastlab as fl
from tests.records.reading.samples import (
    EXPECTED,
    LONG,
    archive,
    asked,
    cells,
    read,
    reasons,
    scored,
    workbook,
    xls,
)

SAVED = {
    **{encoding: LONG.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "tabs": LONG.replace(",", "\t"),
    "decimal commas": LONG.replace(",", ";").replace(".", ","),
    "windows lines": LONG.replace("\n", "\r\n"),
    "old mac lines": LONG.replace("\n", "\r"),
    "quoted after spaces": "\n".join(", ".join(f'"{cell}"' for cell in row) for row in cells(LONG)),
    "title rows": "Our contest\nExported:,Jan 5\n\n" + LONG,
    "separator line": "sep=;\n" + LONG.replace(",", ";"),
    "trailing separators": LONG.replace("\n", ",\n") + ",,,\n  \n",
    "markdown": "\n".join(f"| {' | '.join(row)} |" for row in [cells(LONG)[0], ["---"] * 4, *cells(LONG)[1:]]),
    "gzip": gzip.compress(LONG.encode()),
    "zip": archive({"folder/forecasts.csv": LONG, "__MACOSX/._forecasts.csv": "\0", "README.md": "hello"}),
    "xlsx": workbook(Notes=[["Read me first"]], Data=[[], *([None, *row] for row in cells(LONG))]),
    "xlsx with a sheet of outcomes": workbook(
        Data=[row[:3] for row in cells(LONG)], Outcomes=[["question", "outcome"], ["Rain", True], ["Café open", 0]]
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_ways_of_saving(form):
    assert scored(read(SAVED[form])) == EXPECTED


@pytest.mark.parametrize(("name", "encoding"), [("Иван", "utf-8"), ("€5", "utf-8"), ("🙂", "utf-8"), ("€5", "cp1252")])
def test_short_or_odd_names_keep_their_encoding(name, encoding):
    for questions in (1, 100):
        text = "name,question,p,y\n" + "".join(f"{name},q{number},0.5,1\n" for number in range(questions))
        assert read(text.encode(encoding)).forecasters == [name]


def test_paths_and_frames(tmp_path):
    (path := tmp_path / "any name.bin").write_text(LONG, encoding="utf-8")
    frame = pd.read_csv(io.StringIO(LONG))
    indexed, typed = frame.set_index(["forecaster", "question"]), frame.astype({"forecaster": "category"})
    for source in (path, str(path), frame, indexed, typed.astype({"probability": "float32"}), frame[::-1]):
        assert scored(fl.read_forecasts(source)) == EXPECTED


def test_workbook_numbers_dates_and_merged_cells():
    rows = [
        ["name", "question", "p", "y", "time"],
        [7, "q", 0.1 + 0.2, True, datetime(2024, 3, 10, 9)],
        [None, "q", 0.9, True, datetime(2024, 3, 9)],
    ]
    table = read(workbook(lambda sheet: sheet.merge_cells("A2:A3"), Data=rows))
    assert (scored(table), reasons(table)) == ({("7", "q"): (0.3, 1)}, {3: "superseded by an update"})


def test_several_sheets_of_forecasts_are_asked_about():
    book = workbook(Spring=cells(LONG)[:2], Autumn=cells(LONG))
    assert asked(book) == ("sheet", ("Spring", "Autumn"))
    assert scored(read(book, sheet="Autumn")) == EXPECTED


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    text = 'Title\n\nforecaster,question,p,y\nA,"two\nlines",0.5,1\n\nB,short,0.5\nC,q,,1\n'
    assert reasons(read(text)) == {6: "unresolved", 7: "no forecast"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"name,question,p,y\n", "no rows under it"),
        (b"just some words\nand more", "only one column"),
        (b"fruit,colour\napple,red", "No column holds probabilities"),
        (LONG.replace("0.55", "0,55").encode(), "Row 3 has 5 cells but the header has 4"),
        (LONG.replace("Bo", '"Bo').encode(), "Row 3 has a quotation mark that is never closed"),
        (b'p,y,note\n0.5,1,"oops\n0.6,0,\n', "Row 2 has a quotation mark that is never closed"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "neither text nor a workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "workbook cannot be read"),
        (SAVED["xlsx"][:300], "damaged"),
        (SAVED["gzip"][:30], "damaged"),
        (archive({"xl/workbook.xml": "<"}), "workbook cannot be read"),
        (archive({"essay.txt": "words"}), "no CSV in it"),
        ("no such file.csv", "Cannot open no such file.csv"),
        (42, "must be a path, bytes or a DataFrame"),
        (pd.DataFrame(), "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(source, message):
    with pytest.raises(fl.InputError, match=message):
        fl.read_forecasts(source)


NAMES = ["name", "question", "p", "y", "time", "deadline", "resolved at", "confidence", "email", "Ann", ""]
VALUES = ["", "A", "0.5", "1", "0", "80%", "yes", "NA", "1/2/2024", "2024-01-01", "Answers", "Total", '"', "é", "1e999"]


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=5),
    st.lists(st.lists(st.sampled_from(VALUES), min_size=5, max_size=5), min_size=1, max_size=3),
    st.sampled_from([None, "long", "forecaster-columns", "question-columns"]),
    st.sampled_from([None, {"A": 1, "Ann": 0}]),
)
def test_any_table_is_read_or_refused_in_words(header, rows, layout, outcomes):
    text = "\n".join(",".join(row[: len(header)]) for row in [header, *rows])
    try:
        table = read(text, outcomes, layout=layout)
    except fl.AmbiguityError as error:
        assert all(doubt.options and doubt.question.endswith((".", "?")) for doubt in error.doubts)
    except fl.InputError as error:
        assert str(error).endswith(".")
    else:
        assert table.forecasts["probability"].between(0, 1).all()


@pytest.mark.slow
@pytest.mark.parametrize("short", [{7, 99_998}, range(40_000, 100_000)])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_long_file_keeps_its_short_rows_in_place(short, ending):
    rows = [f"someone with a long name,question {row},0.7{'' if row in short else ',1'}" for row in range(100_000)]
    table = fl.read_forecasts(ending.join(["forecaster,question,probability,outcome", *rows]).encode())
    aside = table.set_aside
    assert list(zip(aside["row"], aside["question"], strict=True)) == [
        (row + 2, f"question {row}") for row in sorted(short)
    ]
    assert len(table.forecasts) == 100_000 - len(short)


def test_a_workbook_keeps_its_addresses_past_empty_rows_and_columns_and_across_blocks(monkeypatch):
    monkeypatch.setattr("forecastlab.records.reading.sheets.workbook._CELLS_AT_A_TIME", 10)
    rows = [[], [], *([None, None, *row] for row in cells(LONG.replace("Bo,Rain", "Bo,")))]
    book = workbook(lambda sheet: sheet.merge_cells("D4:D5"), Data=rows)
    assert scored(read(book, cell="E5=0.1")) == EXPECTED | {("Bo", "Rain"): (0.1, 1)}


def test_a_header_longer_than_the_sample():
    names = [f"Forecaster {number} {'of the long name ' * 60}".strip() for number in range(150)]
    table = read(f"question,{','.join(names)},outcome\nRain,{'80,' * 150}yes\nSnow,{'30,' * 150}no\n")
    assert scored(table) == {(name, "Rain"): (0.8, 1) for name in names} | {(name, "Snow"): (0.3, 0) for name in names}


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_with_lists_structs_and_any_encoding_of_text(encoding):
    table = pa.Table.from_pandas(pd.read_csv(io.StringIO(LONG)))
    table = table.append_column("tags", [[["a"], [], ["b", "c"]]]).append_column("about", [[{"room": "x"}] * 3])
    pa.parquet.write_table(table, file := io.BytesIO(), use_dictionary=False, column_encoding={"question": encoding})
    table = read(file.getvalue())
    assert scored(table) == EXPECTED
    assert 'Columns that hold lists are left out: "tags".' in table.notes


def test_an_old_excel_workbook():
    rows = [[*row, datetime(2024, 3, 9)] for row in cells(LONG)[1:]]
    table = read(
        xls({(r, c): cell for r, row in enumerate([[*cells(LONG)[0], "date"], *rows]) for c, cell in enumerate(row)})
    )
    assert (scored(table), set(table.forecasts["time"])) == (EXPECTED, {pd.Timestamp("2024-03-09")})
