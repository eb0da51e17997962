"""The first rows of the visitor's sheet, with each column's role above it as a menu."""

from html import escape

import streamlit as st

from forecastlab.core.wording import shortened
from forecastlab.records.corrections import ABOUT, COLUMN_ROLES
from forecastlab.records.reading.preview import ColumnPreview, Preview
from forecastlab.ui.data.upload import Upload, amend
from forecastlab.ui.text import literal

AT_A_TIME = 20
ROLES = {role: ABOUT[role]["label"] for role in ("ignore", *COLUMN_ROLES)}


def sheet_with_roles(upload: Upload, preview: Preview, bad_cell: str | None = None) -> None:
    shown = _columns_to_show(upload, preview.columns, (bad_cell or "").rstrip("0123456789"))
    with st.container(key="sheet", horizontal=True, vertical_alignment="bottom", gap=None, wrap=False):
        st.html(_cells("Row", [f"<li>{row}</li>" for row in preview.rows], "numbers"), width=48)
        for column in shown:
            with st.container(width=164, gap=None):
                _role_menu(upload, preview, column)
                cells = [
                    f"<li{' class=bad' * (f'{column.letters}{row}' == bad_cell)}>{escape(cell)}</li>"
                    for row, cell in zip(preview.rows, column.cells, strict=True)
                ]
                name = escape(shortened(column.name, 200))
                title = f'<small>{column.letters}</small> <span title="{name}">{name}</span>'
                st.html(_cells(title, cells, "unused" if column.role == "ignore" else "used"))


def _cells(title: str, cells: list[str], kind: str) -> str:
    return f'<ul class="cells {kind}"><li class="title">{title}</li>{"".join(cells)}</ul>'


def _columns_to_show(upload: Upload, columns: list[ColumnPreview], bad_letters: str) -> list[ColumnPreview]:
    parts = [columns[start : start + AT_A_TIME] for start in range(0, len(columns), AT_A_TIME)]
    if len(parts) == 1:
        return columns
    by_label = {f"{part[0].letters} to {part[-1].letters}": part for part in parts}
    first = next((place for place, part in enumerate(parts) if any(each.letters == bad_letters for each in part)), 0)
    key = f"sheet_part_{upload.file_key}_{bad_letters}"
    return by_label[st.selectbox(f"Columns, of {len(columns):,}", list(by_label), first, key=key, width=212)]


def _role_menu(upload: Upload, preview: Preview, column: ColumnPreview) -> None:
    key = f"role_{column.letters}_{upload.key}"

    def take() -> None:
        amend(corrections=preview.with_role(upload.corrections, column.name, st.session_state[key]))

    st.selectbox(
        literal(f"Role of {shortened(column.name, 60)}"),
        list(ROLES),
        list(ROLES).index(column.role),
        ROLES.__getitem__,
        key=key,
        on_change=take,
        label_visibility="collapsed",
    )
