"""Small files of each kind, and ways to look at what was read from them."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlwt

import forecastlab as fl

LONG = """forecaster,question,probability,outcome
Zoë,Rain,0.8,yes
Bo,Rain,0.55,yes
Zoë,Café open,0.35,no
"""
EXPECTED = {("Zoë", "Rain"): (0.8, 1), ("Bo", "Rain"): (0.55, 1), ("Zoë", "Café open"): (0.35, 0)}


def read(text, outcomes=None, **corrections):
    outcomes = outcomes.encode() if isinstance(outcomes, str) else outcomes
    return fl.read_forecasts(text.encode() if isinstance(text, str) else text, outcomes, **corrections)


def scored(table):
    return {(row.forecaster, row.question): (row.probability, row.outcome) for row in table.forecasts.itertuples()}


def reasons(table):
    return dict(zip(table.set_aside["row"], table.set_aside["reason"], strict=True))


def brier(table):
    return fl.brier_score(table.forecasts["probability"], table.forecasts["outcome"]).mean()


def question_about(text, outcomes=None, **corrections):
    with pytest.raises(fl.AmbiguityError) as raised:
        read(text, outcomes, **corrections)
    return raised.value


def asked(text, outcomes=None, **corrections):
    """The first doubt's correction, and its options."""
    return question_about(text, outcomes, **corrections).doubts[0][1:3]


def confirmed(text, outcomes=None, **corrections):
    """The table that one confirmation gives. It must be asked for."""
    return read(text, outcomes, **vars(question_about(text, outcomes, **corrections).proposal))


def cells(text):
    return [line.split(",") for line in text.splitlines()]


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book.worksheets[0])
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(cells):
    """From a mapping of (row, column) to value."""
    book, as_date = xlwt.Workbook(), xlwt.easyxf(num_format_str="YYYY-MM-DD")
    sheet = book.add_sheet("Data")
    for (row, column), value in cells.items():
        sheet.write(row, column, value, *[as_date] * isinstance(value, datetime))
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return file.getvalue()
