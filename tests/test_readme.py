import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from forecastlab.cli import main
from forecastlab.reading.export import TEMPLATE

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
