"""Work takes turns, so that the memory in use is bounded and quick pages stay quick."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from forecastlab.core.checks import InputError
from forecastlab.server.budget import BUDGET
from forecastlab.server.process import tidy

MOST_SLOW_JOBS = 2
LONGEST_WAIT_SECONDS = 20
SECONDS_TO_GIVE_WAY = 0.1
"""How long a quick job waits to run alone. Side by side, short ones spend half their time passing the interpreter."""


class _ThisThread(threading.local):
    is_quick = is_slow = is_alone = False


_this_thread = _ThisThread()
_quick_turns = threading.Semaphore(BUDGET.quick_jobs)
_alone = threading.Lock()
_slow_jobs: list[int] = []
"""The bytes that each running job may need."""
_job_ended = threading.Condition()


def has_slow_turn() -> bool:
    return _this_thread.is_slow


def has_turn() -> bool:
    return _this_thread.is_quick or _this_thread.is_slow


@contextmanager
def quick_turn() -> Iterator[None]:
    """For work that takes a moment and a few megabytes, which is a lot when a whole class asks at once."""
    if has_turn():
        yield
        return
    _quick_turns.acquire()
    _this_thread.is_quick, _this_thread.is_alone = True, _alone.acquire(timeout=SECONDS_TO_GIVE_WAY)
    try:
        yield
    finally:
        _leave_quick_turn()


def _leave_quick_turn() -> None:
    if _this_thread.is_quick:
        _this_thread.is_quick = False
        if _this_thread.is_alone:
            _alone.release()
        _quick_turns.release()


@contextmanager
def slow_turn(needs: int) -> Iterator[None]:
    """For work that may take this many bytes. It runs beside another slow job only if there is room for both.

    If there is hardly room for it alone, it also takes the place of one quick job.
    """

    def fits() -> bool:
        return not _slow_jobs or (len(_slow_jobs) < MOST_SLOW_JOBS and sum(_slow_jobs) + needs <= BUDGET.slow_work)

    _leave_quick_turn()
    with _job_ended:
        if not _job_ended.wait_for(fits, LONGEST_WAIT_SECONDS):
            raise InputError("The server is busy with other large jobs. Try again in a moment.")
        _slow_jobs.append(needs)
    _this_thread.is_slow = True
    try:
        tidy()
        with _quick_turns if needs > BUDGET.slow_work else nullcontext():
            yield
    finally:
        _this_thread.is_slow = False
        tidy()
        with _job_ended:
            _slow_jobs.remove(needs)
            _job_ended.notify_all()
