"""Each kind of part that a view can have, in Streamlit."""

from collections.abc import Iterable

import streamlit as st

from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Download, Fold, Offer, Part, Picture, Presets, Row, Table, ToTry
from forecastlab.scenes.settings import Setting
from forecastlab.ui.sections import VIEW, chart, download_csv, open_view
from forecastlab.ui.settings import assign, widget
from forecastlab.ui.text import finding, note


def draw(parts: Iterable[Part], given: Given) -> None:
    for part in filter(None, parts):
        match part:
            case str():
                note(part)
            case Finding():
                finding(*part)
            case Setting():
                widget(part, given[part])
            case Picture():
                chart(*part)
            case Table(frame):
                st.table(frame, border="horizontal")
            case Download():
                download_csv(*part)
            case ToTry():
                _things_to_try(part, given)
            case Presets():
                _presets(part, given)
            case Offer(label, values, view):
                onward = {"icon": ":material/arrow_forward:", "icon_position": "right", "key": f"onward_{label}"}
                st.button(label, on_click=open_view, args=[view, values], width="stretch", **onward)  # type: ignore[arg-type]
            case Row(inside):
                with st.container(horizontal=True, wrap=False):
                    draw(inside, given)
            case Fold(inside, label, key):
                fold = st.expander(
                    label, type="compact", key=key, on_change="rerun", expanded=given.texts(VIEW) == [key]
                )
                if fold.open:
                    with fold:
                        draw(inside() if callable(inside) else inside, given)


def _things_to_try(part: ToTry, given: Given) -> None:
    """One that has been tried stays lit, and a second press brings back what was there before."""
    earlier = st.session_state.setdefault("before_trying", {})

    def press(label: str, tried: bool) -> None:
        values = part.options[label]
        if tried:
            assign(earlier.pop(label, {setting: setting.default for setting in values}))
        else:
            earlier[label] = {setting: given[setting] for setting in values}
            assign(values)

    with st.container(key="suggestions", gap="xsmall"):
        for number, (label, values) in enumerate(part.options.items()):
            tried = given.holds(values)
            st.button(
                label,
                icon=":material/undo:" if tried else ":material/science:",
                type="primary" if tried else "secondary",
                width="stretch",
                key=f"onward_try_{number}",
                on_click=press,
                args=[label, tried],
            )


def _presets(part: Presets, given: Given) -> None:
    """The one that the controls now match is lit."""

    def apply() -> None:
        assign(part.options.get(st.session_state["preset"], {}))

    st.session_state["preset"] = next((name for name, values in part.options.items() if given.holds(values)), None)
    st.pills(part.label, list(part.options), key="preset", on_change=apply, help=part.help, wrap=True)
