"""Saving from the live app. Each file is opened, and a saved page with the network off."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from forecastlab.scenes.tours import TOURS
from tests.browser.harness import LAPTOP

NAMES = ["</script><img src=x onerror=alert(1)>", "<a href='//x'>A&amp;B</a> {{7*7}} %{y}"]


def saved(page, label, to):
    with page.expect_download(timeout=180_000) as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(to)
    return to


@pytest.fixture
def offline(browser):
    page, trouble = browser.new_context(viewport=LAPTOP, offline=True).new_page(), []
    for event in ("pageerror", "dialog", "requestfailed"):
        page.on(event, lambda each: trouble.append(each))
    yield page
    page.context.close()
    assert not trouble


def test_a_picture_has_the_finding_the_settings_and_the_credit(server, visit, tmp_path):
    tab = visit(f"{server.url}/subjective_scores?forecast=60&rule=Log")
    tab.page.locator(".knob[data-placed]").first.wait_for()
    with tab.page.expect_response("**/forecastlab.*.js") as script:  # only now, and not on a first visit
        tab.click("Save this view", None)
    assert "function saveButton" in script.value.text()
    words = "".join(ElementTree.parse(saved(tab.page, "SVG", tmp_path / "a.svg")).getroot().itertext())
    lowest = -0.8 * np.log(0.8) - 0.2 * np.log(0.2)
    for part in ("Saying 60% when", f"{lowest:.3f}", "Your forecast: 60%", "Scoring rule: Log", "Metaculus Journal"):
        assert part in words
    picture = Image.open(saved(tab.page, "PNG", tmp_path / "a.png"))
    assert picture.size == (1920, 1080)
    assert (0x2F, 0x80, 0xD8, 255) in {colour for _, colour in picture.getcolors(10**6)}  # the curve


def test_a_real_forecasters_picture_lists_none_of_the_simulated_ones_settings(server, visit, tmp_path):
    tab = visit(f"{server.url}/calibration?forecasters=From+a+data+set")
    tab.click("Save this view", None)
    words = saved(tab.page, "SVG", tmp_path / "a.svg").read_text("utf-8")
    assert "Simulated: a mixed club" in words
    assert "Forecasts made" not in words


def test_a_gif_is_small_and_ends_on_the_picture(server, visit, tmp_path):
    tab = visit(f"{server.url}/tournament?view=Who+wins%3F")
    tab.click("Save this view", None)
    still = Image.open(saved(tab.page, "PNG", tmp_path / "a.png"))
    with Image.open(file := saved(tab.page, "GIF", tmp_path / "a.gif")) as film:
        assert file.stat().st_size < 3e6
        assert film.n_frames == int(tab.page.locator(".slider:has(button) input").get_attribute("max")) + 1
        ends = [film.convert("L"), film.seek(film.n_frames - 1) or film.convert("L"), still.convert("L")]
    first, last, expected = (np.array(each.resize((96, 54), Image.Resampling.BOX), float) for each in ends)
    assert abs(last - expected).mean() < 0.5 * abs(first - expected).mean()


def test_a_saved_page_drags_with_no_network(server, visit, offline, tmp_path):
    tab = visit(f"{server.url}/subjective_scores?forecast=60&truth=70")
    tab.click("Save this view", None)
    offline.goto(saved(tab.page, "web page", tmp_path / "a.html").as_uri())
    assert offline.locator("#words .finding").inner_text() == tab.findings()[0]
    knob = offline.locator(".knob[data-placed]").first
    knob.drag_to(offline.locator("#chart"), target_position={"x": 400, "y": 100})
    said = int(knob.get_attribute("aria-valuenow")) / 100
    assert said < 0.4
    expect(offline.locator("#words")).to_contain_text(f"Saying {said:.0%} when the truth is 70%")
    expect(offline.locator("#words")).to_contain_text(f"{0.7 * (1 - said) ** 2 + 0.3 * said**2:.3f}")


def test_names_from_an_upload_stay_text_in_every_file(server, visit, offline, tmp_path):
    tab = visit(f"{server.url}/your_forecasts?view=Compare+two")
    rows = [f"{name},q{q},0.{3 + 4 * i + q % 2},{q % 3 > 0}" for i, name in enumerate(NAMES) for q in range(9)]
    csv = "\n".join(["name,question,probability,outcome", *rows]).encode()
    file = {"name": "<b>&.csv", "mimeType": "text/csv", "buffer": csv}
    tab.page.locator("input[type=file]").first.set_input_files(file)
    expect(tab.page.get_by_role("tabpanel")).to_contain_text("</script><img")
    tab.click("Save this view", None)
    picture = ElementTree.parse(saved(tab.page, "SVG", tmp_path / "a.svg")).getroot()
    assert {"a", "img", "script", "b"}.isdisjoint(each.tag.rpartition("}")[2] for each in picture.iter())
    assert all(part in "".join(picture.itertext()) for part in ("</script><img", "<a href=", "“<b>&.csv”"))
    offline.goto(saved(tab.page, "web page", tmp_path / "a.html").as_uri())
    expect(offline.locator("#chart")).to_contain_text("</script>")
    expect(offline.locator("#words")).to_contain_text("</script><img")
    expect(offline.locator("#credit")).to_contain_text("<b>&.csv")
    expect(offline.locator("main :is(img, a:not(#full))")).to_have_count(0)


def test_the_workshop_gives_a_key_that_needs_no_network(server, visit, offline, tmp_path):
    tab = visit(f"{server.url}/workshop")
    tab.click("Worksheets", role=None)
    with tab.rerun() as page:
        page.get_by_test_id("stRadio").get_by_text(TOURS["tournament"].title).click()
    offline.goto(saved(tab.page, "Teacher's key", tmp_path / "a.html").as_uri())
    expect(offline.locator(".chart .cartesianlayer")).to_have_count(len(TOURS["tournament"].steps))
    expect(offline.locator("main")).to_contain_text("rank 116")


def test_links_embeds_and_code_are_copied(server, visit):
    tab = visit(f"{server.url}/subjective_scores?forecast=60", permissions=["clipboard-read"])

    def copied(what):
        tab.page.get_by_role("button", name=f"Copy the {what}").click()
        return tab.page.evaluate("navigator.clipboard.readText()")

    tab.click("Method, data and code", None)
    assert copied("code").endswith("plots.view('One forecast', forecast=60).show()")
    tab.click("Share this view")
    assert copied("link") == tab.page.url
    assert f'src="{tab.page.url}&amp;embed=true"' in copied("embed")


@pytest.mark.parametrize("width", [320, 390, 680, 1100])
def test_an_embed_is_the_scene_and_its_handle_alone(server, visit, width):
    tab = visit(f"{server.url}/tournament?view=Who+wins%3F&embed=true", {"width": width, "height": 640})
    expect(tab.page.get_by_role("button")).to_have_text(["Play"])
    expect(tab.page.get_by_role("tab")).to_have_count(0)
    for part in (".finding", ".stPlotlyChart", ".slider button", "a.full"):
        expect(tab.page.locator(part).first).to_be_in_viewport(ratio=0.99)
    assert tab.page.locator("a.full").get_attribute("href") == f"{server.url}/tournament?view=Who+wins%3F"


def test_a_printed_view_has_its_chart_and_no_buttons(server, visit):
    tab = visit(f"{server.url}/subjective_scores", reduced_motion="reduce")
    tab.page.emulate_media(media="print")
    expect(tab.page.get_by_role("button")).to_have_count(0)
    expect(tab.page.locator(".stPlotlyChart")).to_be_visible()
