"""A plain Streamlit page, to compare ours with."""

import numpy as np
import pandas  # noqa: F401  (or visitors who arrive together meet it half imported inside Plotly)
import plotly.express as px
import streamlit as st

centre = st.slider("Centre", 0, 100, 50)
for seed in range(3):
    st.plotly_chart(px.histogram(x=np.random.default_rng(seed).normal(centre, 1, 1000)))
