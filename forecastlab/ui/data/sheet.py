"""The first rows of the visitor's sheets, with each column's role above it as a menu."""

from html import escape

import streamlit as st

from forecastlab.core.wording import shortened
from forecastlab.records.corrections import ABOUT, COLUMN_ROLES, ROLES_APART, named, with_role
from forecastlab.records.reading.sheets.sheet import Sheet
from forecastlab.ui.data.upload import Upload, amend
from forecastlab.ui.text import literal, note

AT_A_TIME = 20
_LABELS = {role: about["label"].removesuffix(" in the outcomes") for role, about in ABOUT.items()}


def sheets_with_roles(upload: Upload) -> None:
    for number, sheet in enumerate(upload.read().excerpts):
        note("The outcomes:" if number else "Above each column is what it is taken for. Change any that is wrong.")
        roles = [*dict.fromkeys(["ignore", *(ROLES_APART if number else COLUMN_ROLES)])]
        held = {name: role for role in roles for name in named(upload.read().reading, role)}
        names = _columns_to_show(upload, sheet, number)
        with st.container(key=f"sheet_{number}", horizontal=True, vertical_alignment="bottom", gap=None, wrap=False):
            st.html(_cells("Row", [f"<li>{row}</li>" for row in sheet.rows], "numbers"), width=48)
            for name in names:
                with st.container(width=164, gap=None):
                    _column(upload, number, name, roles, held.get(name, "ignore"))


def _column(upload: Upload, number: int, name: str, roles: list[str], role: str) -> None:
    tried, shown = upload.read(), shortened(name, 200)
    sheet, reading, key = tried.excerpts[number], tried.reading, f"role_{number}_{hash(name)}_{upload.key}"

    def take() -> None:
        said = with_role(upload.corrections, reading, sheet.names, name, st.session_state[key], of_outcomes=number > 0)
        amend(upload, corrections=said, being_edited=True)

    label = literal(f"Role of {shortened(name, 60)}{' in the outcomes' * bool(number)}")
    st.selectbox(
        label, roles, roles.index(role), _LABELS.__getitem__, key, on_change=take, label_visibility="collapsed"
    )
    bad = None if number else tried.bad_cell
    cells = [
        f"<li{' class=bad' * (f'{sheet.letters(name)}{row}' == bad)}>{escape(shortened(cell, 80))}</li>"
        for row, cell in zip(sheet.rows, sheet[name].text, strict=True)
    ]
    title = f'<small>{sheet.letters(name)}</small> <span title="{escape(shown)}">{escape(shown)}</span>'
    st.html(_cells(title, cells, "unused" if role == "ignore" else "used"))


def _cells(title: str, cells: list[str], kind: str) -> str:
    return f'<ul class="cells {kind}"><li class="title">{title}</li>{"".join(cells)}</ul>'


def _columns_to_show(upload: Upload, sheet: Sheet, number: int) -> list[str]:
    names, bad = sheet.names, (upload.read().bad_cell or "").rstrip("0123456789")
    parts = [names[start : start + AT_A_TIME] for start in range(0, len(names), AT_A_TIME)]
    if len(parts) == 1:
        return names
    by_label = {f"{sheet.letters(part[0])} to {sheet.letters(part[-1])}": part for part in parts}
    first = next((place for place, part in enumerate(parts) if bad and bad in map(sheet.letters, part)), 0)
    key = f"sheet_part_{number}_{upload.file_key}_{bad}"
    return by_label[st.selectbox(f"Columns, of {len(names):,}", list(by_label), first, key=key, width=212)]
