"""Every puzzle is played out from the numbers in its own text, so a wrong formula or a wrong wording both show."""

import random
import re
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from forecastlab import InputError
from forecastlab.workshop import puzzles
from forecastlab.workshop.packs import MAX_QUESTIONS, own_questions, puzzle_pack

TRIALS = 8_000


def roll(rng, dice, sides=6):
    return rng.integers(1, sides + 1, (TRIALS, dice))


def shuffled(rng, items):
    return rng.permuted(np.tile(items, (TRIALS, 1)), axis=1)


def deal(rng, cards, deck):
    return shuffled(rng, np.arange(deck))[:, :cards]


def distinct(rows):
    return 1 + (np.diff(np.sort(rows)) != 0).sum(1)


def ace_and_king(rng, cards, deck, _):
    ranks = deal(rng, cards, deck) % 13
    return (ranks == 0).any(1) & (ranks == 12).any(1)


def reds_in_a_row(rng, red, blue):
    balls = shuffled(rng, [True] * red + [False] * blue)
    return (balls[:, 1:] & balls[:, :-1]).any(1)


def which_urn(rng, red_a, blue_a, red_b, blue_b, red, blue):
    is_a = rng.random(5 * TRIALS) < 0.5
    seen = rng.binomial(red + blue, np.where(is_a, red_a / (red_a + blue_a), red_b / (red_b + blue_b)))
    return is_a[seen == red]


PLAY = {
    "dice_total": lambda rng, dice, total: roll(rng, dice).sum(1) >= total,
    "sixes": lambda rng, dice, least: (roll(rng, dice) == 6).sum(1) >= least,
    "every_face": lambda rng, dice, _, faces: distinct(roll(rng, dice)) == faces,
    "dice_duel": lambda rng, yours, mine: roll(rng, yours).max(1) > roll(rng, mine).max(1),
    "hearts": lambda rng, cards, deck, least, hearts: (deal(rng, cards, deck) < hearts).sum(1) >= least,
    "pair": lambda rng, cards, deck: distinct(deal(rng, cards, deck) % 13) < cards,
    "every_suit": lambda rng, cards, deck: distinct(deal(rng, cards, deck) // 13) == 4,
    "ace_and_king": ace_and_king,
    "red_majority": lambda rng, red, blue, drawn: (deal(rng, drawn, red + blue) < red).mean(1) > 0.5,
    "repeat": lambda rng, balls, draws: distinct(roll(rng, draws, balls)) < draws,
    "reds_in_a_row": reds_in_a_row,
    "which_urn": which_urn,
}


@pytest.mark.parametrize("kind", puzzles.KINDS, ids=lambda kind: kind.__name__)
def test_every_puzzle_of_a_kind_matches_a_simulation(kind):
    rng, errors = np.random.default_rng(0), []
    for numbers in puzzles.KINDS[kind]:
        text, probability = kind(*numbers)
        played, p = PLAY[kind.__name__](rng, *map(int, re.findall(r"\d+", text))), float(probability)
        errors.append((played.mean() - p) / np.sqrt((p * (1 - p) + 1e-4) / played.size))
    assert np.abs(errors).max() < 4.5
    assert abs(np.sum(errors)) / np.sqrt(len(errors)) < 3.5  # no small bias across the kind either


def share(cases, happens):
    results = [happens(case) for case in cases]
    return Fraction(sum(results), len(results))


def test_small_puzzles_match_enumeration_exactly():
    five = list(product(range(1, 7), repeat=5))
    assert puzzles.dice_total(5, 19).probability == share(five, lambda dice: sum(dice) >= 19)
    assert puzzles.sixes(5, 2).probability == share(five, lambda dice: dice.count(6) >= 2)
    assert puzzles.dice_duel(3, 2).probability == share(five, lambda dice: max(dice[:3]) > max(dice[3:]))
    assert puzzles.repeat(6, 5).probability == share(five, lambda dice: len(set(dice)) < 5)
    hands = list(combinations(range(52), 3))
    assert puzzles.pair(3).probability == share(hands, lambda hand: len({card % 13 for card in hand}) < 3)
    assert puzzles.hearts(3, 2).probability == share(hands, lambda hand: hand[1] < 13)
    assert puzzles.ace_and_king(3).probability == share(hands, lambda hand: {0, 12} <= {card % 13 for card in hand})
    places = list(combinations(range(12), 5))
    assert puzzles.red_majority(7, 5, 5).probability == share(places, lambda balls: balls[2] < 7)
    in_a_row = share(places, lambda reds: any(b - a == 1 for a, b in pairwise(reds)))
    assert puzzles.reds_in_a_row(5, 7).probability == in_a_row


def test_famous_puzzles():
    assert float(puzzles.repeat(365, 23).probability) == pytest.approx(0.5073, abs=5e-5)  # birthdays
    assert float(puzzles.sixes(12, 2).probability) == pytest.approx(0.6187, abs=5e-5)  # Newton and Pepys
    assert float(puzzles.which_urn(7, 8, 4).probability) == pytest.approx(0.967, abs=5e-4)  # Edwards' book bags


def test_the_largest_pack_has_no_repeats_and_spans_the_range():
    pack = puzzle_pack(MAX_QUESTIONS, random.Random(0)).questions
    assert len({question.text for question in pack}) == MAX_QUESTIONS
    fifths, _ = np.histogram([question.truth for question in pack], 5, (0.04, 0.96))
    assert fifths.sum() == MAX_QUESTIONS
    assert fifths.min() >= 25


def test_no_seed_reproduces_a_pack():
    packs = []
    for _ in range(2):
        random.seed(0)
        packs.append(puzzle_pack(12))
    assert packs[0] != packs[1]


def test_own_questions_are_the_lines_that_are_not_blank():
    assert [question.text for question in own_questions(" Rain?\r\n\n \n2.5  cm\tof snow?").questions] == [
        "Rain?",
        "2.5 cm of snow?",
    ]


def test_a_pasted_list_loses_its_numbers_and_bullets():
    pack = own_questions("4. Rain?\n5)\tSnow?\nQ6: Hail?\n• Fog?\n2030. A record year?\n-5 degrees?\n3 goals?")
    texts = ["Rain?", "Snow?", "Hail?", "Fog?", "2030. A record year?", "-5 degrees?", "3 goals?"]
    assert [question.text for question in pack.questions] == texts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "got 0"),
        ("\n".join(map(str, range(201))), "got 201"),
        ("a\n" + "b" * 301, "question 2 has 301"),
        ("a\nb\na", "question 3 repeats question 1"),
    ],
    ids=["none", "too many", "too long", "repeated"],
)
def test_bad_own_questions_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        own_questions(text)
