"""A visitor's own file, what they have said about it, and what came of reading it."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forecastlab.checks import InputError
from forecastlab.corrections import Corrections
from forecastlab.reading.reader import _open_sheet, read_forecasts
from forecastlab.ui.cache import slow
from forecastlab.ui.data.choice import UPLOAD, choose
from forecastlab.ui.data.memory import reserve
from forecastlab.ui.dataset import Dataset

Result = TypeVar("Result")

REFUSAL = "upload_refusal"
PREVIEW_ROWS = 5
# Results that the pages remember with a data set take about as much again as its table.
_MEMORY_PER_TABLE_BYTE = 2


def _once(method: Callable[["Upload"], Result]) -> Callable[["Upload"], Result]:
    """Slow work that is remembered. `cached_property` would make all visitors queue on one lock."""

    def remembered(upload: "Upload") -> Result:
        if method not in upload.results:
            with slow("Reading your file…"):
                upload.results[method] = method(upload)
        return upload.results[method]

    return remembered


@dataclass(frozen=True, eq=False)
class Upload:
    title: str
    data: bytes = field(repr=False)
    outcomes: bytes | dict[str, str] = field(default_factory=dict, repr=False)
    """A second file, or typed outcomes by question."""
    corrections: Corrections = field(default_factory=Corrections)
    key: str = field(default_factory=lambda: secrets.token_hex(4), init=False)
    """Sets the controls of this reading apart from those of the last."""
    results: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def size(self) -> int:
        return len(self.data) + len(self.outcomes)

    @_once
    def read(self) -> Dataset | InputError:
        try:
            table = read_forecasts(self.data, self.outcomes, **asdict(self.corrections))
            frames = (table.forecasts, table.open_forecasts, table.set_aside)
            reserve(
                self, self.size + _MEMORY_PER_TABLE_BYTE * sum(int(f.memory_usage(deep=True).sum()) for f in frames)
            )
        except InputError as error:
            error.__context__ = None  # its frames would keep the half-read file alive
            return error.with_traceback(None)
        return Dataset(self.title, table)

    @_once
    def preview(self) -> pd.DataFrame:
        """The first rows under the columns as they were found. Empty if no table was."""
        try:
            sheet = _open_sheet(self.data, self.corrections)[0]
        except InputError:
            return pd.DataFrame()
        rows = [sheet.row(position) for position in range(min(PREVIEW_ROWS, len(sheet.rows)))]
        return pd.DataFrame([{name: cell[:200] for name, cell in row.items()} for row in rows], dtype=object)


def keep(upload: Upload) -> None:
    """Make it this visitor's file and their choice, in place of any before it. Call it from a widget's callback."""
    previous = st.session_state.get(UPLOAD)
    try:
        reserve(upload, upload.size, instead_of=previous)
    except InputError as error:
        st.session_state[REFUSAL] = str(error)
        return
    st.session_state[UPLOAD] = upload
    choose(UPLOAD)


def amend(**changes: Any) -> None:
    if upload := st.session_state.get(UPLOAD):
        keep(replace(upload, **changes))


def forget() -> None:
    st.session_state.pop(UPLOAD, None)


def file_input(label: str, name: str, receive: Callable[[str, bytes], None], **options: Any) -> None:
    """An input that hands `receive` each file's name and bytes, and is then empty again."""
    turn = st.session_state.get(f"{name}_turn", 0)

    def take() -> None:
        if (file := st.session_state.get(f"{name}_{turn}")) is None:
            return
        st.session_state[f"{name}_turn"] = turn + 1
        # Streamlit would keep every file that a visitor ever sent until they leave.
        context: Any = get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        receive(file.name, file.getvalue())

    st.file_uploader(label, key=f"{name}_{turn}", on_change=take, **options)
