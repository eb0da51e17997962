"""The server's limits: how they follow its memory, and what a visitor is told."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from forecastlab.server import downloads, internals, uploads
from forecastlab.server.budget import BUDGET, SERVER_ITSELF, Budget
from forecastlab.ui.data import control as data_control
from forecastlab.ui.data import upload as upload_control
from tests.pages.harness import words
from tests.pages.test_data_control import control, shown, upload

MEGABYTE = 10**6
SIZES = [450, 512, 690, 1000, 2700, 4000, 8000, 64_000]


def test_limits_grow_with_the_memory_up_to_the_usual_ones():
    budgets = [Budget.of(size * MEGABYTE) for size in SIZES]
    for less, more in pairwise([(*each.file, each.forecasters, each.text_megabytes, each.held) for each in budgets]):
        assert all(a <= b for a, b in zip(less, more, strict=True))
    laptop = budgets[SIZES.index(8000)]
    assert (laptop.file.megabytes, laptop.file.forecasts, laptop.forecasters) == (100, 2_000_000, 2_000_000)
    assert laptop.text_megabytes >= 100


@pytest.mark.parametrize("size", SIZES)
def test_the_shares_fit_the_memory_and_the_largest_file_fits_its_shares(size):
    budget = Budget.of(size * MEGABYTE)
    assert SERVER_ITSELF + sum(budget[:6]) <= size * MEGABYTE
    assert budget.file.megabytes * MEGABYTE <= min(budget.arriving, budget.held // 3)


@pytest.fixture
def small_server(monkeypatch):
    file = BUDGET.file._replace(megabytes=1, forecasts=100)
    budget = BUDGET._replace(file=file, forecasters=10, text_megabytes=0.1, pasted_characters=50)
    for module in (upload_control, uploads, data_control):
        monkeypatch.setattr(module, "BUDGET", budget)


def sheet(people, questions, wording=""):
    rows = (f"P{who},Q{which}{wording},0.6,1\n" for who in range(people) for which in range(questions))
    return "forecaster,question,probability,outcome\n" + "".join(rows)


def test_the_page_states_its_limits_and_takes_a_file_at_them(small_server):
    page = upload(control(), sheet(10, 10))
    assert "100 forecasts by 10 forecasters" in words(page)
    assert page.file_uploader[0].proto.max_upload_size_mb == 1
    assert "1 MB, also once unpacked, and 100 forecasts by 10 forecasters" in page.file_uploader[0].help


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (sheet(1, 101), "more than the limit of 100 forecasts"),
        (sheet(11, 1), "11 forecasters, and the limit here is 10"),
        (sheet(1, 100, "?" * 1000), "questions pass the limit here of 0.1 MB"),
        (sheet(10, 10, "?" * 10_000), "larger than the limit of 1 MB"),
    ],
    ids=["forecasts", "forecasters", "words", "bytes"],
)
def test_a_file_past_one_is_told_which(small_server, text, refusal):
    page = upload(control(), text)
    assert shown(page) is None
    assert refusal in words(page)
    assert "more memory" in words(page)


def test_a_long_paste_is_refused_and_not_cut_short(small_server):
    page = control({"paste": True})
    page.text_area("pasted").set_value(sheet(2, 2))
    page.session_state["paste"] = True
    next(button for button in page.button if button.label == "Read these cells").click().run()
    assert "Your 87 characters were not used: the box takes 50" in words(page)
    assert shown(page).public


def test_large_files_leave_room_for_small_ones(monkeypatch):
    monkeypatch.setattr(uploads, "_held", type(uploads._held)())
    monkeypatch.setattr(uploads, "BUDGET", BUDGET._replace(held=100 * MEGABYTE))
    visitors = [threading.Event() for _ in range(17)]
    uploads.reserve(visitors[0], 84 * MEGABYTE)
    with pytest.raises(ValueError, match="as many visitors' files as it has room for"):
        uploads.reserve(visitors[1], 2 * MEGABYTE)
    for visitor in visitors[1:]:
        uploads.reserve(visitor, MEGABYTE)
    assert sum(uploads._held.values()) == 100 * MEGABYTE


def test_downloads_are_made_one_at_a_time_and_old_ones_make_room(monkeypatch):
    kept, most_kept = [], []

    def make():
        most_kept.append(len(kept) + 1)
        time.sleep(0.005)
        kept.append(BUDGET.downloads // 2)
        return b"file"

    monkeypatch.setattr(downloads, "SECONDS_TO_FETCH", 1)
    monkeypatch.setattr(downloads, "download_bytes", lambda: sum(kept))
    monkeypatch.setattr(downloads, "drop_old_downloads", kept.clear)
    with ThreadPoolExecutor(6) as clicks:
        files = [clicks.submit(downloads.made_in_turn, make, 0) for _ in range(6)]
    assert ([file.result() for file in files], most_kept) == ([b"file"] * 6, [1, 2, 3] * 2)


def test_a_file_whose_table_finds_no_room_is_not_kept(monkeypatch):
    monkeypatch.setattr(uploads, "_held", type(uploads._held)())
    monkeypatch.setattr(uploads, "BUDGET", BUDGET._replace(held=5000))
    page = upload(control(), sheet(10, 10))
    assert "as many visitors' files as it has room for" in words(page)
    assert (shown(page).public, "upload" in page.session_state) == (True, False)


def test_the_manual_gives_the_limits_that_hold():
    manual = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
    rows = manual[manual.index("| The dashboard takes") :].split("\n\n")[0].splitlines()
    stated = [[int(cell.strip(" MB").replace(",", "")) for cell in row.split("|")[2:-1]] for row in rows[:1] + rows[2:]]
    for size, *numbers in zip(*stated, strict=True):
        budget = Budget.of(size * MEGABYTE)
        names, last = (budget.forecasters, budget.text_megabytes), (budget.pasted_characters, budget.held // MEGABYTE)
        assert numbers == [*budget.file[:2], *names, *budget.file[2:], *last]


def test_a_download_outlasts_other_visitors_runs_until_there_was_time_to_fetch_it(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(internals, "time", SimpleNamespace(monotonic=lambda: now[0]))
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    address = files.execute_deferred(files.add_deferred(lambda: b"a,b", "text/csv", "place"))
    for _ in range(100):
        files.remove_orphaned_files()  # as at the end of anyone's run
    assert files.read_file(Path(address).stem).content == b"a,b"
    now[0] += internals.SECONDS_TO_FETCH
    files.remove_orphaned_files()
    assert files.read_file(Path(address).stem) is None
