import json
from html.parser import HTMLParser

import plotly.graph_objects as go

import forecastlab as fl
from tests.fields import AWKWARD_NAMES, awkward, table_of


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.figures = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.figures += [json.loads(value) for name, value in attributes if name == "data-figure"]

    def handle_data(self, text):
        self.texts.append(text)


def test_the_report_holds_the_answers_and_scores_with_names_as_text():
    table = awkward()
    page = Page(fl.html_report(table, "<b>Our club</b>"))
    sentences = [sentence for finding in fl.four_answers(table).values() for sentence in finding]
    scores = [f"{brier:.3f}" for brier in fl.leaderboard(table)["brier"]]
    assert {"<b>Our club</b>", *AWKWARD_NAMES, *sentences, *scores} <= set(page.texts)
    assert not {"b", "i"} & set(page.tags)
    assert page.tags.count("script") == 4
    assert len([go.Figure(figure) for figure in page.figures]) == 3


def test_one_forecast_makes_a_report():
    page = Page(fl.html_report(table_of({"A": [0]}, [1])))
    assert any("log score infinite" in text for text in page.texts)
    assert "table" not in page.tags
    assert len(page.figures) == 2
