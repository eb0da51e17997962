import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from forecastlab.ui import cache
from tests.pages.harness import open_page, words


def test_visitors_who_want_one_result_share_one_computation():
    calls, everyone_asked = [], threading.Barrier(8)
    square = cache.cached(lambda number: calls.append(number) or threading.Event().wait(0.05) or number**2)
    with ThreadPoolExecutor(8) as visitors:
        results = list(visitors.map(lambda _: (everyone_asked.wait(), square(3))[1], range(8)))
    assert (results, calls) == ([9] * 8, [3])


def test_a_cache_is_bounded_in_entries_and_in_large_tables():
    small = cache.cached(lambda number: number)
    large = cache.cached(lambda number: pd.DataFrame({"x": np.zeros(cache.BYTES_AN_ENTRY // 8)}), most=4)
    for number in range(3 * cache.MOST_ENTRIES):
        small(number)
    for number in range(4):
        large(number)
    assert (len(small.cache), len(large.cache)) == (cache.MOST_ENTRIES, 2)


def test_with_every_turn_taken_slow_views_say_so_and_quick_views_go_on(monkeypatch):
    monkeypatch.setattr(cache, "_slow_jobs", threading.Semaphore(0))
    monkeypatch.setattr(cache, "LONGEST_WAIT_SECONDS", 0.01)
    assert "The server is busy" in words(open_page("tournament", view="Ways out", seed="4321"))
    assert "The typical winner ranks" in words(open_page("tournament", seed="4321"))
