"""Files past the limits are refused before they take much memory."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import pytest

import forecastlab as fl
from forecastlab.records.reading import limits
from tests.benchmarks.files import swelling_files
from tests.records.reading.samples import archive, cells, workbook

MEGABYTE = 2**20
# The peak is measured, not capped: thread pools reserve address space that they never use.
READ = """
import re, sys, forecastlab as fl
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024
before = peak()
for path in sys.argv[1:]:
    try:
        print(fl.read_forecasts(path))
    except fl.InputError as error:
        print(error)
print(peak() - before)
"""


def edited_workbook(**parts):
    packed = zipfile.ZipFile(io.BytesIO(workbook(Data=[["p", "y"]])))
    paths = {"sheet": "xl/worksheets/sheet1.xml", "strings": "xl/sharedStrings.xml"}
    return archive({name: packed.read(name) for name in packed.namelist()} | {paths[key]: parts[key] for key in parts})


def oversized():
    row = b"0.5,1\n"
    reused = b"".join(b'<row><c r="A%d" t="s"><v>0</v></c></row>' % (number + 1) for number in range(5000))
    wide = "question," + ",".join(f"f{number}" for number in range(1000)) + ",y\n"
    yield "100 MB", gzip.compress(row * MEGABYTE, 1) * 200
    yield "100 MB", archive({"forecasts.csv": row * (17 * MEGABYTE)})
    yield "100 MB", edited_workbook(sheet=b" " * (101 * MEGABYTE))
    yield "100 MB", edited_workbook(sheet=reused, strings=b"<sst><si><t>" + b"x" * MEGABYTE + b"</t></si></sst>")
    yield "10,000,000 cells", workbook(lambda sheet: sheet.cell(1_000_000, 90, "x"), Data=[["p", "y"]])
    unplaced = b"<row>" + b"<c><v>1</v></c>" * 90 + b'</row><row r="1000000"><c><v>1</v></c></row>'
    yield "10,000,000 cells", edited_workbook(sheet=unplaced)
    yield "2,000,000 forecasts", b"p,y\n" + row * 5_000_000
    yield "2,000,000 forecasts", (wide + "".join(f"q{n}," + "9," * 1000 + "1\n" for n in range(2001))).encode()
    yield "25,000,000 cells", wide.encode() + b"\n" * MEGABYTE
    yield "25,000", b"p,y\n0.5,1\n" + b"," * MEGABYTE


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_oversized_files_are_refused_in_little_memory(tmp_path):
    named, paths = ["100 MB"], [tmp_path / "sparse"]
    with paths[0].open("wb") as file:
        file.truncate(101 * MEGABYTE)
    for limit, data in oversized():
        named.append(limit)
        paths.append(tmp_path / str(len(paths)))
        paths[-1].write_bytes(data)
    roomy = os.environ | {"FORECASTLAB_MEMORY": "8000"}
    printed = subprocess.check_output([sys.executable, "-c", READ, *paths], text=True, env=roomy)
    *messages, megabytes = printed.splitlines()
    for limit, message in zip(named, messages, strict=True):
        assert "limit" in message
        assert limit in message
    assert int(megabytes) < 500


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_small_files_do_not_swell(tmp_path):
    files = {tmp_path / name: (can_be_read, data) for name, can_be_read, data in swelling_files()}
    for path, (_, data) in files.items():
        path.write_bytes(data)
    *messages, megabytes = subprocess.check_output([sys.executable, "-c", READ, *files], text=True).splitlines()
    for (can_be_read, _), message in zip(files.values(), messages, strict=True):
        assert ("ForecastTable" if can_be_read else "limit") in message
    assert int(megabytes) < 250


SHEET = "question,Ann,Bo,outcome\n" + "".join(f"Q{number},15,20,no\n" for number in range(99))
RECORDS = "[" + ",".join(['{"p":0.5,"y":1}'] * 100) + "]"


@pytest.mark.parametrize(
    ("data", "limit", "size"),
    [
        (SHEET.encode(), "forecasts", 198),
        (SHEET.encode(), "columns", 4),
        (SHEET.encode(), "cells", 400),
        (workbook(Data=cells(SHEET)), "workbook_cells", 400),
        (RECORDS.encode(), "json_cells", 200),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_lets_in_a_file_at_it_and_none_past_it(data, limit, size):
    at, under = (limits.ROOMY._replace(**{"cells": 10_000, limit: most}) for most in (size, size - 1))
    with limits.applied(at):
        assert len(fl.read_forecasts(data).forecasts) in (100, 198)
    with limits.applied(under), pytest.raises(fl.InputError, match=f"limit (is|of) {size - 1}"):
        fl.read_forecasts(data)
