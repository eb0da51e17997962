"""Caches that are bounded in bytes, and the progress that slow work shows."""

import gc
import operator
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import cachetools
import numpy as np
import pandas as pd
import streamlit as st
from cachetools.keys import hashkey

from forecastlab.core.checks import InputError
from forecastlab.server.budget import BUDGET, SIMULATION_BYTES
from forecastlab.server.turns import has_slow_turn, has_turn, quick_turn, slow_turn

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FEWEST_RESULTS, MOST_RESULTS = 4, 32
_BYTES_A_KEY = 2_000
_MANY = 100
_CODE = (type, ModuleType, FunctionType)
_WRAPPERS = (pd.DataFrame, pd.Series, pd.Index, pd.Categorical)
"""They would state the size of arrays that a walk comes to anyway."""


def weigh(root: object) -> int:
    """About how many bytes an object keeps alive. What its parts share counts once."""
    seen, found, total = set(), [root], 0
    for each in found:
        if id(each) in seen or isinstance(each, _CODE):
            continue
        seen.add(id(each))
        own, parts = _own_bytes_and_parts(each)
        total += own
        if len(parts) > _MANY and isinstance(parts[0], str | int | float):
            total += len(parts) * sys.getsizeof(parts[0])
        else:
            found.extend(parts)
    return total


def _own_bytes_and_parts(thing: object) -> tuple[int, Any]:
    if isinstance(thing, np.ndarray):  # the collector does not look inside one
        if isinstance(thing.base, np.ndarray):
            return 0, [thing.base]
        return thing.nbytes, thing.ravel() if thing.dtype == object else []
    return 0 if isinstance(thing, _WRAPPERS) else sys.getsizeof(thing), gc.get_referents(thing)


def remembering(
    function: Callable[Arguments, Result], cache: cachetools.Cache, guard: threading.Condition
) -> Callable[Arguments, Result]:
    """Callers who want the same result wait for the first to work it out, in a turn.

    One who holds a turn already does not wait, as the first may be waiting for that very turn.
    """
    in_turn = quick_turn()(function)
    patient = cachetools.cached(cache, condition=guard)(in_turn)
    hurried = cachetools.cached(cache, lock=guard)(in_turn)

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return (hurried if has_turn() else patient)(*arguments, **keywords)

    return call


# Streamlit's own caches keep a lock for every key that they have ever seen, so links could grow them without end.
_simulations: cachetools.Cache = cachetools.LRUCache(BUDGET.simulations, lambda result: _BYTES_A_KEY + weigh(result))
shared_result = remembering(operator.call, _simulations, threading.Condition())
"""`function(*arguments)`, remembered for all visitors."""


class ResultCache:
    """The latest results of one data set, which go when it does, or sooner if all data sets' take too much room.

    Work that `needs` more than slow work is given borrows up to three quarters of that room.
    """

    def __init__(self, run: Callable[..., Any], needs: int = 0) -> None:
        self.cache: cachetools.Cache = cachetools.LRUCache(MOST_RESULTS)
        self._get = remembering(run, self.cache, _results_guard)
        self._left_to_others = max(BUDGET.results + BUDGET.slow_work - needs, BUDGET.results // 4)

    def __call__(self, *arguments: Hashable) -> Any:
        with _results_guard:
            if is_new := hashkey(*arguments) not in self.cache:
                self._cut_others_to(self._left_to_others)
        result = self._get(*arguments)
        if is_new:
            with _results_guard:
                # All are weighed again, as results share their parts and grow new ones.
                while (weight := weigh(self.cache)) > BUDGET.results and len(self.cache) > FEWEST_RESULTS:
                    self.cache.popitem()
                _weights[self] = weight
                self._cut_others_to(max(BUDGET.results - weight, BUDGET.results // 4))
        return result

    def _cut_others_to(self, most: int) -> None:
        """The heaviest go first, so that a class's small results stay."""
        others = sorted((other for other in _weights if other is not self), key=_weights.__getitem__)
        total = sum(map(_weights.__getitem__, others))
        while total > most:
            total -= _weights.pop(heaviest := others.pop())
            heaviest.cache.clear()


_weights: WeakKeyDictionary[ResultCache, int] = WeakKeyDictionary()
_results_guard = threading.Condition()


_quick_only = ContextVar("quick_only", default=False)


@contextmanager
def quick_work_only() -> Iterator[None]:
    """In a quick turn. Slow work whose result is not yet known raises InputError."""
    with quick_turn():
        token = _quick_only.set(True)
        try:
            yield
        finally:
            _quick_only.reset(token)


@contextmanager
def slow(message: str = "", needs: int = SIMULATION_BYTES) -> Iterator[None]:
    """Show progress, and take turns with other slow work."""
    if _quick_only.get():
        raise InputError("This takes too long.")
    if has_slow_turn():
        yield
        return
    with st.spinner(message, show_time=True) if message else nullcontext(), slow_turn(needs):
        # Touching the state lets Streamlit stop a run that its visitor has moved on from while it waited.
        st.session_state.get("view")
        yield
