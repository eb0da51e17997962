"""A visitor's own file, what they have said about it, and what came of reading it."""

import gc
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any, NamedTuple

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.records.corrections import Corrections, Doubt, revised
from forecastlab.records.reading import limits
from forecastlab.records.reading.reader import attempt
from forecastlab.records.reading.recipe import as_python
from forecastlab.records.reading.sheets.sheet import Sheet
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


class AsRead(NamedTuple):
    result: Dataset | InputError
    reading: Corrections
    proposal: Corrections
    """The reading in brief."""
    doubts: list[Doubt]
    """Those that the visitor has yet to see."""
    bad_cell: str | None
    excerpts: list[Sheet]
    """A few rows of the forecasts, and of any file of outcomes."""


def _token() -> str:
    return secrets.token_hex(4)


@dataclass(eq=False)
class Upload:
    forecasts: File
    outcomes: File | None = None
    corrections: Corrections = field(default_factory=Corrections)
    accepted: frozenset[str] = frozenset()
    """The doubts that the visitor has seen, and settled as proposed."""
    being_edited: bool = False
    """A role was changed, and others may follow, so the sheet stays in view until it is accepted."""
    file_key: str = field(default_factory=_token)
    """Sets the controls of this file apart from those of the last."""
    key: str = field(default_factory=_token, init=False)
    """The same for each reading of it."""
    attempts: list[AsRead] = field(default_factory=list, init=False, repr=False)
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

    def read(self) -> AsRead:
        if not self.attempts:
            with slow("Reading your file…", BUDGET.reading), limits.applied(BUDGET.file):
                self.attempts.append(self._attempt())
        return self.attempts[0]

    def _attempt(self) -> AsRead:
        tried = attempt(self.forecasts.data, self.outcomes and self.outcomes.data, self.corrections)
        table, doubts = tried.result, [doubt for doubt in tried.doubts if doubt.question not in self.accepted]
        cell = next(filter(None, (getattr(each, "cell", None) for each in (table, *doubts))), None)
        rows = [tried.reading.answer_row or 0, int((cell or "0").lstrip(ascii_uppercase))]
        sheets = [tried.sheets.forecasts, *tried.sheets.outcomes] if tried.sheets else []
        excerpts = [sheet.excerpt(rows) for sheet in sheets if sheet.places]
        rest = tried.reading, tried.proposal, doubts, cell, excerpts
        del tried, sheets  # the whole sheets, which are not needed to weigh the table
        if isinstance(table, InputError):
            return AsRead(table, *rest)
        try:
            check_names(table)
        except InputError as error:
            return AsRead(error.with_traceback(None), *rest)
        # The table keeps its forecasts, and indexes of its names that add about half as much again.
        reserve(self, self.size + weigh((table, table.forecasts, excerpts)) * 3 // 2)
        return AsRead(Dataset(self.title, table, source=as_python([*map(repr, self.file_names)], rest[1])), *rest)


def keep(upload: Upload) -> None:
    """Make it this visitor's file and their choice, in place of any before it. Call it from a widget's callback."""
    previous = st.session_state.get(UPLOAD)
    try:
        reserve(upload, upload.size, instead_of=previous)
    except NoRoomError as error:
        st.session_state[REFUSAL] = str(error)
        return
    _let_go()
    st.session_state[UPLOAD] = upload
    choose(UPLOAD)


def _let_go() -> None:
    """Streamlit keeps the callback of every control that a visitor was ever shown, so their old upload is emptied."""
    if (upload := st.session_state.pop(UPLOAD, None)) is None:
        return
    is_large = any(isinstance(read.result, Dataset) and slow_bytes(read.result.table) for read in upload.attempts)
    upload.forecasts, upload.outcomes = File(upload.title, b""), None
    upload.attempts.clear()
    reserve(upload, 0)
    if is_large:  # the last run's download buttons would keep its table until the next one has been read
        st.session_state.pop(ON_SCREEN, None)
        drop_old_downloads()
        gc.collect()


def amend(upload: Upload, **changes: Any) -> None:
    """Unless it has been amended since its controls were drawn, as by the first tap of a double one."""
    if upload is st.session_state.get(UPLOAD):
        keep(replace(upload, **changes))


def answer(upload: Upload, **answers: Any) -> None:
    amend(upload, corrections=revised(upload.corrections, **answers))


def forget() -> None:
    _let_go()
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
