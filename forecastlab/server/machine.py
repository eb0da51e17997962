"""How much memory this process has."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from forecastlab.core.checks import InputError
from forecastlab.core.wording import quoted
from forecastlab.records.reading.limits import MEGABYTE, Limits, within

SETTING = "FORECASTLAB_MEMORY"
FEWEST_MEGABYTES = 450
_PYTHON_ITSELF = 150 * MEGABYTE


def memory() -> int:
    """In bytes: what the setting says, or else the machine's memory or its container's, whichever is less."""
    if not (said := os.environ.get(SETTING, "").strip()):
        return detected_memory()
    if not (said.isdecimal() and len(said) < 10 and int(said) >= FEWEST_MEGABYTES):
        raise InputError(
            f"{SETTING} must be a whole number of megabytes, at least {FEWEST_MEGABYTES}, such as 2000 for 2 GB; "
            f"got {quoted(said)}."
        )
    return int(said) * MEGABYTE


def limits_alone() -> Limits:
    """For a command that has the memory to itself."""
    return within(memory() - _PYTHON_ITSELF)


@cache
def detected_memory(root: Path = Path("/")) -> int:
    sizes = [psutil.virtual_memory().total]
    for file in _control_group_files(root):
        with suppress(OSError, ValueError):  # no such group, or "max"
            sizes.append(int(file.read_text()))
    return min(sizes)


def _control_group_files(root: Path) -> Iterator[Path]:
    """Where Linux may state a limit: for the process's group or any above it, in version 2 or version 1."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                name = "memory.limit_in_bytes" if controllers else "memory.max"
                own = Path(group.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / controllers / each / name for each in (own, *own.parents))
