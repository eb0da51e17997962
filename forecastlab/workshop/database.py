"""The SQLite file that holds the rooms. Any number of threads and processes may share it."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from forecastlab.core.checks import InputError
from forecastlab.workshop.schema import SCHEMA_VERSION, upgrade

PATIENCE_SECONDS = 15
SCRUB_PATIENCE_SECONDS = 0.25
LOOK_SECONDS = 0.5


class StoreError(InputError):
    """The file cannot be used. Nothing was changed."""


def default_path() -> Path:
    return Path(os.environ.get("FORECASTLAB_ROOMS") or user_data_path("forecastlab") / "rooms.sqlite").expanduser()


class Database:
    def __init__(self, path: Path) -> None:
        self._path, self._lock, self._scrub_owed, self._looked = path, threading.RLock(), False, 0.0
        self._connect()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends. A writer shuts out other writers before its first read."""
        if self._scrub_owed:
            self.scrub(patience=0)
        with self._lock, _explained():
            if write or time.monotonic() > self._looked + LOOK_SECONDS:
                self._follow_the_path()
            with self._connection as connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection

    def scrub(self, patience: float = SCRUB_PATIENCE_SECONDS) -> None:
        """Deleted rows are overwritten in the file, but linger in its log until that is emptied.

        While a backup reads the log, or the disk is full, it cannot be: each later transaction then tries again.
        """
        with self._lock, suppress(sqlite3.Error):
            self._scrub_owed = True
            self._connection.execute(f"PRAGMA busy_timeout = {1000 * patience:.0f}")
            try:
                self._scrub_owed = bool(self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {1000 * PATIENCE_SECONDS}")

    def _follow_the_path(self) -> None:
        """SQLite would go on using a file that has been deleted."""
        self._looked = time.monotonic()
        with suppress(FileNotFoundError):
            if os.path.samestat(self._file, self._path.stat()):
                return
        self.close()
        self._connect()

    def _connect(self) -> None:
        with _explained():
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its side files the permissions of this one.
            self._path.touch(mode=0o600)
            self._file = self._path.stat()
            self._connection = sqlite3.connect(
                self._path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except StoreError:
            self.close()
            raise

    def _prepare(self) -> None:
        # Before an upgrade, whose dropped tables must leave no copy, here or in a temporary file.
        for setting in ("synchronous = FULL", "secure_delete = ON", "temp_store = MEMORY", "foreign_keys = OFF"):
            self._pragma(setting)
        with self.transaction(write=True) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise StoreError(
                    f"The room store has format {version}, and this forecastlab reads up to format {SCHEMA_VERSION}. "
                    "Upgrade forecastlab, or set FORECASTLAB_ROOMS to another file."
                )
            if version < SCHEMA_VERSION:
                upgrade(connection, version)
        self._use_write_ahead_log()
        self._pragma("foreign_keys = ON")

    def _use_write_ahead_log(self) -> None:
        # For this one setting SQLite does not wait its turn, and servers that start together all ask for it.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return self._pragma("journal_mode = WAL")
            except StoreError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _pragma(self, setting: str) -> None:
        with self._lock, _explained():
            self._connection.execute(f"PRAGMA {setting}").fetchall()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error  # without the path: visitors read this
        raise StoreError(f"The room store cannot be used ({cause}). FORECASTLAB_ROOMS names its file.") from error
