"""The package's only Streamlit code: controls, caching, state, and the views that pages are made of."""
