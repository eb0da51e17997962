from forecastlab.scenes.workshop import room_words as findings
from forecastlab.ui.room.results import WINS
from tests.workshop.test_reveal import revealed


def test_tied_winners_are_all_named_with_their_own_accuracy():
    reveal = revealed({"Far": [0.5, 0.9], "Near": [0.9, 0.5], "Third": [0.7, 0.4]}, [1, 1], [0.9, 0.5])
    headline, explanation = findings.accuracy(reveal)
    assert headline == "Far and Near shared first place, and were 3rd and 1st of 3 in real accuracy."
    assert "The most accurate" not in explanation
    assert findings.replays(reveal).headline.startswith("Far and Near win ")


def test_a_winner_who_seldom_wins_again_is_still_in_the_table_and_the_chart():
    crowd = {f"P{n}": [n >> bit & 1 for bit in range(4)] for n in range(16)}
    reveal = revealed(crowd | {"Wise": [0.2] * 4}, [1] * 4, [0.2] * 4)
    slide = WINS.slide(reveal)
    assert slide.finding.headline.startswith("P15 wins 0.")  # 0.2⁴
    assert len(slide.table) == 8
    assert {"P15", "Wise", "P0"} <= set(slide.table["Name"]) & set(slide.figure["layout"]["yaxis"]["ticktext"])
