"""Scales, outcomes and names."""

import pytest

import forecastlab as fl
from tests.records.reading.samples import asked, brier, confirmed, read, reasons, scored, workbook


def log(probabilities, outcomes=None, header="p"):
    outcomes = outcomes or [1] * len(probabilities)
    return f"{header};y\n" + "".join(f"{p};{y}\n" for p, y in zip(probabilities, outcomes, strict=True))


def test_a_file_has_one_scale_and_says_which():
    table = read(log([80, 30, 1], [1, 0, 0]))
    assert brier(table) == pytest.approx(0.043367, abs=1e-6)
    assert table.understood.scale == "percent"
    assert "1 is 1%" in table.notes[0]


@pytest.mark.parametrize(
    ("written", "header", "expected"),
    [
        (["57%", "1 %", "0.5%"], "p", [0.57, 0.01, 0.005]),
        ([0.5, 2], "Probability (%)", [0.005, 0.02]),
        ([0, 1, 1, 30], "p", [0, 0.01, 0.01, 0.3]),
        ([0.5, 12.5], "p", [0.005, 0.125]),
        (["0,7", ".25", "1e-2", "０.５", 1], "p", [0.7, 0.25, 0.01, 0.5, 1]),
        ([0, 1], "p", [0, 1]),
    ],
)
def test_scales(written, header, expected):
    assert read(log(written, header=header)).forecasts["probability"].tolist() == expected


def test_a_typo_does_not_change_the_scale():
    text = log([0.2, 0.7, 0.4, 0.9, 80])
    with pytest.raises(fl.InputError, match='Row 6: "80" is above 1'):
        read(text)
    table = read(text, scale="percent")
    assert table.forecasts["probability"][0] == 0.002
    assert 'Row 2: "0.2"' in table.warnings[0]


def test_fractions_beside_percent_signs_are_asked_about():
    assert asked(log([0.2, "80%"]))[0] == "scale"
    assert read(log([0.2, "80%"]), scale="fraction").forecasts["probability"].tolist() == [0.2, 0.8]


def test_a_percent_header_over_fractions_in_a_workbook_is_asked_about():
    assert asked(workbook(Log=[["Probability (%)", "y"], [0.7, 1]]))[0] == "scale"


def test_a_percentage_in_a_question_is_not_the_scale():
    table = read("name,Will inflation pass 3%?\nAnn,0.7", {"Will inflation pass 3%?": 1})
    assert brier(table) == pytest.approx(0.09)


@pytest.mark.parametrize("cell", ["likely", "about 0.5", "inf", "#DIV/0!", "-0.01", "101", "<1%"])
def test_a_bad_probability_is_named_with_its_row_and_may_be_declared_missing(cell):
    with pytest.raises(fl.InputError, match=f'Row 3: "{cell}" is not a probability'):
        read(log([0.5, cell]))
    assert reasons(read(log([0.5, cell]), missing=cell)) == {3: "no forecast"}


@pytest.mark.parametrize("pair", ["yes/no", "TRUE/false", "Y/N", "1.0/0.0", "1,00/0,00", "Yes./NO", "WAHR/FALSCH"])
def test_outcome_spellings(pair):
    assert read(log([0.9, 0.2], pair.split("/"))).forecasts["outcome"].tolist() == [1, 0]


@pytest.mark.parametrize("pair", [("1", "2"), ("away", "home"), ("-1", "1")])
def test_coded_outcomes_are_asked_about(pair):
    assert asked(log([0.9, 0.2], pair)) == ("yes", pair)
    assert read(log([0.9, 0.2], pair), yes=pair[1]).forecasts["outcome"].tolist() == [0, 1]
    with pytest.raises(fl.InputError, match="must be one of the outcomes"):
        read(log([0.9, 0.2], pair), yes="7")


@pytest.mark.parametrize(("outcomes", "row"), [([0.9, 0.1], 2), (["yes", "maybe"], 3), ([0, 1, 2], 4)])
def test_other_outcomes_are_refused(outcomes, row):
    with pytest.raises(fl.InputError, match=f"Row {row}: .* Outcomes are 0 or 1"):
        read(log([1] * len(outcomes), outcomes))


def test_plain_outcomes_may_be_added_to_coded_ones():
    table = read("question,p,y\nq,0.5,1\nr,0.5,2\ns,0.5,", {"s": "yes"}, yes=2)
    assert table.forecasts["outcome"].tolist() == [0, 1, 1]


def test_a_draw_or_a_void_is_counted_and_never_read_as_no():
    table = read(log([0.7] * 5, [0.5, "AMBIGUOUS", "annulled", "", "no"]))
    assert table.set_aside_counts == {"void": 3, "unresolved": 1}
    assert (len(table.forecasts), len(table.open_forecasts)) == (1, 1)


def test_contradicting_outcomes_name_the_question_and_both_rows():
    with pytest.raises(fl.InputError, match='"Rain" is yes in row 2 but no in row 4'):
        read("name,question,p,y\nA,Rain,0.5,yes\nA,Snow,0.5,no\nB,Rain,0.5,no")


def test_an_outcome_written_once_holds_for_the_question():
    table = read("name,question,p,y\nA,Rain,0.5,yes\nB,Rain,0.6,")
    assert scored(table)["B", "Rain"] == (0.6, 1)
    assert any("from row 3" in note for note in table.notes)


def test_confidence_in_a_picked_side():
    text = "event,prediction,confidence,outcome\nRain,no,80%,no\nSnow,yes,60%,no"
    assert confirmed(text).forecasts["probability"].tolist() == [0.2, 0.6]
    assert read(text, side="").forecasts["probability"].tolist() == [0.8, 0.6]


def test_names_that_differ_only_invisibly_or_in_case_are_one():
    table = read("name,question,p,y\nZoë B,q1,0.5,1\n Zoe\u0308\xa0B ,q2,0.5,1\nAnn,q1,0.5,1\nANN,q2,0.5,1")
    assert table.forecasters == ["Ann", "Zoë B"]


def test_na_is_a_name_unless_it_is_said_to_be_nobody():
    text = "name,question,p,y\nNA,q1,0.5,1\n007,q1,0.5,1\n7,q1,0.5,1\n"
    assert read(text).forecasters == ["007", "7", "NA"]
    assert asked(text + "NA,q1,0.6,1") == ("missing", ("NA",))
    assert reasons(read(text + "NA,q1,0.6,1", missing="NA")) == {2: "no forecaster", 5: "no forecaster"}


def test_a_question_typed_in_another_case_is_the_same_but_an_id_is_not():
    text = "name,question,p,y\nA,Will it rain?,0.5,1\nB,will it  rain,0.6,1\nC,Will it rain?,0.7,1"
    text += "\nA,aB3,0.5,1\nB,Ab3,0.5,0"
    assert read(text).questions == ["Ab3", "Will it rain?", "aB3"]
