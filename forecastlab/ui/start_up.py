"""What the server does once, before it takes its first visitor."""

import gc
import pkgutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from threadpoolctl import threadpool_limits

from forecastlab import ui
from forecastlab.server.first_visit import compress_ahead
from forecastlab.ui import home

OPEN_FILES = 10_240
"""The most that macOS grants."""


@asynccontextmanager
async def start_up(_app: object) -> AsyncIterator[None]:
    compress_ahead()
    allow_many_connections()
    for module in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."):
        import_module(module.name)
    # Visitors already keep the cores busy, and matrix threads fighting over them are many times slower than one.
    threadpool_limits(1)
    home.pictures()
    gc.freeze()  # what is loaded by now stays, so no collection need look through it again
    yield


def allow_many_connections() -> None:
    """A browser opens up to seven, each counts as an open file, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
