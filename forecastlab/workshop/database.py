"""The SQLite file that holds the rooms. Any number of threads and processes may share it."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from forecastlab.checks import InputError

SCHEMA_VERSION = 1
SCHEMA = """
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    key_hash TEXT NOT NULL,
    title TEXT NOT NULL,
    expires REAL NOT NULL,                    -- seconds since 1970
    is_open INTEGER NOT NULL DEFAULT 1,
    step INTEGER NOT NULL DEFAULT 0,          -- of the reveal, 0 before it
    revision INTEGER NOT NULL DEFAULT 0       -- rises when results already worked out would be wrong
);
CREATE INDEX rooms_by_expiry ON rooms (expires);
CREATE TABLE questions (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL,                  -- from 1
    text TEXT NOT NULL,
    true_probability REAL,
    outcome INTEGER,
    PRIMARY KEY (room, number)
);
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    token_hash TEXT,                          -- NULL for a simulated participant
    name TEXT NOT NULL,
    UNIQUE (room, token_hash)
);
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    question INTEGER NOT NULL,
    probability REAL NOT NULL,
    PRIMARY KEY (participant, question)
) WITHOUT ROWID;
CREATE TABLE openings (time REAL NOT NULL, opener_hash TEXT NOT NULL)
"""
PATIENCE_SECONDS = 15


class StoreError(InputError):
    """The file cannot be used. Nothing was changed."""


def default_path() -> Path:
    return Path(os.environ.get("FORECASTLAB_ROOMS") or user_data_path("forecastlab") / "rooms.sqlite").expanduser()


class Database:
    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        with _explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its side files the permissions of this one.
            path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends. A writer shuts out other writers before its first read."""
        with self._lock, _explained(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def scrub(self) -> None:
        """Deleted rows are overwritten in the file, but linger in its log until that is emptied."""
        self._pragma("wal_checkpoint(TRUNCATE)")

    def _prepare(self) -> None:
        with self.transaction(write=True) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise StoreError(
                    f"The room store has format {version}, and this forecastlab reads up to format {SCHEMA_VERSION}. "
                    "Upgrade forecastlab, or set FORECASTLAB_ROOMS to another file."
                )
            if version == 0:
                for statement in SCHEMA.split(";"):
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        self._use_write_ahead_log()
        for setting in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            self._pragma(setting)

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
