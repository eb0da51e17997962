"""Visitors without browsers: they speak Streamlit's websocket protocol to a server on loopback."""

import asyncio
import base64
import json
import random
import statistics
import time
import zlib

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Visitor:
    """`messages` and `elements` are those of the last run. Widget states are kept and sent again, as a browser does."""

    def __init__(self, server, page, query="", seed=0):
        self.address = server.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.page, self.query, self.random = page, query, random.Random(seed)
        self.states, self.messages, self.elements, self.page_hash = {}, [], [], ""

    async def open(self):
        self.socket = await connect(
            self.address, subprotocols=["streamlit"], max_size=None, proxy=None, open_timeout=60
        )
        return await self.rerun()

    async def rerun(self, *changes, fragment_id=""):
        """Send changed `WidgetState`s, and return the seconds until the page is complete."""
        start = time.perf_counter()
        await self.send(*changes, fragment_id=fragment_id)
        async with asyncio.timeout(120):
            await self._read_run()
        return time.perf_counter() - start

    async def send(self, *changes, fragment_id=""):
        self.states |= {change.id: change for change in changes}
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.query_string = self.query
        request.rerun_script.fragment_id = fragment_id
        request.rerun_script.widget_states.widgets.extend(self.states.values())
        self.states = {key: state for key, state in self.states.items() if "trigger" not in state.WhichOneof("value")}
        await self.socket.send(request.SerializeToString())

    async def _read_run(self):
        self.messages, self.elements = [], []
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            self.messages.append(message)
            assert not message.HasField("page_not_found")
            if message.HasField("navigation"):
                self.page_hash = message.navigation.page_script_hash
            elif message.delta.HasField("new_element"):
                element = message.delta.new_element
                failed = element.HasField("exception") or "Something went wrong" in element.alert.body
                assert not failed, element
                self.elements.append(element)
            elif message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
                return
        raise ConnectionError("the server hung up")

    def drawn(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def sliders(self):
        return [each for each in self.drawn("slider") if not each.options]

    async def set_slider(self, slider, value):
        change = WidgetState(id=slider.id)
        change.double_array_value.data.append(min(value, slider.max))
        return await self.rerun(change)

    def handles(self):
        drawn = (zlib.decompress(base64.b64decode(json.loads(player.json))) for player in self._players())
        return [handle for each in drawn for handle in json.loads(each)["handles"]]

    async def reach_for(self, handle):
        """Ask for its frames, as the player does when the pointer comes near."""
        return await self._tell_player("wanted", handle["reel"])

    async def release(self, handle, stop):
        return await self._tell_player("act", {"handle": handle["label"], "stop": stop, "ticket": str(stop)})

    async def move_handle(self):
        """Let the page's first handle go at a random stop."""
        handle = self.handles()[0]
        return await self.release(handle, self.random.choice(handle["stops"]))

    def _players(self):
        return [each for each in self.drawn("bidi_component") if "player" in each.component_name]

    async def _tell_player(self, event, value):
        key, events = f"$$STREAMLIT_INTERNAL_KEY_{self._players()[0].id}__events", [{"event": event, "value": value}]
        return await self.rerun(WidgetState(id=key, json_trigger_value=json.dumps(events)))

    async def now_and_then(self, act, times, pause=5.0):
        """`act(self)` about every `pause` seconds, returning each wait."""
        waits = []
        for _ in range(times):
            await asyncio.sleep(self.random.uniform(0, 2 * pause))
            waits.append(await act(self))
        return waits

    async def close(self):
        await self.socket.close()


async def together(coroutines):
    return await asyncio.gather(*coroutines)


def percentile_95(waits):
    return statistics.quantiles(waits, n=20)[-1]
