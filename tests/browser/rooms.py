"""The steps of a live room in a browser, for the tests that play one."""

from playwright.sync_api import expect

from tests.browser.harness import DRAWN


def press(tab, name):
    tab.page.get_by_role("button", name=name).click()


def shows(tab, text):
    """Wait for the text, without reloading."""
    expect(tab.page.get_by_test_id("stMain")).to_contain_text(text)


def open_room(facilitator, url, questions=None):
    """Open a room of this many puzzles, of these questions, of this kind, or else a whole workshop. Gives its link."""
    page = facilitator.open(f"{url}/workshop?view=Live+room").page
    expect(page.get_by_role("button", name="Open the room")).to_be_enabled()
    if isinstance(questions, int):
        page.get_by_role("radio", name="Puzzles").click()
        page.get_by_label("How many puzzles").fill(str(questions))
    elif isinstance(questions, str):
        facilitator.page.get_by_role("radio", name=questions, exact=True).click()
        expect(page.get_by_label("How many")).to_be_visible()
    elif questions:
        page.get_by_role("radio", name="My own questions").click()
        page.get_by_label("One question on each line").fill("\n".join(questions))
    press(facilitator, "Open the room")
    return page.locator(".invitation a").inner_text()


def join(phone, link, name):
    phone.open(link).page.get_by_label("Your name or nickname").fill(name)
    press(phone, "Join the room")
    shows(phone, f" as {name}")


def choose(phone, number, percent):
    phone.page.locator("#overview button").nth(number - 1).click()
    phone.page.get_by_role("slider", name="Chance of yes").fill(str(percent))


def answer(phone, percents):
    """Give percentages by question number, and wait until the server has confirmed each."""
    for number, percent in percents.items():
        choose(phone, number, percent)
    has_saved(phone, percents)


def has_saved(phone, percents):
    for number, percent in percents.items():
        button = phone.page.locator("#overview button").nth(number - 1)
        expect(button).to_have_text(f"Q{number} {percent}%")
        expect(button).to_have_class("filled")


def give_range(phone, number, low, high, question=None, button="I am 90% sure"):
    """With the question's words, wait for it first, and for the server to confirm the range after."""
    page, mark = phone.page, phone.page.locator("#overview button").nth(number - 1)
    mark.click()
    if question:
        expect(page.locator("#question")).to_have_text(question)
    for field, end in zip(page.locator("#range input").all(), (low, high), strict=True):
        field.fill(end if isinstance(end, str) else f"{end:.6e}")
    press(phone, button)
    if question:
        expect(mark).to_have_class("filled")


def guess(phone, value):
    phone.page.get_by_role("slider", name="Your guess").fill(str(value))


def pick(phone, number, percent):
    """In a quiz, give this percent to the first side."""
    phone.page.locator("#overview button").nth(number - 1).click()
    phone.page.locator(f"#sides button[value='{percent}']").click()


def another_tab(tab, link):
    """Carry on in a new tab of the same browser, and give the old one."""
    old = tab.page
    tab.use(old.context.new_page())
    tab.open(link)
    return old


def start_reveal(facilitator):
    press(facilitator, "Close the round")
    press(facilitator, "Start the reveal")
    shows(facilitator, "1 of 4")


def table(tab):
    """The rows of the reveal's table, which arrives a moment after its heading."""
    tab.page.wait_for_function(DRAWN)
    return [row.split("\t") for row in tab.page.locator(".results:not(.questions) tbody tr").all_inner_texts()]
