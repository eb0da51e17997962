"""The dashboard. Run it with `forecastlab` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from forecastlab.scenes import work
from forecastlab.server.first_visit import FirstVisit
from forecastlab.server.host import ServerHost
from forecastlab.server.internals import prepare_browser
from forecastlab.server.uploads import UploadGate
from forecastlab.ui.assets import asset
from forecastlab.ui.data.choice import UPLOAD
from forecastlab.ui.navigation import run_current_page
from forecastlab.ui.start_up import start_up

work.host = ServerHost()
LOGO = asset("logo.svg")
STYLE = f"<style>{asset('../scenes/scene.css', 'style.css')}</style>"


def main() -> None:
    st.set_page_config(page_icon=LOGO, layout="wide")
    st.logo(LOGO)
    st.html(STYLE)
    prepare_browser()
    run_current_page()


def apologise(error: Exception) -> bool:
    """The traceback goes to the server's log, never to a visitor."""
    st.error("Something went wrong on our side. Reload the page, or try other settings.")
    return True


# Given a script instead of a function, Streamlit would skip this file when a first visit is a deep link.
app = st.App(
    main,
    lifespan=start_up,
    middleware=[Middleware(FirstVisit), Middleware(UploadGate, UPLOAD)],
    on_script_error=apologise,
)
