import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pytest

from forecastlab.core.checks import InputError
from forecastlab.scenes.work import cached
from forecastlab.server import cache, turns
from forecastlab.server.budget import BUDGET
from tests.pages.harness import open_page, words

MEGABYTE = 10**6


def test_visitors_who_want_one_result_share_one_computation():
    calls, everyone_asked = [], threading.Barrier(8)
    square = cached(lambda number: calls.append(number) or threading.Event().wait(0.05) or number**2)
    with ThreadPoolExecutor(8) as visitors:
        results = list(visitors.map(lambda _: (everyone_asked.wait(), square(3))[1], range(8)))
    assert (results, calls) == ([9] * 8, [3])


def test_what_parts_share_is_weighed_once():
    numbers = np.zeros(125_000)
    frame = pd.DataFrame({"own": numbers, "text": "eight ch"})
    assert cache.weigh([numbers, numbers[:10], {"again": numbers}]) == pytest.approx(MEGABYTE, rel=0.01)
    assert cache.weigh((frame, frame["own"], frame.head())) == pytest.approx(frame.memory_usage().sum(), rel=0.02)


def test_shared_results_are_bounded_in_bytes():
    made = []
    zeros = cached(lambda _: made.append(1) or np.zeros(BUDGET.simulations * 2 // 5, np.uint8))
    for key in "abab":
        zeros(key)
    assert len(made) == 2
    for key in "ca":
        zeros(key)
    assert len(made) == 4


@pytest.fixture
def room_for_ten_megabytes(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET", BUDGET._replace(results=10 * MEGABYTE + 100_000, slow_work=100 * MEGABYTE))
    monkeypatch.setattr(cache, "_weights", WeakKeyDictionary())
    return lambda needs=0: cache.ResultCache(lambda megabytes, *_: np.zeros(megabytes * MEGABYTE, np.uint8), needs)


def test_a_data_sets_results_push_out_the_heaviest_others_and_then_its_own_oldest(room_for_ten_megabytes):
    light, heavy, busy = (room_for_ten_megabytes() for _ in range(3))
    light(1), heavy(6), busy(2)
    assert [len(each.cache) for each in (light, heavy, busy)] == [1, 1, 1]
    for seed in range(9):
        busy(2, seed)
    assert [len(each.cache) for each in (light, heavy, busy)] == [1, 0, 5]
    del busy
    gc.collect()
    assert list(cache._weights) == [light]


def test_work_that_needs_more_than_its_share_first_clears_the_way(room_for_ten_megabytes):
    other = room_for_ten_megabytes()
    other(6)
    room_for_ten_megabytes(100 * MEGABYTE)(0)
    assert len(other.cache) == 1
    room_for_ten_megabytes(200 * MEGABYTE)(0)
    assert len(other.cache) == 0


def test_two_slow_jobs_run_together_only_if_both_fit(monkeypatch):
    def is_let_in(needs):
        try:
            with turns.slow_turn(needs):
                return True
        except InputError:
            return False

    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 0)
    assert is_let_in(2 * BUDGET.slow_work)
    with turns.slow_turn(BUDGET.slow_work - 10), ThreadPoolExecutor(1) as other:
        assert list(other.map(is_let_in, [10, 11])) == [True, False]


@pytest.mark.parametrize(("wait", "fewest", "most"), [(0, 2, BUDGET.quick_jobs), (60, 1, 1)])
def test_quick_results_are_worked_out_alone_or_after_a_wait_a_few_at_once(monkeypatch, wait, fewest, most):
    monkeypatch.setattr(turns, "SECONDS_TO_GIVE_WAY", wait)
    running, seen = [], []

    @cached
    def work(number):
        running.append(number)
        threading.Event().wait(0.02)
        seen.append(len(running))
        running.remove(number)

    with ThreadPoolExecutor(30) as visitors:
        list(visitors.map(work, range(30)))
    assert fewest <= max(seen) <= most


def test_a_quick_job_that_takes_long_does_not_hold_up_the_next():
    with ThreadPoolExecutor(1) as other, turns.quick_turn():
        assert other.submit(cached(lambda: 42)).result(timeout=30) == 42


def test_one_who_has_the_turn_does_not_wait_for_one_who_needs_it():
    is_waiting = threading.Event()

    @cached
    def answer():
        is_waiting.set()
        with cache.slow(needs=1):
            return 42

    with ThreadPoolExecutor(1) as other:
        with turns.slow_turn(BUDGET.slow_work):
            theirs = other.submit(answer)
            is_waiting.wait()
            assert answer() == 42
        assert theirs.result() == 42


def test_with_every_turn_taken_slow_views_say_so_and_quick_views_go_on(monkeypatch):
    monkeypatch.setattr(turns, "_slow_jobs", [0] * turns.MOST_SLOW_JOBS)
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 0.01)
    assert "The server is busy" in words(open_page("tournament", view="Ways out", seed="4321"))
    assert "The typical winner ranks" in words(open_page("tournament", seed="4321"))
