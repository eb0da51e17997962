import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from forecastlab.cli import main
from forecastlab.export.spreadsheet import TEMPLATE

ROOT = Path(__file__).parents[1]


def test_the_score_command_runs_as_shown(tmp_path, monkeypatch):
    (shown,) = re.findall(r"^\.venv/bin/forecastlab (score .*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    monkeypatch.chdir(tmp_path)
    Path("forecasts.csv").write_bytes(TEMPLATE)
    assert "Who did best?" in CliRunner().invoke(main, shlex.split(shown)).output
    assert "Who did best?" in Path("report.html").read_text("utf-8")


def test_links_between_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [page.parent / to for page in pages for to in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert set(pages[1:]) <= set(links)
    assert [link for link in links if not link.exists()] == []


def test_redirected_output_keeps_every_letter_under_a_windows_code_page(tmp_path):
    (tmp_path / "f.csv").write_text("question,Łukasz,B,outcome\nRain?,90,60,yes\nSnow?,20,30,no", "utf-8")
    command = [sys.executable, "-m", "forecastlab", "score", tmp_path / "f.csv"]
    assert (
        "Łukasz did best" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()
    )
