"""A server that is told it has 690 MB, at its busiest: python -m tests.benchmarks.memory [megabytes]

Linux only, as the peak is read from /proc. Each line gives the server's peak during that stage.
"""

import asyncio
import gzip
import io
import re
import sys
import time
import uuid
import zipfile
from collections import Counter
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from forecastlab.records.examples.public import PUBLIC
from forecastlab.scenes.your_forecasts.tabs import VIEWS
from forecastlab.server.budget import Budget
from forecastlab.ui.navigation import DATA_VIEWS
from tests.benchmarks.files import FORMATS, SHAPES, csv, dense, long_frame, parquet, swelling_files, xlsx
from tests.benchmarks.load import ON_DATA
from tests.benchmarks.timing import report
from tests.benchmarks.visitors import Visitor, together
from tests.browser.harness import Server
from tests.pages.harness import story_views

CLASS = 30
OWN_VIEWS = [("your_forecasts", view.title) for view in VIEWS]
VIEWS_OF_DATA = OWN_VIEWS + [(page, title) for page, title in story_views() if page in DATA_VIEWS]
COSTLIEST_QUICK_VIEWS = ("The curve", "Score map", "One tournament")
"""A whole class can be on one of these within seconds, beside a slow job."""
REFUSALS = {"busy": "server is busy", "full": "as it has room for", "past a limit": "limit"}


class Guest(Visitor):
    """A visitor who also follows links, sends files and downloads reports."""

    def __init__(self, server, seed=0):
        super().__init__(server, "your_forecasts", seed=seed)
        self.url, self.http = server.url, requests.Session()
        self.http.trust_env = False

    async def open(self):
        self.page, self.query, self.page_hash, self.states = "your_forecasts", "", "", {}
        await super().open()
        self.session = next(each for each in self.messages if each.HasField("new_session")).new_session
        await self.request("GET", "/_stcore/health")  # which sets the cookie that uploads need

    async def request(self, method, path, **options):
        return await asyncio.to_thread(self.http.request, method, self.url + path, **options)

    async def go(self, page, view="", **settings):
        self.page, self.query, self.page_hash, self.states = page, urlencode({"view": view, **settings}), "", {}
        await self.rerun()
        return self.refusal() or "drawn"

    def alerts(self):
        return " ".join(alert.body for alert in self.drawn("alert")).replace("\\", "").replace("\u2060", "")

    def refusal(self):
        return next((kind for kind, words in REFUSALS.items() if words in self.alerts()), None)

    async def upload(self, data):
        """From the page of their own forecasts."""
        name = uuid.uuid4().hex
        path = f"/_stcore/upload_file/{self.session.initialize.session_id}/{name}"
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        if not (answer := await self.request("PUT", path, files={"file": ("mine", data)}, headers=token)).ok:
            return {413: "past a limit", 503: "full"}[answer.status_code]
        change = WidgetState(id=self.drawn("file_uploader")[0].id)
        change.file_uploader_state_value.uploaded_file_info.add(file_id=name, name="mine", size=len(data))
        self.states, self.query = {}, ""
        await self.rerun(change)
        self.states = {}
        is_read = "Your data: mine" in self.drawn("selectbox")[0].options and self._report_buttons()
        return self.refusal() or ("read" if is_read else self.alerts())

    def _report_buttons(self):
        return [button for button in self.drawn("download_button") if "report" in button.label]

    async def download(self, button):
        request = BackMsg()
        request.backend_operation_request.session_id = self.session.initialize.session_id
        request.backend_operation_request.deferred_file.file_id = button.deferred_file_id
        await self.socket.send(request.SerializeToString())
        async for raw in self.socket:
            if (message := ForwardMsg.FromString(raw)).HasField("backend_operation_response"):
                if not (path := message.backend_operation_response.deferred_file.url):
                    return "download failed"
                return "downloaded" if (await self.request("GET", path)).ok else "download gone"
        raise ConnectionError("the server hung up")

    async def download_all(self):
        return [await self.download(button) for button in self.drawn("download_button") if button.deferred_file_id]

    async def see_everything(self):
        outcomes = []
        for page, view in VIEWS_OF_DATA:
            outcomes.append(await self.go(page, view, **ON_DATA))
            outcomes += await self.download_all() if view in ("Leaderboard", "On a data set") else []
        return [*outcomes, await self.go("your_forecasts", rule="Log")]


async def heaviest_links(guest, page, view):
    """Every size at its largest. Where that is refused, the largest products that are not."""
    await guest.go(page, view)
    boxes = [*guest.drawn("slider"), *guest.drawn("number_input")]
    link = {box.id.split("-", 2)[2]: (getattr(box, "options", None) or [f"{box.max:.10g}"])[-1] for box in boxes}
    await guest.go(page, view, **link)
    if not (refused := re.search(r"at most ([\d,]+); got ([\d,]+) × ([\d,]+)", guest.alerts())):
        return [(page, view, link)]
    most, *sizes = (int(number.replace(",", "")) for number in refused.groups())
    keys = [next(key for key in link if word in key) for word in ("contestants", "questions")]
    return [(page, view, link | {key: most // other}) for key, other in zip(keys, sizes[::-1], strict=True)]


def unzipped_size(data):
    return sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())


def filling(write, frame_of, limits, size=len):
    """As many forecasts as the limits on them and on bytes let through."""
    fitting = int(0.93 * limits.megabytes * 1e6 / size(write(frame_of(10_000))) * 10_000)
    return write(frame_of(min(limits.forecasts, fitting)))


def files_at_the_limits(budget):
    limits, people, log = budget.file, budget.forecasters, SHAPES["a log"]
    for name in ("dense", "two people", "updates", "options"):
        yield name, filling(csv, SHAPES[name], limits)
    yield "the most people", csv(long_frame(limits.forecasts, people, 2 * limits.forecasts // people))
    wordy = log(limits.forecasts)
    wordy["question"] += " 🌧" + "?" * (budget.text_megabytes * 10**6 // limits.forecasts - 29)
    yield "the most words", csv(wordy)
    yield "the most words, as Parquet", parquet(wordy)
    again = pd.Categorical(["?" * 10**4]).repeat(50_000)
    yield "one long text, as Parquet", parquet(pd.DataFrame({"p": 0.5, "y": 1, "question": again}))
    yield "the most bytes, packed", filling(FORMATS["zip"], SHAPES["long questions"], limits, unzipped_size)
    rows = min(limits.cells // limits.columns, limits.megabytes * 10**6 // (2 * limits.columns))
    wide = long_frame(limits.forecasts, limits.columns - 2, rows - 1)
    wide = wide.pivot(index=["question", "outcome"], columns="forecaster", values="probability")
    yield "the most columns", csv(wide.reset_index())
    spare = dict.fromkeys(map("extra {}".format, range(limits.cells // limits.forecasts - 4)), "x")
    yield "the most cells", filling(csv, lambda rows: dense(rows).assign(**spare), limits)
    yield "xlsx", filling(xlsx, log, limits, unzipped_size)
    yield "ods", filling(FORMATS["ods"], log, limits, unzipped_size)
    yield "JSON", filling(FORMATS["json"], log, limits)


def files_past_the_limits(budget):
    limits, row = budget.file, b"0.5,1\n"
    most = limits.megabytes * 10**6
    yield "100 MB", b"p,y\n" + row * (10**8 // 6)
    yield "short rows", b"p,y\n" + row * (most // 6 - 1)
    yield "ragged rows", b"p,y\n" + row * 60 + b"1\n" * (most // 2 - 200)
    yield "packed", gzip.compress(row * 10**6, 1) * 100
    yield "small records", b"[" + b'{"p":1,"y":1},' * (most // 14 - 2) + b'{"p":1,"y":1}]'
    yield "people", csv(SHAPES["one question"](limits.forecasts))
    wordy = SHAPES["a log"](limits.forecasts)
    yield "words", csv(wordy.assign(question=wordy["question"] + " 🌧" + "?" * (most // limits.forecasts - 28)))
    for name, write, cells in (("a full sheet", csv, limits.cells), ("a full workbook", xlsx, most // 16)):
        sheet = pd.DataFrame(55, range(cells // 1002 - 1), map("Person {}".format, range(1000)))
        yield name, write(sheet.reset_index(names="question").assign(outcome="yes"))
    yield "Parquet", parquet(pd.DataFrame({"p": 0.5, "y": 1}, range(10**7)))


class Watch:
    """The server's peak, and the longest waits of a health check and of a visitor who moves a handle."""

    def __init__(self, server):
        self.server, self.waits, self.start = server, {"health": 0.0, "handle": 0.0}, time.monotonic()
        self.peak = 0

    def megabytes(self, field="VmHWM"):
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+)", status)[1]) * 1024 / 1e6

    async def keep_asking(self, kind, ask):
        while True:
            start = time.perf_counter()
            await ask()
            self.waits[kind] = max(self.waits[kind], time.perf_counter() - start)
            await asyncio.sleep(0.5)

    def say(self, stage, outcomes=()):
        counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes).items())
        self.peak = max(self.peak, peak := self.megabytes())
        Path(f"/proc/{self.server.process.pid}/clear_refs").write_text("5")  # which starts the peak afresh
        memory = f"peak {peak:4.0f} MB, now {self.megabytes('VmRSS'):4.0f}"
        print(f"{time.monotonic() - self.start:4.0f} s  {stage:<46}{memory}  {counts}", flush=True)


def flat(lists):
    return [item for each in lists for item in each]


async def ordinary_files(guests, watch):
    files = [csv(long_frame(1500 + number, 31, 50)) for number in range(CLASS)]
    await together(guest.go("your_forecasts") for guest in guests)
    outcomes = await together(map(Guest.upload, guests, files))
    assert set(outcomes) == {"read"}, outcomes
    watch.say("A class's files, all at once", outcomes)
    watch.say("Their reports, all at once", flat(await together(map(Guest.download_all, guests))))


async def follow(guests, links):
    """Each has a seed of their own, so that no result is shared."""

    async def own_share(number, guest):
        own = links[number :: len(guests)]
        return [
            await guest.go(page, view, **link | {"seed": guest.random.randrange(10**6)}) for page, view, link in own
        ]

    return flat(await together(starmap(own_share, enumerate(guests))))


async def links(guests, watch):
    found = flat([await heaviest_links(guests[0], *view) for view in story_views() + OWN_VIEWS])
    watch.say(f"The {len(found)} heaviest links, one by one")
    found += [("your_forecasts", "Luck or skill", {"data": record.title}) for record in PUBLIC.values()]
    watch.say("The same and the public records, all at once", await follow(guests, found))
    return found


async def small_files_that_swell(guest, watch):
    for name, can_be_read, data in await asyncio.to_thread(list, swelling_files()):
        await guest.go("your_forecasts")
        outcome = await guest.upload(data)
        assert outcome == ("read" if can_be_read else "past a limit"), (name, outcome)
        watch.say(f"Small: {name}", await guest.see_everything() if can_be_read else [outcome])


async def large_files(guests, watch, budget, links):
    guest, files = guests[0], await asyncio.to_thread(dict, files_at_the_limits(budget))
    await guest.go("your_forecasts")
    for name, data in files.items():
        assert (outcome := await guest.upload(data)) == "read", (name, outcome)
        watch.say(f"At the limits: {name}", await guest.see_everything())
    for name, data in (await asyncio.to_thread(dict, files_past_the_limits(budget))).items():
        assert (outcome := await guest.upload(data)) == "past a limit", (name, outcome)
        watch.say(f"Past them: {name}")

    async def send_twice(guest, name):
        await guest.go("your_forecasts")
        return [await guest.upload(files[name]), await guest.upload(files[name]), *await guest.download_all()]

    for names in (["the most words", "updates"], ["the most people", "updates", "xlsx", "JSON", "dense"]):
        outcomes = await together([*map(send_twice, guests, names), follow(guests[len(names) :], links)])
        watch.say(f"{len(names)} of those twice, and the links, at once", flat(outcomes))
        await together(each.close() for each in guests[: len(names)])
        await together(each.open() for each in guests[: len(names)])  # a reload
    watch.say("The largest file again, after those have left", [await guest.upload(files["the most words"])])
    await guest.upload(files["dense"])  # which leaves room for one more
    for link in (link for link in links if link[1] in COSTLIEST_QUICK_VIEWS):
        outcomes = await together([send_twice(guests[1], "updates"), follow(guests[2:], [link] * (CLASS - 2))])
        assert "read" in outcomes[0], outcomes[0]
        watch.say(f"A file, and all on {link[1]}", flat(outcomes))


async def main(megabytes):
    budget = Budget.of(megabytes * 10**6)
    print(budget)
    with Server(FORECASTLAB_MEMORY=str(megabytes)) as server:
        watch, light = Watch(server), Visitor(server, "subjective_scores")
        guests = [Guest(server, seed) for seed in range(CLASS)]
        await together(each.open() for each in (light, *guests))
        watch.say(f"{CLASS} visitors")
        asking = {"health": lambda: guests[-1].request("GET", "/_stcore/health"), "handle": light.move_handle}
        watchers = asyncio.gather(*map(watch.keep_asking, asking, asking.values()))
        await ordinary_files(guests, watch)
        await small_files_that_swell(guests[0], watch)
        await large_files(guests, watch, budget, await links(guests, watch))
        watchers.cancel()
        with suppress(asyncio.CancelledError):
            await watchers
        waits = f"longest health check {watch.waits['health']:.1f} s, longest handle {watch.waits['handle']:.1f} s"
        peak = watch.peak
        report(f"Peak memory over {megabytes} MB", peak / megabytes, f"{peak:.0f} MB; {waits}", at_most=1)


if __name__ == "__main__":
    asyncio.run(main(int(next(iter(sys.argv[1:]), 690))))
