"""Dice, card and urn puzzles: hard to do in one's head, with a probability that is known exactly."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import comb, perm
from typing import NamedTuple


class Puzzle(NamedTuple):
    text: str
    probability: Fraction


def dice_total(dice: int, total: int) -> Puzzle:
    # Rolls that fall short, by inclusion and exclusion on the dice that would have to show more than six.
    short = sum((-1) ** k * comb(dice, k) * comb(max(total - 1 - 6 * k, 0), dice) for k in range(dice + 1))
    return Puzzle(f"Roll {dice} dice. Will they add up to {total} or more?", 1 - Fraction(short, 6**dice))


def sixes(dice: int, least: int) -> Puzzle:
    rolls = sum(comb(dice, k) * 5 ** (dice - k) for k in range(least, dice + 1))
    return Puzzle(f"Roll {dice} dice. Will at least {least} of them show a six?", Fraction(rolls, 6**dice))


def every_face(dice: int) -> Puzzle:
    rolls = sum((-1) ** absent * comb(6, absent) * (6 - absent) ** dice for absent in range(7))
    return Puzzle(f"Roll {dice} dice. Will every number from 1 to 6 turn up?", Fraction(rolls, 6**dice))


def dice_duel(yours: int, mine: int) -> Puzzle:
    wins = sum((top**yours - (top - 1) ** yours) * (top - 1) ** mine for top in range(1, 7))
    text = f"You roll {yours} dice and I roll {mine}. Will your highest die beat my highest? A tie is a no."
    return Puzzle(text, Fraction(wins, 6 ** (yours + mine)))


def hearts(cards: int, least: int) -> Puzzle:
    text = f"{_deal(cards)} Will at least {least} be hearts? The deck has 13."
    return Puzzle(text, _at_least(least, drawn=cards, wanted=13, others=39))


def pair(cards: int) -> Puzzle:
    text = f"{_deal(cards)} Will at least two have the same rank, such as two kings?"
    return Puzzle(text, 1 - Fraction(comb(13, cards) * 4**cards, comb(52, cards)))


def every_suit(cards: int) -> Puzzle:
    hands = sum((-1) ** absent * comb(4, absent) * comb(52 - 13 * absent, cards) for absent in range(5))
    return Puzzle(f"{_deal(cards)} Will all four suits be among them?", Fraction(hands, comb(52, cards)))


def ace_and_king(cards: int) -> Puzzle:
    text = f"{_deal(cards)} Will there be both an ace and a king? The deck has 4 of each."
    return Puzzle(text, 1 - Fraction(2 * comb(48, cards) - comb(44, cards), comb(52, cards)))


def red_majority(red: int, blue: int, drawn: int) -> Puzzle:
    text = f"An urn holds {red} red and {blue} blue balls. Take out {drawn} at random. Will most of them be red?"
    return Puzzle(text, _at_least(drawn // 2 + 1, drawn=drawn, wanted=red, others=blue))


def repeat(balls: int, draws: int) -> Puzzle:
    text = (
        f"An urn holds {balls} numbered balls. Draw one {draws} times, putting it back each time. "
        "Will any ball come up more than once?"
    )
    return Puzzle(text, 1 - Fraction(perm(balls, draws), balls**draws))


def reds_in_a_row(red: int, blue: int) -> Puzzle:
    text = f"An urn holds {red} red and {blue} blue balls. Draw them all, one by one. Will two reds ever come in a row?"
    return Puzzle(text, 1 - Fraction(comb(blue + 1, red), comb(red + blue, red)))


def which_urn(majority: int, red: int, blue: int) -> Puzzle:
    minority = 10 - majority
    text = (
        f"Urn A holds {majority} red and {minority} blue balls; urn B, {minority} red and {majority} blue. "
        f"A coin toss picks one. Drawing from it and putting each ball back, you see {red} red and {blue} blue. "
        "Is it urn A?"
    )
    from_a, from_b = majority**red * minority**blue, minority**red * majority**blue
    return Puzzle(text, Fraction(from_a, from_a + from_b))


KINDS: dict[Callable[..., Puzzle], list[tuple[int, ...]]] = {
    dice_total: [(dice, total) for dice in range(3, 9) for total in range(2 * dice, 5 * dice)],
    sixes: list(product(range(6, 25, 2), (2, 3, 4))),
    every_face: list(product(range(7, 25))),
    dice_duel: list(product(range(2, 8), range(2, 6))),
    hearts: list(product(range(5, 16), (2, 3, 4))),
    pair: list(product(range(3, 9))),
    every_suit: list(product(range(4, 13))),
    ace_and_king: list(product(range(4, 27))),
    red_majority: [(red, 20 - red, drawn) for red in range(5, 16) for drawn in (5, 7, 9) if red != 10],
    repeat: list(product((20, 30, 50, 100, 365), (5, 8, 10, 12, 15, 25))),
    reds_in_a_row: list(product(range(3, 7), (7, 10, 15, 20, 30))),
    which_urn: [(most, red, blue) for most in (6, 7) for red in range(2, 8) for blue in range(2, 8) if red != blue],
}
"""Each kind of puzzle, and the numbers that it may be set with."""


def _deal(cards: int) -> str:
    return f"Deal {cards} cards from a shuffled deck of 52."


def _at_least(least: int, drawn: int, wanted: int, others: int) -> Fraction:
    draws = sum(comb(wanted, k) * comb(others, drawn - k) for k in range(least, drawn + 1))
    return Fraction(draws, comb(wanted + others, drawn))
