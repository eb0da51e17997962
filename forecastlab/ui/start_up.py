"""What the server does once, before it takes its first visitor."""

import gc
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from threadpoolctl import threadpool_limits

from forecastlab import scenes, ui
from forecastlab.server.first_visit import compress_ahead
from forecastlab.server.process import allow_many_connections
from forecastlab.ui import home


@asynccontextmanager
async def start_up(_app: object) -> AsyncIterator[None]:
    compress_ahead()
    allow_many_connections()
    for package in (scenes, ui):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    # Visitors already keep the cores busy, and matrix threads fighting over them are many times slower than one.
    threadpool_limits(1)
    home.pictures()
    gc.freeze()  # what is loaded by now stays, so no collection need look through it again
    yield
