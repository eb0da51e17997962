import forecastlab as fl
from forecastlab.records.analysis.review import Review


def test_only_an_exact_certainty_is_blamed_for_an_infinite_log_score():
    table = fl.ForecastTable.from_columns(["a"] * 3, ["tiny", "zero", "one"], [1e-20, 0, 1], [1, 1, 0])
    assert Review.of(table).wrong_certainties["question"].tolist() == ["zero", "one"]
