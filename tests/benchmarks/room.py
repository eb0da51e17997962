"""A live room under load, through a real server: python -m tests.benchmarks.room"""

import asyncio
import json
import statistics
import time
from functools import partial

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from forecastlab.ui.room.activities import usual_pack
from forecastlab.workshop.packs import MAX_QUESTIONS, puzzle_pack
from forecastlab.workshop.queries import MAX_PARTICIPANTS
from forecastlab.workshop.reveal import work_out
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import RANGES
from tests.benchmarks.timing import duration, report
from tests.benchmarks.visitors import Visitor, percentile_95, together
from tests.browser.harness import Server

QUESTIONS = 12


class Phone(Visitor):
    """A browser in a room: it answers the keyring, reruns what asks to be rerun, and uses the answer card."""

    def __init__(self, server, code, number, key=None):
        super().__init__(server, "workshop", f"room={code}", seed=number)
        self.token, self.keys = f"token-of-participant-{number}", {code: key} if key else {}
        self.confirmed, self.polled, self.text, self.card, self.news = {}, {}, "", {}, asyncio.Event()

    async def enter(self):
        await self.open()
        held = json.dumps({"token": self.token, "keys": self.keys})
        self.tasks = [asyncio.create_task(self.listen())]
        await self.send(WidgetState(id=self.drawn("bidi_component")[0].id, json_value=json.dumps({"held": held})))
        await self.until(lambda: self.polled and (self.card or self.keys))
        self.tasks.append(asyncio.create_task(self.poll()))

    async def listen(self):
        """The server also speaks unasked."""
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            if message.HasField("auto_rerun"):
                self.polled[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif message.HasField("new_session"):
                self.text = ""
            elif message.HasField("script_finished"):
                self.news.set()
            elif message.delta.HasField("new_element"):
                element = message.delta.new_element
                assert not element.HasField("exception") and "went wrong" not in element.alert.body, element
                self.text += element.html.body
                if "card" in element.bidi_component.component_name:
                    self.card_id, self.card_fragment = element.bidi_component.id, message.delta.fragment_id
                    self.card = json.loads(element.bidi_component.json)

    async def until(self, holds):
        while not holds():
            self.news.clear()
            async with asyncio.timeout(120):
                await self.news.wait()

    async def poll(self):
        interval = min(self.polled.values())
        await asyncio.sleep(self.random.uniform(0, interval))
        while True:
            for fragment in list(self.polled):
                await self.send(fragment_id=fragment)
            await asyncio.sleep(interval)

    async def answer(self):
        number, value = self.random.randint(1, len(self.card["questions"])), self.random.randint(0, 100)
        if "unit" in self.card["questions"][0]:
            value = [value, 50 * value]
        batch = {"id": self.random.random(), "answers": {f"{self.card['round']}.{number}": value}}
        event = json.dumps([{"event": "batch", "value": batch}])
        start = time.perf_counter()
        trigger = WidgetState(id=_make_trigger_id(self.card_id, "events"), json_trigger_value=event)
        await self.send(trigger, fragment_id=self.card_fragment)
        await self.until(lambda: self.card["receipt"] == {"id": batch["id"], "late": []})
        self.confirmed[number] = value
        return time.perf_counter() - start

    async def close(self):
        for task in self.tasks:
            assert not task.done(), task.exception()
            task.cancel()
        await super().close()


async def reaches(phones, what, action, holds):
    await asyncio.sleep(2)
    start = time.perf_counter()
    action()
    await together(phone.until(lambda phone=phone: holds(phone)) for phone in phones)
    print(f"{what} reached all {len(phones)} phones in {time.perf_counter() - start:.1f} s")


async def all_answer(rooms, code, phones, as_stored):
    slowest, number = max(await together(phone.answer() for phone in phones)), rooms.room(code).current
    for phone in phones:
        stored = rooms.entry(code, phone.token, number).answers
        assert stored == {question: as_stored(value) for question, value in phone.confirmed.items()}
        phone.confirmed = {}
    print(f"{len(phones)} answering at the same instant: none lost, the last confirmed after {slowest:.1f} s")


async def play(server, rooms):
    code, key = rooms.open("Benchmark", puzzle_pack(QUESTIONS), "opener")
    phones = [Phone(server, code, number) for number in range(MAX_PARTICIPANTS)]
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
    await all_answer(rooms, code, phones, lambda percent: percent / 100)
    lesson = usual_pack("aggregators", None)
    await reaches(phones, "The close", lambda: rooms.set_open(code, key, 1, False), lambda each: not each.card["open"])
    await reaches(phones, "The reveal", lambda: rooms.reveal(code, key, 1, 1), lambda each: "is better" in each.text)
    await reaches(phones, "A lesson's step", lambda: rooms.start(code, key, 2, lesson), lambda each: each.card["open"])
    await all_answer(rooms, code, phones, float)
    await reaches(phones, "Its answer", lambda: rooms.reveal(code, key, 2, 2), lambda each: "The answer:" in each.text)
    deal = partial(rooms.start, code, key, 3, usual_pack(RANGES, None))
    await reaches(phones, "A round of each phone's own ranges", deal, lambda each: each.card["open"])
    await all_answer(rooms, code, phones, tuple)
    await reaches(phones, "Its close", lambda: rooms.set_open(code, key, 3, False), lambda each: not each.card["open"])
    await reaches(phones, "Its reveal", lambda: rooms.reveal(code, key, 3, 1), lambda each: "You said" in each.text)
    duration(
        f"Copying that room for its facilitator, {len(rooms.copy(code, key)):,} bytes", lambda: rooms.copy(code, key)
    )
    await together(phone.close() for phone in [projector, *phones])


def time_reveal(rooms, people, questions):
    code, key = rooms.open("Benchmark", puzzle_pack(questions), "opener")
    rooms.add_simulated(code, key, people)
    rooms.set_open(code, key, 1, False)
    rooms.reveal(code, key, 1, 1)
    duration(f"Working out a reveal: {people} people, {questions} puzzles", lambda: work_out(rooms.results(code, 1)))


def main():
    with Server() as server:
        rooms = Rooms(server.folder / "rooms.sqlite")
        asyncio.run(play(server, rooms))
        time_reveal(rooms, 30, QUESTIONS)
        time_reveal(rooms, MAX_PARTICIPANTS, MAX_QUESTIONS)
        rooms.database.close()


if __name__ == "__main__":
    main()
