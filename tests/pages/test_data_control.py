import asyncio
import gc
import json
import shlex
import weakref

import pytest
from click.testing import CliRunner
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest

import forecastlab as fl
from forecastlab.cli import main
from forecastlab.records.table import ForecastTable
from forecastlab.scenes.dataset import EXAMPLES, Dataset
from forecastlab.server import uploads
from forecastlab.server.budget import BUDGET
from forecastlab.ui.data.choice import UPLOAD
from forecastlab.ui.dataset import OFFERED, ON_SCREEN
from tests.pages.harness import checked, words
from tests.records.examples.offline import no_network  # noqa: F401
from tests.records.reading.samples import EXPECTED, LONG, scored


def script():
    from forecastlab.ui.data import data_control

    data_control(prominent=True)


def control(state=None, **query):
    page = AppTest.from_function(script, default_timeout=60)
    page.query_params.update(query)
    for key, value in (state or {}).items():
        page.session_state[key] = value
    return checked(page.run())


def upload(page, text, name="mine.csv", which=0):
    return checked(page.file_uploader[which].set_value((name, text.encode(), "text/csv")).run())


def press(page, label, **state):
    for key, value in state.items():
        page.session_state[key] = value
    return checked(next(button for button in page.button if label in button.label).click().run())


def shown(page):
    return page.session_state[ON_SCREEN]


@pytest.fixture(autouse=True)
def nothing_cached():
    EXAMPLES.clear()


def test_a_link_opens_a_public_record_with_its_credit(real_data, monkeypatch):
    monkeypatch.setenv("FORECASTLAB_DATA", str(real_data / "public"))
    text = words(control(data="US midterms 2018"))
    assert "1,512 forecasts by 3 forecasters on 504 questions. Set aside: 6 unresolved." in text
    assert "FiveThirtyEight" in text
    assert "CC BY 4.0" in text


def test_with_no_network_the_page_says_so_and_goes_on():
    page = control(data="Solar flares")
    assert "could not be downloaded" in words(page)
    assert shown(page).title == "Simulated: a mixed club"


def test_the_link_follows_the_menu_and_a_mangled_one_gives_the_default():
    page = control(data="upload")
    assert (shown(page).title, page.query_params) == ("Simulated: a mixed club", {})
    page.selectbox("data").select("equals").run()
    assert "30 forecasters on 60 questions" in words(page)
    assert "Simulated: thirty equals" in page.query_params["data"]


def test_an_upload_is_private_accounted_for_and_can_be_forgotten():
    page = upload(control(data="Simulated: thirty equals"), LONG + "Bo,Snow,0.1,void")
    assert (
        scored(shown(page).table),
        shown(page).public,
    ) == (EXPECTED, False)
    assert page.query_params == {"data": "Your own data"}
    assert "3 forecasts by 2 forecasters on 2 questions. Set aside: 1 void." in words(page)
    page.session_state["reading"] = True
    assert 'probability from "probability"' in words(page.run())
    assert UPLOAD not in press(page, "Forget", reading=True).session_state
    assert shown(page).public


def test_a_file_that_is_replaced_or_forgotten_leaves_the_memory():
    page, held = control(), []
    for text in ("question,p,result\nRain,80,2\nSnow,30,1", "nothing,to\nscore,here", LONG):
        page = upload(page, text)
        held.append(weakref.ref(page.session_state[UPLOAD].forecasts))
    kept = page.session_state[UPLOAD]  # as Streamlit does, in the callbacks of controls that are long gone
    page.session_state["reading"] = True
    press(page.run(), "Forget", reading=True)
    gc.collect()
    assert [file() for file in held] == [None] * 3
    assert not kept.attempts


def test_an_offer_is_taken_once():
    room = Dataset("Room", ForecastTable.from_columns(["a"], ["q"], [0.5], [1]))
    page = control({OFFERED: room})
    assert shown(page) is room
    assert shown(page.selectbox("data").select("club").run()).public
    assert shown(page.selectbox("data").select(OFFERED).run()) is room


def test_one_press_accepts_the_proposal_and_a_later_answer_does_not_ask_again():
    page = upload(control(), LONG.replace("yes", "2").replace(",no", ",1") + "Bo,Snow,0.1,")
    assert shown(page) is None
    assert "Which means yes?" in words(page)
    assert 'Zoë gave 80% to "Rain", and it happened. Zoë gave 35% to "Café open", and it did not happen.' in words(page)
    assert scored(shown(press(page, "Yes, read it this way")).table) == EXPECTED
    assert shown(choose(page, "Scale", "percent")).table.forecasts["outcome"].tolist() == [1, 1, 0]


def test_another_answer_is_one_press_away():
    page = upload(control(), LONG.replace("yes", "2").replace(",no", ",1"))
    assert shown(press(page, "1")).table.forecasts["outcome"].tolist() == [0, 0, 1]


def test_a_bad_cell_can_be_treated_as_empty():
    page = upload(control(), LONG + "Bo,Snow,**soon**,no")
    assert 'Row 5: "**soon**" is not a probability' in words(page)
    assert shown(press(page, "Yes, read")).table.set_aside_counts == {"no forecast": 1}


def test_a_mistyped_address_is_taken_back_alone():
    page = upload(control(), LONG.replace("0.55", "~55"))
    page.text_input[0].set_value("0.55").run()
    choose(page, "Something else", "cell")
    page.session_state["reading"] = True
    next(menu for menu in page.multiselect if menu.label == "Retyped cells").set_value(["C3=0.55", "4C=1"])
    assert 'got "4C"' in words(checked(page.run()))
    assert scored(shown(press(page, "4C")).table) == EXPECTED


def choose(page, label, value):
    page.session_state["reading"] = True
    next(menu for menu in page.run().selectbox if menu.label == label).select(value)
    page.session_state["reading"] = True
    return checked(page.run())


def test_a_correction_is_shown_and_can_be_taken_back():
    page = choose(upload(control(), LONG), "Scale", "percent")
    assert shown(page).table.forecasts["probability"][0] == 0.008
    assert scored(shown(press(page, "Scale")).table) == EXPECTED


def test_roles_are_changed_above_their_columns_and_then_accepted():
    page = upload(control(), "name,question,p,second try,y,z\nA,q,0.5,0.9,1,0\nB,q,0.2,0.6,1,0")
    page = choose(choose(page, "Role of second try", "probability"), "Role of z", "outcome")
    roles = [menu.value for menu in page.selectbox if menu.label.startswith("Role of")]
    assert roles == ["forecaster", "question", "ignore", "probability", "ignore", "outcome"]
    assert 'A gave 90% to "q", and it did not happen.' in words(page)
    assert scored(shown(press(page, "Yes, read")).table)["A", "q"] == (0.9, 0)
    assert scored(shown(press(page, "roles")).table)["A", "q"] == (0.5, 1)


def test_a_new_layout_drops_the_answer_about_the_old_one():
    page = upload(control(), "question,p,forecast,y\nq,0.5,0.6,1\nr,0.2,0.4,0")
    page = choose(choose(page, "Role of forecast", "probability"), "Layout", "forecaster-columns")
    assert shown(press(page, "Yes, read")).table.forecasters == ["forecast", "p"]
    assert page.session_state[UPLOAD].corrections == fl.Corrections(layout="forecaster-columns")


def test_the_code_shown_repeats_the_corrections_and_the_terms(tmp_path, monkeypatch):
    text = LONG.replace("0.55", "~55").replace("yes", "2").replace(",no", ",1")
    page = upload(control(rule="Log", skips="Counts as average"), text, "our club.csv")
    press(page.text_input[0].set_value("0.55").run(), "Yes, read")
    page.session_state["reading"], page.session_state["reading_part"] = True, "Repeat in code"
    command, python = (block.value for block in page.run().code)
    assert command.endswith("--rule=log --skips=average")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "our club.csv").write_text(text, encoding="utf-8")
    exec(python.replace("fl.leaderboard", "board = fl.leaderboard"), names := {})
    assert scored(names["table"]) == scored(shown(page).table) == EXPECTED
    printed = json.loads(CliRunner().invoke(main, [*shlex.split(command)[1:], "--json"]).stdout)
    assert [row["log"] for row in printed["forecasters"]] == pytest.approx(names["board"]["log"].tolist())


def test_a_question_that_is_not_yet_due_can_be_marked():
    page = upload(control(), "question,p,time,deadline,outcome\nRain,0.8,2024-01-01,2024-06-01,")
    page.segmented_control[0].set_value("yes")
    assert scored(shown(press(page, "Use these outcomes")).table) == {("You", "Rain"): (0.8, 1)}


def test_outcomes_are_marked_or_come_in_a_second_file():
    form = "Name,Rain,Café open\nZoë,80,35\nBo,55,"
    page = upload(control(), form)
    assert "Nothing to score yet. Set aside: 3 unresolved." in words(page)
    for mark in page.segmented_control:
        mark.set_value("yes" if mark.label == "Rain" else "no")
    assert scored(shown(press(page, "Use these outcomes")).table) == EXPECTED
    page = upload(upload(page, form), "Rain,yes\nCafé open,no", which=1)
    assert scored(shown(page).table) == EXPECTED


def test_a_full_server_refuses_politely_until_a_visitor_leaves(monkeypatch):
    monkeypatch.setattr(uploads, "_held", type(uploads._held)())
    monkeypatch.setattr(uploads, "BUDGET", BUDGET._replace(held=190_000))
    padded = LONG + "\n" * 100_000
    first = upload(upload(control(), padded), padded)
    assert not shown(first).public
    second = upload(control(), padded)
    assert "as many visitors' files as it has room for" in words(second)
    assert shown(second).public
    del first
    gc.collect()
    assert not shown(upload(second, padded)).public


@pytest.mark.parametrize(("patience", "expected"), [(0, [503, 204, 204]), (20, [204, 204, 204])])
def test_files_in_transit_are_bounded_and_wait_for_room(monkeypatch, patience, expected):
    monkeypatch.setattr(uploads, "LONGEST_WAIT_SECONDS", patience)
    monkeypatch.setattr(uploads, "unclaimed_upload_bytes", lambda: BUDGET.arriving - 100)
    monkeypatch.setattr(uploads, "close_abandoned_visits", lambda key: None)
    statuses = []

    async def slowly_accept(scope, receive, send):
        await asyncio.sleep(0)
        await send({"status": 204})

    async def record(message):
        statuses.append(message.get("status"))

    async def send_files():
        gate = uploads.UploadGate(slowly_accept, "upload")
        scope = {"type": "http", "method": "PUT", "headers": [(b"content-length", b"60")]}
        await asyncio.gather(gate(scope, None, record), gate(scope, None, record))
        await gate(scope, None, record)

    asyncio.run(send_files())
    assert list(filter(None, statuses)) == expected


def test_a_large_upload_is_not_spooled_to_disk():
    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + b"0" * 2**22 + b"\r\n--b--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=b"})
    with asyncio.run(MultiPartParser(headers, body()).parse())["f"].file as file:
        assert file.name is None  # a file on disk has a name or a descriptor
