import pandas as pd
from playwright.sync_api import expect


def test_the_sweep_plays_without_the_server(server, visit):
    tab = visit(f"{server.url}/subjective_scores")
    chart, runs = tab.page.locator(".js-plotly-plot"), tab.runs
    expect(chart).to_contain_text("Truth: 80%")
    tab.page.get_by_role("button", name="Play").press("Enter")
    for truth in (0.05, 0.95, 0.8):  # there, and back to where it began
        zero = "document.querySelector('.js-plotly-plot').data.find(trace => trace.name == 'No gap').x[1]"
        tab.page.wait_for_function(f"{zero} == {truth}")
    assert tab.runs == runs


def test_the_forecaster_follows_a_change_of_tab_into_the_link(server, visit):
    tab = visit(f"{server.url}/calibration?who_simulated_a_mixed_club=Timid")
    tab.click("Inside the score", role="tab")
    assert tab.findings()[0].startswith("Timid has")
    assert visit(tab.page.url).findings() == tab.findings()
    tab.page.get_by_role("combobox", name="Whose forecasts?").click()
    tab.click("Bold", role="option")
    tab.click("The curve", role="tab")
    assert tab.findings()[0].startswith("Bold is overconfident")
    with tab.rerun() as page:
        page.locator(".scatterlayer .point").nth(2).click(force=True)
    assert "Bold: " in tab.page.get_by_role("combobox", name="Questions behind a point").input_value()
    listed = [each.page.get_by_test_id("stDataFrame").locator("td") for each in (tab, visit(tab.page.url))]
    expect(listed[0].first).to_have_text("Bold")
    expect(listed[1].nth(1)).to_have_text(listed[0].nth(1).text_content())


def test_an_upload_draws_a_forecasters_curve_and_a_point_lists_its_questions(server, visit, real_data):
    path = real_data / "tidy" / "replicats_round2.csv"
    rows = pd.read_csv(path)
    tab = visit(f"{server.url}/calibration")
    tab.page.locator("input[type=file]").first.set_input_files(path)
    expect(tab.page.locator(".finding")).to_contain_text("Tested on 25 forecasts")
    name = tab.findings()[0].split()[0]
    bins = rows[rows["forecaster"] == name].groupby((rows["probability"] * 10 + 1e-9).astype(int).clip(upper=9))
    expect(tab.page.locator(".scatterlayer .point")).to_have_count(bins.ngroups)
    drawn = tab.page.locator(".js-plotly-plot").evaluate("chart => [...chart._fullData[0].y]")
    assert drawn == bins["outcome"].mean().tolist()

    with tab.rerun() as page:
        page.locator(".scatterlayer .point").nth(2).click(force=True)
    for question in list(bins)[2][1]["question"]:
        expect(tab.page.get_by_test_id("stDataFrame").last).to_contain_text(question)
