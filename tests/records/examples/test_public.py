"""The real records, from a folder or a loopback server. No test goes to their real address."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

import forecastlab as fl
from forecastlab.records.examples import public
from tests.records.examples.offline import no_network  # noqa: F401
from tests.records.reading.samples import brier, scored

RECORDS = {
    "midterms": ("fivethirtyeight_midterms2018.csv", 1512, 3, 504, 0.0305),
    "flares": ("solar_flares_c1.csv", 5193, 9, 577, 0.1820),
    "replications": ("replication_surveys.csv", 7281, 344, 103, 0.2425),
    None: ("replicats_round2.csv", 625, 25, 25, 0.1764),
}


@pytest.fixture
def published(monkeypatch):
    """Files to serve, by the end of their address."""
    files = {}

    class Publisher(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.pop(unquote(self.path), None)
            self.send_response(200 if content else 404)
            self.end_headers()
            self.wfile.write(content or b"")

    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(public, "HOST", f"http://127.0.0.1:{server.server_port}")
        yield files
        server.shutdown()


@pytest.mark.parametrize("name", RECORDS)
def test_records_give_their_stated_scores(name, real_data, monkeypatch):
    file, *expected = RECORDS[name]
    tidy = fl.read_forecasts(real_data / "tidy" / file)
    assert [len(tidy.forecasts), len(tidy.forecasters), len(tidy.questions), round(brier(tidy), 4)] == expected
    if name:
        monkeypatch.setenv("FORECASTLAB_DATA", str(real_data / "public"))
        record, known = scored(fl.public_record(name)), scored(tidy)
        assert record.keys() == known.keys()
        assert [record[pair][1] for pair in known] == [outcome for _, outcome in known.values()]
        assert [record[pair][0] for pair in known] == pytest.approx([p for p, _ in known.values()], abs=1e-4)


def test_files_already_there_need_no_network(real_data, tmp_path):
    for name in ("nfl_games.csv", "nba_games.csv"):
        shutil.copy(real_data / "public" / name, tmp_path)
    table = fl.public_record("games")
    assert (len(table.forecasts), table.set_aside_counts) == (1889 + 8886 - 7, {"void": 7})
    assert "FiveThirtyEight (CC BY 4.0)" in table.notes[-1]


def test_a_record_is_downloaded_once_from_its_pinned_address(real_data, published, tmp_path):
    for name in ("All Study Data.csv", "All Survey Data.csv"):
        address = f"/MichaelbGordon/pooledmaRket/8585751e6dcc4729be51126fcdbab9db833869ff/{name}"
        published[address] = (real_data / "public" / name).read_bytes()
    assert len(fl.public_record("replications").forecasts) == len(fl.public_record("replications").forecasts) == 7281
    assert len(list(tmp_path.iterdir())) == 2


def test_a_changed_download_is_thrown_away(published, tmp_path):
    record = public.PUBLIC["flares"]
    published[f"/{record.repository}/{record.commit}/data/SF.FC.C1.csv"] = b"p,y\n0.5,1"
    with pytest.raises(fl.InputError, match="checksum differs"):
        fl.public_record("flares")
    assert not list(tmp_path.iterdir())


def test_no_network_is_said_plainly():
    with pytest.raises(fl.InputError, match="could not be downloaded"):
        fl.public_record("flares")


@pytest.mark.parametrize(
    ("files", "corrections", "forecasts", "set_aside"),
    [
        (["nfl_games.csv"], {}, 1882, {"void": 7}),
        (["nba_games.csv"], {}, 8886, {}),
        (["SF.FC.C1.csv"], {"outcome": "rlz.C1", "missing": -0.01}, 7420, {}),
        (["forecast_results_2018.csv"], {"forecaster": "version", "question": "race"}, 1518, {}),
        (["world_cup_matches_men.csv"], {}, 3 * 176, {}),
        (
            ["All Survey Data.csv", "All Study Data.csv"],
            {"probability": "response", "question": ["project", "finding_id"], "missing": "NA"},
            7281,
            {"no forecaster": 96},
        ),
    ],
)
def test_the_publishers_files_load(real_data, files, corrections, forecasts, set_aside):
    paths = [real_data / "public" / name for name in files]
    table = fl.read_forecasts(*paths, **corrections)
    assert (len(table.forecasts), table.set_aside_counts) == (forecasts, set_aside)


@pytest.mark.parametrize(("rule", "expected"), [("brier", 0.268766), ("log", 0.899169), ("ranked", 0.204014)])
def test_world_cup_scores(real_data, monkeypatch, rule, expected):
    monkeypatch.setenv("FORECASTLAB_DATA", str(real_data / "public"))
    scores = fl.question_scores(fl.public_record("world_cup"), rule=rule)["score"]
    assert (len(scores), scores.mean()) == (176, pytest.approx(expected, abs=1e-6))


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        (None, [0.05305, 0.05184, 0.05721]),
        ("latest", [0.04962, 0.05157, 0.05599]),
        ("first", [0.04851, 0.04813, 0.05474]),
    ],
)
def test_governors_scores(real_data, monkeypatch, at, expected):
    monkeypatch.setenv("FORECASTLAB_DATA", str(real_data / "public"))
    table = fl.public_record("governors")
    assert (len(table.history), len(table.questions)) == (8316, 72)
    scores = fl.leaderboard(table, at=at).set_index("forecaster")["brier"]
    assert scores[["classic", "deluxe", "lite"]].tolist() == pytest.approx(expected, abs=6e-6)
