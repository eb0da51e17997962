"""What the server asks of the system: room for many connections, and to take back the memory that it has freed."""

import ctypes
import gc
import platform
import sys

import psutil
import pyarrow as pa

from forecastlab.records.reading.limits import ROOMY
from forecastlab.server.budget import BUDGET

OPEN_FILES = 10_240
"""The most that macOS grants."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX, _PR_SET_THP_DISABLE = -1, -3, -8, 41

# Each run of a page has a new thread, and allocators would keep a store of freed memory for each.
pa.set_memory_pool(pa.system_memory_pool())  # so that Arrow and NumPy can use what the other has freed
if platform.libc_ver()[0] == "glibc":
    _libc = ctypes.CDLL(None)
    _libc.mallopt(_M_ARENA_MAX, 1)  # no more heaps than Streamlit's threads have opened by now
    if BUDGET.file.forecasts < ROOMY.forecasts:  # where memory is short, give up some speed to save it
        _libc.mallopt(_M_TRIM_THRESHOLD, 4 * 2**20)  # hand back a heap's unused end, up to 64 MB otherwise
        _libc.mallopt(_M_MMAP_THRESHOLD, 16 * 2**20)  # the line above would fix this at 128 kB, which is slow
        _libc.prctl(_PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))  # a huge page is freed only as a whole

_bytes_when_tidy = 0


def tidy() -> None:
    """It takes some hundredths of a second, so it is done only once the process has grown."""
    global _bytes_when_tidy
    process = psutil.Process()
    _bytes_when_tidy = min(_bytes_when_tidy, used := process.memory_info().rss)
    if used > _bytes_when_tidy + BUDGET.untidy:
        gc.collect()  # a cycle counts as a few small objects, however large the arrays that hang from it
        pa.system_memory_pool().release_unused()  # this trims the whole process's heap, not only Arrow's part
        _bytes_when_tidy = process.memory_info().rss


def allow_many_connections() -> None:
    """A browser opens up to seven, each counts as an open file, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
