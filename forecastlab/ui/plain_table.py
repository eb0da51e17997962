"""A small table in plain HTML, since a data grid's type cannot be made large."""

from html import escape

import pandas as pd
import streamlit as st


def plain_table(frame: pd.DataFrame, kind: str = "", remarks: list[str] | None = None) -> None:
    """Of `kind` "questions", its first column is the long one. A remark goes under its row's first cell."""
    rows = []
    for row, remark in zip(frame.to_numpy(), remarks or [""] * len(frame), strict=True):
        cells = [escape(str(cell)) for cell in row]
        cells[0] += f"<small>{escape(remark)}</small>" if remark else ""
        rows.append(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>")
    head = "".join(f'<th scope="col">{title}</th>' for title in frame)
    st.html(f'<table class="results {kind}"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>')
