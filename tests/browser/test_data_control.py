from playwright.sync_api import expect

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
    tab = visit(f"{server.url}/calibration")
    upload(tab, (real_data / "tidy" / "replicats_round2.csv").read_text())
    expect(tab.page.get_by_text("625 forecasts by 25 forecasters on 25 questions")).to_be_visible()
    assert "25 forecasts" in tab.findings()[0]
    tab.click("Aggregator Playground", "link")
    tab.click("Score the methods on your data set")
    expect(tab.page.get_by_text("625 forecasts by 25 forecasters")).to_be_visible()
    assert "0.1189" in tab.page.get_by_test_id("stMain").text_content()


def test_an_example_follows_the_visitor_and_stays_in_the_link(server, visit):
    tab = visit(f"{server.url}/calibration")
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
    assert "8 forecasters" in other.text()
    assert not any(b"Secretive" in message for message in other.received)
