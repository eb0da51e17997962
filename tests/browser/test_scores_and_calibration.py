import pandas as pd
from playwright.sync_api import expect


def test_the_sweep_plays_without_the_server(server, visit):
    tab = visit(f"{server.url}/subjective_scores")
    chart, runs = tab.page.locator(".js-plotly-plot"), tab.runs
    expect(chart).to_contain_text("Truth: 80%")
    chart.locator(".updatemenu-button", has_text="Play").click()
    expect(chart).to_contain_text("Truth: 95%")
    assert chart.evaluate("chart => chart.data.find(trace => trace.name == 'No gap').x") == [0.5, 0.95]
    assert tab.runs == runs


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
