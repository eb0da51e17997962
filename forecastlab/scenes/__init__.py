"""What a visitor is shown, with no Streamlit: a folder a page, and in it each view's words beside its chart."""
