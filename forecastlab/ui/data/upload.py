"""A visitor's own file, what they have said about it, and what came of reading it."""

import gc
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.records.corrections import Corrections, revised
from forecastlab.records.reading import limits
from forecastlab.records.reading.preview import Preview
from forecastlab.records.reading.reader import Reading
from forecastlab.records.reading.recipe import as_python
from forecastlab.scenes.dataset import DATA, Dataset
from forecastlab.server.budget import BUDGET
from forecastlab.server.cache import slow, weigh
from forecastlab.server.host import slow_bytes
from forecastlab.server.internals import drop_old_downloads, release_upload
from forecastlab.server.uploads import NoRoomError, check_names, reserve
from forecastlab.ui.data.choice import UPLOAD, choose
from forecastlab.ui.dataset import ON_SCREEN

REFUSAL = "upload_refusal"


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)


class Attempt(NamedTuple):
    result: Dataset | InputError
    preview: Preview | None


def _token() -> str:
    return secrets.token_hex(4)


@dataclass(frozen=True, eq=False)
class Upload:
    forecasts: File
    outcomes: File | None = None
    corrections: Corrections = field(default_factory=Corrections)
    file_key: str = field(default_factory=_token)
    """Sets the controls of this file apart from those of the last."""
    key: str = field(default_factory=_token, init=False)
    """The same for each reading of it."""
    attempts: list[Attempt] = field(default_factory=list, init=False, repr=False)
    """Holds the one made. `cached_property` would make all visitors queue on one lock."""

    @property
    def title(self) -> str:
        return self.forecasts.name

    @property
    def file_names(self) -> list[str]:
        return [file.name for file in (self.forecasts, self.outcomes) if file]

    @property
    def size(self) -> int:
        return sum(len(file.data) for file in (self.forecasts, self.outcomes) if file)

    def read(self) -> Attempt:
        if not self.attempts:
            with slow("Reading your file…", BUDGET.reading), limits.applied(BUDGET.file):
                self.attempts.append(self._attempt())
        return self.attempts[0]

    def _attempt(self) -> Attempt:
        reading = Reading(self.forecasts.data, self.outcomes and self.outcomes.data, self.corrections)
        try:
            table = reading.table()
            check_names(table)
            # The table keeps its forecasts, and indexes of its names that add about half as much again.
            reserve(self, self.size + weigh((table, table.forecasts)) * 3 // 2)
        except NoRoomError:
            raise
        except InputError as error:
            error.__context__ = None  # its frames would keep the half-read file alive
            return Attempt(error.with_traceback(None), Preview.of(reading, getattr(error, "cell", None)))
        source = as_python(self.file_names, self.corrections)
        return Attempt(Dataset(self.title, table, source=source), Preview.of(reading))


def keep(upload: Upload) -> None:
    """Make it this visitor's file and their choice, in place of any before it. Call it from a widget's callback."""
    previous = st.session_state.get(UPLOAD)
    try:
        reserve(upload, upload.size, instead_of=previous)
    except NoRoomError as error:
        st.session_state[REFUSAL] = str(error)
        return
    st.session_state[UPLOAD] = upload
    choose(UPLOAD)
    if previous and any(isinstance(result, Dataset) and slow_bytes(result.table) for result, _ in previous.attempts):
        _let_go(previous)


def _let_go(upload: Upload) -> None:
    """The last run's controls and download buttons would keep a large table until the next one has been read."""
    upload.attempts.clear()
    st.session_state.pop(ON_SCREEN, None)
    drop_old_downloads()
    gc.collect()


def amend(**changes: Any) -> None:
    if upload := st.session_state.get(UPLOAD):
        keep(replace(upload, **changes))


def answer(**answers: Any) -> None:
    if upload := st.session_state.get(UPLOAD):
        amend(corrections=revised(upload.corrections, **answers))


def forget() -> None:
    st.session_state.pop(UPLOAD, None)
    choose(DATA.default)


def file_input(label: str, name: str, receive: Callable[[File], None], **options: Any) -> None:
    """An input that hands `receive` each file, and is then empty again."""
    if st.context.is_embedded:  # another site's page cannot send one
        return
    turn = st.session_state.get(f"{name}_turn", 0)

    def take() -> None:
        if (file := st.session_state.get(f"{name}_{turn}")) is None:
            return
        st.session_state[f"{name}_turn"] = turn + 1
        release_upload(file.file_id)
        receive(File(file.name[-80:], file.getvalue()))

    st.file_uploader(label, key=f"{name}_{turn}", on_change=take, max_upload_size=BUDGET.file.megabytes, **options)
