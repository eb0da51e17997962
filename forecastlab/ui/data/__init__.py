"""The data control that all pages share."""

import streamlit as st

from forecastlab.records.simulated import SIMULATED
from forecastlab.ui.cache import cached
from forecastlab.ui.dataset import ON_SCREEN, Dataset
from forecastlab.ui.settings import Choice

DATA = Choice("data", "Data set", "club", None, {key: example.title for key, example in SIMULATED.items()}, "menu")


@cached
def simulated(key: str) -> Dataset:
    example = SIMULATED[key]
    return Dataset(example.title, example.table(), example.description, public=True)


def data_control(*, prominent: bool = False) -> Dataset | None:
    """The visitor's data set, or None once the control has said why there is none."""
    dataset = simulated(DATA())
    st.session_state[ON_SCREEN] = dataset
    return dataset


def chose_data() -> bool:
    return st.session_state.get(DATA.key, DATA.default) != DATA.default
