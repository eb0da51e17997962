"""The link, code and QR code that bring people into a room."""

from html import escape

import segno
import streamlit as st

from forecastlab.ui.copying import copy_button
from forecastlab.workshop.address import Obstacle, reach
from forecastlab.workshop.credentials import grouped
from forecastlab.workshop.views import Room

ANOTHER_ADDRESS = "If phones cannot connect, try this computer's other address"
ADVICE = {
    Obstacle.LOOPBACK: "**Phones cannot reach this server:** it listens to this computer only. To let them in, stop "
    "it and run `forecastlab --host 0.0.0.0`. Keep this tab open: it will return to the room.",
    Obstacle.NO_NETWORK: "This computer is on no network. Connect it to the one that the phones use, and reload.",
    Obstacle.LOCAL_NAME: "This link holds a name that only this computer knows. For one to share, open the page at "
    "its public or network address, and bring the room's key.",
}


def invitation(room: Room, key: str = "address") -> None:
    # A container's port mapping adds no header, but its visitors arrive from an address that is not loopback.
    forwarded = bool(st.context.ip_address) or any(
        name in st.context.headers for name in ("Forwarded", "X-Forwarded-For")
    )
    urls, obstacle = reach(
        st.context.url or "", st.get_option("server.address"), st.get_option("server.port"), forwarded
    )
    if obstacle:
        st.warning(ADVICE[obstacle])
    card = st.container()
    url = urls[0]
    if urls[1:]:
        url = st.selectbox(ANOTHER_ADDRESS, urls, key=key, persist_state="session")
    link = f"{url}?room={room.code}"
    qr_code = segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)
    card.html(
        f'<div class="invitation"><img src="{qr_code}" alt="QR code of the link to this room">'
        f'<p>Room code <strong class="code">{grouped(room.code)}</strong></p>'
        f'<a href="{escape(link)}" target="_blank">{escape(link)}</a></div>'
    )
    copy_button(link, "link", f"copy_{key}")
