from playwright.sync_api import expect

from tests.browser.harness import Server

SECRET = "forecaster,question,probability,outcome\n" + "".join(
    f"{name},q{number},0.{number + skill},{number % 2}\n"
    for skill, name in enumerate(["Secretive", "<b>x</b>", "**x**"])
    for number in range(1, 7)
)


def upload(tab, content, name="mine.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    with tab.rerun() as page:
        page.locator("input[type=file]").first.set_input_files(file)


def test_a_real_file_follows_the_visitor_across_pages(server, visit, real_data):
    tab = visit(f"{server.url}/calibration?forecasters=From+a+data+set")
    upload(tab, (real_data / "tidy" / "replicats_round2.csv").read_text())
    expect(tab.page.get_by_text("625 forecasts by 25 forecasters on 25 questions")).to_be_visible()
    assert "1uvpofirab" in tab.findings()[0]
    tab.click("Aggregator Playground", "link")
    tab.click("Score the methods on your data set")
    expect(tab.page.get_by_text("625 forecasts by 25 forecasters")).to_be_visible()
    assert "0.1189" in tab.page.get_by_test_id("stMain").text_content()


def test_an_example_follows_the_visitor_and_stays_in_the_link(server, visit):
    tab = visit(f"{server.url}/calibration?forecasters=From+a+data+set")
    tab.page.get_by_role("combobox", name="Data set").click()
    tab.click("thirty equals", "option")
    tab.click("Your forecasts", "link")
    expect(tab.page.get_by_text("30 forecasters on 60 questions")).to_be_visible()
    assert "30 forecasters on 60 questions" in visit(tab.page.url).text()


def test_a_malformed_file_is_told_its_row_and_cause(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, "p,y\n0.2,1\n0.7,0\n0.4,1\n80,1\n")
    expect(tab.page.get_by_role("alert")).to_contain_text('Row 5: "80" is above 1')


def test_pasted_cells(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    tab.click("Paste")
    tab.page.get_by_role("textbox").fill(SECRET.replace(",", "\t"))
    tab.click("Read these cells")
    expect(tab.page.get_by_text("18 forecasts by 3 forecasters")).to_be_visible()


def test_an_upload_reaches_no_link_and_no_other_visitor(server, visit):
    owner = visit(f"{server.url}/your_forecasts")
    upload(owner, SECRET, "Secretive.csv")
    assert any(b"Secretive" in message for message in owner.received)
    assert "Secretive" not in owner.page.url
    other = visit(owner.page.url)
    assert "Your own data is not here" in other.text()
    assert not any(b"Secretive" in message for message in other.received)


FORM = "Name,Rain,Snow,Hail\nAnn,,30,10\nBo,800,20,5\nCy,60,25,5\n"


def type_in(tab, label, text):
    with tab.rerun() as page:
        page.get_by_role("textbox", name=label).fill(text)
        page.keyboard.press("Enter")


def test_a_bad_cell_is_retyped_and_marks_add_up_with_a_file(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, FORM)
    expect(tab.page.locator(".cells .bad")).to_have_text("800")
    type_in(tab, "The value meant in B3", "80")
    form = tab.page.get_by_test_id("stForm")
    expect(form.get_by_test_id("stWidgetLabel")).to_have_text(["Rain", "Snow", "Hail"])
    form.get_by_role("radio", name="yes").first.click()
    with tab.rerun() as page:
        page.get_by_role("button", name="Use these outcomes").dblclick(delay=60)
    assert "2 forecasts by 2 forecasters on 1 question" in tab.text()
    with tab.rerun() as page:
        page.get_by_text("Check or correct").click()
    tab.click("Add outcomes", "tab")
    with tab.rerun() as page:
        page.locator("input[type=file]").last.set_input_files(
            {"name": "rest.csv", "mimeType": "text/csv", "buffer": b"Snow,no\nHail,no"}
        )
    expect(tab.page.get_by_text("8 forecasts by 3 forecasters on 3 questions").first).to_be_visible()
    expect(tab.page.get_by_role("radio", name="yes")).to_be_checked()


def test_a_role_is_changed_in_the_menu_above_its_column(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, "question,p,forecast,y\nq,0.5,0.9,1\nr,0.2,0.3,0")
    tab.page.get_by_role("combobox", name="Role of forecast").click()
    tab.click("Probability", "option")
    assert 'You gave 90% to "q", and it happened.' in tab.text()
    tab.click("Yes, read it this way")
    assert "0.050" in tab.text()
    tab.click("The columns' roles")
    expect(tab.page.get_by_role("combobox", name="Role of forecast")).to_be_visible()


def test_an_empty_paste_changes_nothing_and_an_unreadable_file_can_be_forgotten(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, SECRET)
    tab.click("Paste")
    tab.click("Read these cells")
    assert "The box was empty" in tab.text()
    assert "18 forecasts by 3 forecasters" in tab.text()
    upload(tab, "just some words")
    tab.click("Forget this file")
    assert "8 forecasters" in tab.text()


def test_the_date_is_taken_on_enter(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, "question,p,deadline,outcome\nq1,0.2,2020-12-31,yes\nq2,0.2,2020-12-31,")
    type_in(tab, "Due as of", "2021-01-01")
    assert "had a Brier score of 0.640" in tab.text()


def test_a_reload_says_that_the_upload_is_gone(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    upload(tab, SECRET)
    for _ in range(2):
        with tab.rerun() as page:
            page.reload()
        assert "Your own data is not here" in tab.text()
        assert "did best" not in tab.text()


def test_no_table_offers_a_download_with_raw_formulas(server, visit):
    tab = visit(f"{server.url}/your_forecasts")
    tab.page.get_by_test_id("stDataFrame").hover()
    toolbar = tab.page.get_by_test_id("stElementToolbar").first
    expect(toolbar.get_by_role("button", name="Search")).to_be_attached()
    expect(toolbar.get_by_role("button", name="Download")).to_have_count(0)


def test_a_small_server_says_why_a_file_is_too_large_and_has_room_again_after_a_reload(visit):
    largest = "p,y\n" + f"0.5{'0' * 80},1\n" * 45_000
    with Server(FORECASTLAB_MEMORY="450") as small:
        tab = visit(f"{small.url}/your_forecasts")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": 2 * largest.encode()}
        tab.page.locator("input[type=file]").set_input_files(file)
        assert tab.page.get_by_role("alert").filter(has_text="4.0MB or smaller").bounding_box()["width"] > 100
        for _ in range(2):  # it has no room for two
            upload(tab.open(f"{small.url}/your_forecasts"), largest)
            expect(tab.page.get_by_text("45,000 forecasts by 1 forecaster")).to_be_visible()
