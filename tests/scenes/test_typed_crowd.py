from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecastlab import InputError
from forecastlab.scenes.typed_crowd import MOST_FORECASTS, read_crowd


@pytest.mark.parametrize(
    "text",
    [
        "20, 75, 50",
        "20,75,50,",
        "0.2 .75\t5e-1",
        "20 %\r\n75%\n\n50",
        "[0.2, 0.75, 0.5]",
        "0,2 0,75 0,5",
        "0,2, 0,75, 0,5",
        "20,0; 75; 50",
        "20, , 75, NA, 50",
        "1:4, 3 to 1, 1 : 1",
    ],
)
def test_one_crowd_however_it_is_typed(text):
    assert read_crowd(text).forecasts.tolist() == pytest.approx([0.2, 0.75, 0.5])


@pytest.mark.parametrize(
    ("text", "scale", "forecasts", "note"),
    [
        ("80, 30, 1", "auto", [0.8, 0.3, 0.01], "Read 3 forecasts as percentages."),
        ("0, 1", "auto", [0, 1], "Read 2 forecasts as fractions of 1."),
        ("20,80", "auto", [0.2, 0.8], "Read 2 forecasts as percentages."),
        ("0.2,,0.6", "auto", [0.2, 0.6], "Read 2 forecasts as fractions of 1, and skipped 1 blank."),
        ("0.5%, 20", "auto", [0.005, 0.2], "Read 2 forecasts as percentages."),
        ("0.5", "percent", [0.005], "Read 1 forecast as percentages."),
        ("3, 0.25, 1:0, 0", "odds", [0.75, 0.2, 1, 0], "Read 4 forecasts as odds."),
    ],
)
def test_the_scale_is_stated(text, scale, forecasts, note):
    crowd = read_crowd(text, scale)
    assert (crowd.forecasts.tolist(), crowd.note) == (pytest.approx(forecasts), note)


@pytest.mark.parametrize(
    ("text", "scale", "message"),
    [
        ("0.2, 0.7, 0.4, 0.9, 80", "auto", "“80” looks like a percentage, but “0.2”"),
        ("70%, 0.8", "auto", "“70%” looks like a percentage, but “0.8”"),
        ("3:1, 40", "auto", "“3:1” looks like odds"),
        ("12,5 30,5", "auto", "“12,5” could be one forecast or two"),
        ("20, likely", "auto", "got “likely”"),
        ("20, 120", "auto", "from 0 to 100; got “120”"),
        ("-0.1", "auto", "from 0 to 1; got “-0.1”"),
        ("20", "fraction", "from 0 to 1; got “20”"),
        ("0:0", "odds", "got “0:0”"),
        (" , ,", "auto", "at least one forecast"),
        ("5 " * (MOST_FORECASTS + 1), "auto", "at most 1,000 forecasts; got 1,001"),
    ],
    ids=lambda value: value[:20],
)
def test_doubt_gets_a_message(text, scale, message):
    with pytest.raises(InputError, match=message):
        read_crowd(text, scale)


@given(st.text("0159.,;:%e-/ \nto[", max_size=12), st.sampled_from(["auto", "percent", "odds"]))
def test_any_text_gives_probabilities_or_a_message(text, scale):
    with suppress(InputError):
        assert all(0 <= forecast <= 1 for forecast in read_crowd(text, scale).forecasts)
