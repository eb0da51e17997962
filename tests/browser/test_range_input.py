"""The range input that Test yourself and a room's card share, on a page of its own."""

import pytest
from playwright.sync_api import expect

from forecastlab.ui.assets import asset

READINGS = {
    **{"2.5 million": 2.5e6, "2,5": 2.5, "2,5 Million": 2.5e6, "1.1k": 1100, "3bn": 3e9, "1e6": 1e6, ".5": 0.5},
    **{"2,500,000": 2.5e6, "2.500.000": 2.5e6, "2 500": 2500, "2'500": 2500, "1,00,000": 1e5, "0,125": 0.125},
    **{"1,234.5": 1234.5, "1.234,5": 1234.5, "1234,567": 1234.567, "−5": -5, " 40 km ": 40, "１２": 12, "7.": 7},
    **dict.fromkeys(["", "lots", "5 miles", "10-20", "1.2.3", "1 2", "2,5,0", "0x10", "Infinity", "5 constructor"]),
}


@pytest.fixture
def card(browser):
    pages = []

    def opened(locale="en-GB", **form):
        pages.append(page := browser.new_page(locale=locale))
        page.set_content(f"<style>{asset('quiz/sides.css')}</style><div id=root></div>")
        page.add_script_tag(content=asset("quiz/sides.js") + asset("quiz/range.js"))
        page.add_script_tag(content="const sent = [], input = new RangeInput(root, (range) => sent.push(range));")
        page.evaluate("form => input.draw(form, null)", {"text": "How far?", "unit": "km", **form})
        return page

    yield opened
    for page in pages:
        page.close()


def send(page, low, high):
    page.get_by_label("Low").fill(low)
    page.get_by_label("High").fill(high)
    page.keyboard.press("Enter")


@pytest.mark.parametrize(("locale", "comma", "stop"), [("en-GB", 2500, 2.5), ("de-DE", 2.5, 2500), ("fr", 2.5, 2500)])
def test_numbers_are_read_as_people_type_them_and_as_they_are_shown_back(card, locale, comma, stop):
    page, readings = card(locale), READINGS | {"2,500": comma, "2.500": stop}
    read = page.evaluate("texts => texts.map(text => readNumber(text, 'km') || null)", list(readings))
    assert dict(zip(readings, read, strict=True)) == readings
    values = [1.234, 1234, 0.001, -1234.5, 2_500_000, 39_916_800, 1e15]
    assert page.evaluate("values => values.map(value => readNumber(amount(value)))", values) == values


def test_only_a_sound_range_is_sent(card):
    page = card()
    for low, high, message in [
        ("5", "", "Now give your high."),
        ("<b>few</b>", "9", "Your low, “<b>few</b>”, is not a number."),
        ("2.5 million", "900", "Your low, 2.5 million, is above your high, 900."),
        ("1", "1e999", "Your high is too far from zero"),
    ]:
        send(page, low, high)
        expect(page.get_by_role("alert")).to_contain_text(message)
    page.get_by_label("Low").fill("2,5")
    page.get_by_label("High").fill("3")
    page.get_by_role("button", name="million").click()
    page.evaluate("input.draw({text: 'How far?', unit: 'km'}, null)")
    assert page.locator("output").all_inner_texts() == ["2.5 km", "3 million km"]
    page.get_by_role("button", name="I am 90% sure").click()
    assert page.evaluate("sent") == [[2.5, 3e6]]


def test_the_lesson_narrows_a_range_and_answers_a_bet(card):
    page = card(start=[10, 100_000], bet=True)
    page.get_by_role("button", name="Surely over").click(click_count=3)
    page.get_by_role("button", name="Surely under").click()
    assert page.locator("output").all_inner_texts() == ["80 km", "50,000 km"]
    page.get_by_role("button", name="the wheel").click()
    expect(page.get_by_role("alert")).to_contain_text("Widen your range")
