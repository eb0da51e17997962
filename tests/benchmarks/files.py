"""Files of a given number of forecasts, in the shapes and formats that cost the most to read."""

import gzip
import io
import json
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from tests.fields import with_options, with_updates
from tests.records.reading.samples import archive, xls

SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OPEN_DOCUMENT = " ".join(
    f'xmlns:{part}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"' for part in ("office", "table", "text")
)


def long_frame(rows, forecasters, questions, decimals=2):
    rng = np.random.default_rng(0)
    forecaster, question = np.divmod(rng.choice(forecasters * questions, rows, replace=False), questions)
    columns = {
        "forecaster": "forecaster " + pd.Series(forecaster).astype(str),
        "question": "question " + pd.Series(question).astype(str),
        "probability": rng.random(rows).round(decimals),
        "outcome": question % 2,
    }
    return pd.DataFrame(columns)


def dense(rows):
    return long_frame(rows, -(-rows // 500), 500)


def with_wording(frame):
    return frame.assign(question="Will the committee publish its report on " + frame["question"] + " before June ends?")


def column_per_forecaster(rows, forecasters):
    frame = long_frame(rows, forecasters, -(-rows // forecasters))
    return frame.pivot(index=["question", "outcome"], columns="forecaster", values="probability").reset_index()


def column_per_question(rows, questions):
    frame = long_frame(rows - questions, rows // questions - 1, questions)
    sheet = frame.pivot(index="forecaster", columns="question", values="probability")
    sheet.loc["Answers"] = frame.groupby("question")["outcome"].first()
    return sheet.reset_index()


SHAPES = {
    "dense": dense,
    "sparse": lambda rows: long_frame(rows, rows // 50, rows // 50),
    "one question": lambda rows: long_frame(rows, rows, 1),
    "two questions": lambda rows: long_frame(rows, rows // 2, 2),
    "two people": lambda rows: long_frame(rows, 2, rows // 2),
    "a log": lambda rows: long_frame(rows, 1, rows).drop(columns="forecaster"),
    "a log without questions": lambda rows: dense(rows)[["probability", "outcome"]],
    "long questions": lambda rows: with_wording(dense(rows)),
    "a log of long questions": lambda rows: with_wording(SHAPES["a log"](rows)),
    "20 forecaster columns": lambda rows: column_per_forecaster(rows, 20),
    "5,000 forecaster columns": lambda rows: column_per_forecaster(rows, 5000),
    "20 question columns": lambda rows: column_per_question(rows, 20),
    "5,000 question columns": lambda rows: column_per_question(rows, 5000),
    "updates": lambda rows: with_updates(rows // 500, 100, 5, 100).sample(frac=1, random_state=0),
    "options": lambda rows: with_options(rows // 300, 100).round(3),
}


def csv(frame):
    return frame.to_csv(index=False).encode()


def _rows(frame, row, text, number):
    """XML made by hand, as spreadsheet libraries take minutes over a million cells."""

    def cell(value):
        return text.format(escape(value)) if isinstance(value, str) else number.format(value)

    return "".join(row.format("".join(map(cell, values))) for values in [frame.columns, *frame.to_numpy().tolist()])


def xlsx(frame):
    rows = _rows(frame, "<row>{}</row>", '<c t="inlineStr"><is><t>{}</t></is></c>', "<c><v>{}</v></c>")

    def points_to(kind, target):
        relation = f'<Relationship Id="a" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        return f"<Relationships>{relation}</Relationships>"

    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="a"/></sheets>'
    parts = {
        "_rels/.rels": points_to("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": points_to("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{SPREADSHEET}" xmlns:r="{RELATIONS}">{sheets}</workbook>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{SPREADSHEET}"><sheetData>{rows}</sheetData></worksheet>',
    }
    return archive(parts)


def ods(frame, padding=""):
    text = f'<table:table-cell office:value-type="string"><text:p>{{}}{padding}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = _rows(frame, "<table:table-row>{}</table:table-row>", text, number)
    body = f'<office:spreadsheet><table:table table:name="Data">{rows}</table:table></office:spreadsheet>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {OPEN_DOCUMENT}><office:body>{body}</office:body>"
        "</office:document-content>",
    }
    return archive(parts)


def parquet(frame):
    frame.to_parquet(file := io.BytesIO())
    return file.getvalue()


def swelling_files():
    """Small files that would fill gigabytes if every cell were written out, and whether each can be read."""
    log = pd.DataFrame({"question": [f"Q{row}" for row in range(30_000)], "p": 0.7, "y": 1})
    placed = {(r, c): cell for r, row in enumerate([log.columns, *log.to_numpy()]) for c, cell in enumerate(row)}
    yield "an xls with a stray cell", False, xls({(0, 0): "p", (0, 1): "y", (1, 0): 0.7, (1, 1): 1, (65_535, 255): "x"})
    yield "an xls with one long text", True, xls(placed | {(row, 3): "words " * 1700 for row in range(1, 30_001)})
    described = {"description": "words " * 850, "p": [0.7] * 100_000, "y": [1] * 100_000}
    yield "JSON with a description", True, json.dumps(described).encode()
    yield "an ods with runs of spaces", False, ods(log, '<text:s text:c="20000"/>x')
    form = column_per_question(3000 * 49, 49)
    yield (
        "a form with long questions",
        True,
        csv(form.rename(columns=lambda name: name + " and so on" * 500 * name[-1].isdigit())),
    )


FORMATS = {
    "csv": csv,
    "csv.gz": lambda frame: gzip.compress(csv(frame), 1),
    "zip": lambda frame: archive({"forecasts.csv": csv(frame)}),
    "xlsx": xlsx,
    "ods": ods,
    "json": lambda frame: frame.to_json(orient="records").encode(),
    "parquet": parquet,
}
