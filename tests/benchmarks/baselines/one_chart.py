"""The lightest page that has a slider and a chart."""

import plotly.graph_objects as go
import streamlit as st

height = st.slider("Height", 0, 100, 50)
st.plotly_chart(go.Figure(go.Scatter(x=[0, 1, 2], y=[0, height, 50])))
