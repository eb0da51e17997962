"""How a scene's work is run. A server has its own way, within its memory and with progress shown: see `host`."""

import operator
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from forecastlab.core.tournament.tally import Progress, unwatched
from forecastlab.records.table import ForecastTable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_latest_results = lru_cache(operator.call)


class Host:
    """The plain way: do the work at once, and remember the latest results."""

    def remembered(self, function: Callable[..., Any], *arguments: Hashable, **keywords: Hashable) -> Any:
        return _latest_results(function, *arguments, **keywords)

    def results_of(self, table: ForecastTable) -> Callable[..., Any]:
        """Gives `function(table, *arguments)` for a function and its arguments."""
        return lru_cache(lambda function, *arguments: function(table, *arguments))

    def slow(self, message: str) -> AbstractContextManager[Progress]:
        return nullcontext(unwatched)


host = Host()


def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Share the latest results among all visitors: never give it a visitor's data, and never change a result."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        return host.remembered(function, *arguments, **keywords)

    return call


def slow(message: str = "") -> AbstractContextManager[Progress]:
    """Put work that takes a while inside this. It may be told the share that is done."""
    return host.slow(message)
