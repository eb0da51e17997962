"""The least that Streamlit takes for a page: a slider, and as many empty elements as make up the link's number."""

import streamlit as st

st.slider("Nothing", 0, 100, 50)
for _ in range(int(st.query_params["elements"]) - 1):
    st.empty()
