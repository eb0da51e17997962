"""A live room under load, through a real server: python -m tests.benchmarks.room"""

import asyncio
import json
import statistics
import time

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.WidgetStates_pb2 import WidgetState

from forecastlab.analysis.reveal import work_out
from forecastlab.workshop.packs import MAX_QUESTIONS, puzzle_pack
from forecastlab.workshop.queries import MAX_PARTICIPANTS
from forecastlab.workshop.rooms import Rooms
from tests.benchmarks.timing import duration, report
from tests.benchmarks.visitors import Visitor, percentile_95, together
from tests.browser.harness import Server

QUESTIONS = 12


class Phone(Visitor):
    """A browser in a room: it answers the keyring, polls each fragment that asks for it, and uses the answer card."""

    def __init__(self, server, code, number, key=None):
        super().__init__(server, "workshop", f"room={code}", seed=number)
        self.token, self.keys = f"token-of-participant-{number}", {code: key} if key else {}
        self.turn, self.confirmed, self.saw_results = asyncio.Lock(), {}, False

    async def enter(self):
        await self.open()
        held = json.dumps({"token": self.token, "keys": self.keys})
        await self.rerun(WidgetState(id=self.drawn("bidi_component")[0].id, json_value=json.dumps({"held": held})))
        self.polling = asyncio.create_task(self.poll())

    async def rerun(self, *changes, fragment_id=""):
        """The wait includes any time spent behind this phone's own poll."""
        start = time.perf_counter()
        async with self.turn:
            await super().rerun(*changes, fragment_id=fragment_id)
        if polled := [message.auto_rerun for message in self.messages if message.HasField("auto_rerun")]:
            self.polled = polled
        for delta in (message.delta for message in self.messages):
            if "card" in delta.new_element.bidi_component.component_name:
                self.card, self.card_fragment = delta.new_element.bidi_component, delta.fragment_id
        if any("Your Brier score" in html.body for html in self.drawn("html")):
            self.saw_results = True
        return time.perf_counter() - start

    async def poll(self):
        await asyncio.sleep(self.random.uniform(0, self.polled[0].interval))
        while True:
            for fragment in self.polled:
                await self.rerun(fragment_id=fragment.fragment_id)
            await asyncio.sleep(self.polled[0].interval)

    async def answer(self):
        number, percent, batch = self.random.randint(1, QUESTIONS), self.random.randint(0, 100), self.random.random()
        event = json.dumps([{"event": "batch", "value": {"id": batch, "answers": {number: percent}}}])
        trigger = WidgetState(id=_make_trigger_id(self.card.id, "events"), json_trigger_value=event)
        wait = await self.rerun(trigger, fragment_id=self.card_fragment)
        assert json.loads(self.card.json)["receipt"] == batch
        self.confirmed[number] = percent / 100
        return wait

    async def close(self):
        assert not self.polling.done(), self.polling.exception()
        self.polling.cancel()
        await super().close()


async def play(server, rooms):
    code, key = rooms.open("Benchmark", puzzle_pack(QUESTIONS), "opener")
    phones = [Phone(server, code, number) for number in range(200)]
    projector = Phone(server, code, "facilitator", key)
    for number, phone in enumerate(phones):
        rooms.join(code, phone.token, f"Seat {number}")

    await phones[0].enter()
    alone = statistics.median(await phones[0].now_and_then(Phone.answer, 40, pause=0.25))
    await together(phone.enter() for phone in [projector, *phones[1:100]])
    waits = await together(phone.now_and_then(Phone.answer, 12) for phone in phones[:100])
    slow = percentile_95([wait for own in waits for wait in own])
    detail = f"{slow * 1000:.1f} ms against {alone * 1000:.1f} ms"
    report("100 in one room: 95th percentile wait over a lone median", slow / alone, detail, at_most=5)

    await together(phone.enter() for phone in phones[100:])
    slowest = max(await together(phone.answer() for phone in phones))
    assert all(rooms.entry(code, phone.token).answers == phone.confirmed for phone in phones)
    print(f"200 answering at the same instant: none lost, the last confirmed after {slowest:.2f} s")

    rooms.set_open(code, key, False)
    await asyncio.sleep(10)  # every phone learns of the close
    rooms.reveal(code, key, 1)
    start = time.perf_counter()
    async with asyncio.timeout(120):
        while not all(phone.saw_results for phone in phones):
            await asyncio.sleep(0.1)
    print(f"The reveal reached all 200 phones in {time.perf_counter() - start:.1f} s")
    await together(phone.close() for phone in [projector, *phones])


def time_reveal(rooms, people, questions):
    code, key = rooms.open("Benchmark", puzzle_pack(questions), "opener")
    rooms.add_simulated(code, key, people)
    rooms.set_open(code, key, False)
    rooms.reveal(code, key, 1)
    duration(f"Working out a reveal: {people} people, {questions} puzzles", lambda: work_out(rooms.results(code)))


def main():
    with Server() as server:
        rooms = Rooms(server.folder / "rooms.sqlite")
        asyncio.run(play(server, rooms))
        time_reveal(rooms, 30, QUESTIONS)
        time_reveal(rooms, MAX_PARTICIPANTS, MAX_QUESTIONS)
        rooms.database.close()


if __name__ == "__main__":
    main()
