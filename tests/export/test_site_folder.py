"""`forecastlab export` and the folder that it is given. tests/browser/test_static_site.py opens the site."""

import pytest
from click.testing import CliRunner

from forecastlab.cli import main
from forecastlab.export import site


@pytest.fixture
def export(monkeypatch):
    def run(folder, *options, files=("index.html",)):
        monkeypatch.setattr(site._Site, "files", lambda _: [(name, "ours") for name in files])
        return CliRunner().invoke(main, ["export", str(folder), *options])

    return run


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != site.RECORD}


def test_a_folder_that_it_did_not_make_is_left_alone(export, tmp_path):
    (tmp_path / "index.html").write_text("theirs")
    for target in (tmp_path, tmp_path / "index.html", tmp_path / "index.html" / "site"):
        result = export(target)
        assert result.exit_code and "Error" in result.output
    assert contents(tmp_path) == {"index.html": "theirs"}


def test_a_second_export_replaces_only_the_files_of_the_first(export, tmp_path):
    folder = tmp_path / "a" / "site"
    assert export(folder, files=["index.html", "old.html"]).exit_code == 0
    (folder / "CNAME").write_text("theirs")
    (tmp_path / "a" / "outside").write_text("theirs")
    with (folder / site.RECORD).open("a") as record:
        record.write("\n../outside")
    assert export(folder).exit_code == 0
    assert "was not made by forecastlab" in export(folder, files=["index.html", "CNAME"]).output
    assert contents(folder) == {"index.html": "ours", "CNAME": "theirs"}
    assert (tmp_path / "a" / "outside").exists()


@pytest.mark.parametrize("address", ["javascript:alert(1)", "lab.example", "https://lab.example/?a=1"])
def test_a_live_server_needs_a_web_address(export, tmp_path, address):
    assert "must start with http" in export(tmp_path, "--live", address).output
    assert not contents(tmp_path)
