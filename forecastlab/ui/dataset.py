"""Where a visitor's state holds data sets."""

import streamlit as st

from forecastlab.scenes.dataset import Dataset

ON_SCREEN = "dataset_on_screen"
"""The state key under which the data control leaves the data set it returned, for the share control to see."""
OFFERED = "datasets_offered"


def offer_dataset(dataset: Dataset) -> None:
    """Add a private data set to this visitor's data control, as their choice."""
    st.session_state[OFFERED] = dataset
