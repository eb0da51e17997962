"""Small contests: one tournament, a second season, and one contestant against another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import expit, logit

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.printing import brief
from forecastlab.core.tournament.field import PAPER, Field, coin_flips, excess_brier
from forecastlab.core.tournament.tally import TIE, Estimate, Progress, tally, tournaments_per_field, unwatched

PAIRS_PER_FIELD = 50
"""One drawn set of forecasts serves this many tournaments, each with its own outcomes."""


@brief("winners", "perfect_score", "irreducible", "score", "place", "rms_error", "error", "luck")
@dataclass(frozen=True)
class OneTournament:
    """Arrays run by ability rank, and score = irreducible + error + luck."""

    rms_error: Floats
    score: Floats
    perfect_score: float
    """What a perfect forecaster scored on the same outcomes."""
    irreducible: float
    """Σ t(1 − t): what a perfect forecaster scores on average."""
    error: Floats
    """Σ (forecast − t)²."""
    place: Ints
    """From 1. Equal scores share a place."""
    questions: Floats
    """Three rows: the true probabilities, the outcomes, and the errors of an entrant whose RMS error is 1."""

    @property
    def luck(self) -> Floats:
        return self.score - self.irreducible - self.error

    @property
    def winners(self) -> Ints:
        return np.flatnonzero(self.place == 1)

    def enter(self, error: float, boldness: float = 1.0) -> tuple[float, int]:
        """How one more contestant would have done, who errs apart from the others.

        Parameters
        ----------
        error : float
            Their RMS error, from 0 to 1.
        boldness : float, default 1.0
            Multiplies the log odds of what they believe. Above 1 they exaggerate, and below 1 they hedge.

        Returns
        -------
        tuple
            Their total Brier score, and their place, from 1.

        Examples
        --------
        >>> import forecastlab as fl
        >>> fl.tournament.one_tournament().enter(error=0.0)[1]  # as the most accurate contestant does
        32
        """
        truth, outcomes, unit_errors = self.questions
        believed = (truth + checks.number(error, "error", 0, 1) * unit_errors).clip(0, 1)
        total = float(((expit(checks.number(boldness, "boldness", 0.01, 100) * logit(believed)) - outcomes) ** 2).sum())
        return total, 1 + int((self.score < total - TIE * truth.size).sum())


def one_tournament(field: Field = PAPER, seed: int = 0, asked: int | None = None) -> OneTournament:
    """Play one tournament, and split each score into what made it.

    Parameters
    ----------
    field : Field, default the paper's
        The contestants and questions.
    seed : int, default 0
        Fixes the random draws; at least 0.
    asked : int, optional
        Stop once this many questions, taken in a random order, are settled. By default, all of them.

    Returns
    -------
    OneTournament
        By ability rank: `rms_error`, the total Brier `score`, its `error` and `luck`, and `place`, from 1. Also the
        positions of the `winners`, from 0; `irreducible`; and the `perfect_score` on the same outcomes.
        `enter` adds a contestant of your own.

    Notes
    -----
    With t the true probabilities: score = irreducible + error + luck, where irreducible = Σt(1 − t), error = Σ(p − t)²,
    and luck averages 0.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> game = fl.tournament.one_tournament()
    >>> game.winners.tolist(), game.place[0].item()
    ([67], 32)
    """
    checks.instance(field, "field", Field)
    asked = field.questions if asked is None else asked
    return question_by_question(field, seed, [asked])[asked]


def question_by_question(field: Field, seed: int, stops: Iterable[int]) -> dict[int, OneTournament]:
    """One tournament as it stands after each of these numbers of questions, which come in a random order."""
    rng, truth = checks.generator(seed), field.truth
    errors, outcomes = field.draw_errors(rng), coin_flips(truth, 1, rng)
    order = rng.permutation(field.questions)
    entrant = replace(field, contestants=1).draw_unit_errors(field.questions, rng)
    questions = np.vstack([truth, outcomes, entrant])[:, order]
    excess, error, standings = np.zeros(field.contestants), np.zeros(field.contestants), {}
    ends = sorted({checks.count(stop, "asked", high=field.questions) for stop in stops})
    for start, end in pairwise([0, *ends]):
        new, so_far = order[start:end], order[:end]
        excess = excess + excess_brier(errors[:, new], truth[new], outcomes[:, new])[0]
        error = error + np.vecdot(errors[:, new], errors[:, new])
        perfect = float(((truth[so_far] - outcomes[0, so_far]) ** 2).sum())
        standings[end] = OneTournament(
            rms_error=field.rms_error,
            score=perfect + excess,
            perfect_score=perfect,
            irreducible=float(truth[so_far] @ (1 - truth[so_far])),
            error=error,
            place=1 + np.searchsorted(np.sort(excess), excess - TIE * field.score_scale),
            questions=questions[:, :end],
        )
    return standings


@brief()
@dataclass(frozen=True)
class SecondSeason:
    """A row for each pair of tournaments, and a column for each place in the first, from the winner down."""

    ability_rank: Ints
    next_place: Ints


def second_season(field: Field = PAPER, top: int = 30, pairs: int = 2_000, seed: int = 0) -> SecondSeason:
    """What becomes of a tournament's leaders when the same field plays again, on new questions.

    Parameters
    ----------
    field : Field, default the paper's
        The contestants and questions.
    top : int, default 30
        How many of the leaders to follow; at least 1, and at most the field.
    pairs : int, default 2,000
        How many pairs of tournaments to play; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.

    Returns
    -------
    SecondSeason
        Two arrays of pairs × top, counted from 1: each leader's `ability_rank`, and their `next_place`.

    Examples
    --------
    >>> import forecastlab as fl
    >>> again = fl.tournament.second_season()
    >>> (again.next_place <= 30).mean().round(1).item()
    0.2
    """
    checks.instance(field, "field", Field)
    checks.count(top, "top", high=field.contestants)
    rng, abilities, places = checks.generator(seed), [], []

    def finishing_order(draws: int) -> Ints:
        return excess_brier(field.draw_errors(rng), field.truth, coin_flips(field.truth, draws, rng)).argsort()

    for start in range(0, checks.count(pairs, "pairs"), PAIRS_PER_FIELD):
        draws = min(PAIRS_PER_FIELD, pairs - start)
        leaders = finishing_order(draws)[:, :top]
        abilities.append(leaders + 1)
        places.append(np.take_along_axis(finishing_order(draws).argsort(), leaders, axis=1) + 1)
    return SecondSeason(np.concatenate(abilities), np.concatenate(places))


@brief()
@dataclass(frozen=True)
class HeadToHead:
    rms_error: Floats
    beats: Estimate
    """How often the row's contestant scores better than the column's. A tie counts as half."""


def head_to_head(
    field: Field = PAPER, tournaments: int = 20_000, seed: int = 0, progress: Progress = unwatched
) -> HeadToHead:
    """How often one contestant beats another, for errors of 0, 0.05, …, 0.3.

    Parameters
    ----------
    field : Field, default the paper's
        Gives the questions, the error model and the shared error. Its contestants play no part.
    tournaments : int, default 20,000
        How many to play; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    HeadToHead
        The seven errors, `rms_error`; and `beats`, whose `share`, `low` and `high` are 7 × 7: how often the row's
        contestant scores better than the column's, with a 95% interval. A tie counts as half.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> duels = fl.tournament.head_to_head()
    >>> duels.beats.share[1, 2].round(2).item()  # an error of 0.05 against one of 0.1
    0.77
    """
    checks.instance(field, "field", Field)
    seven, rng = replace(field, contestants=7, min_error=0, max_error=0.35), checks.generator(seed)

    def count(draws: int) -> Floats:
        scores = excess_brier(seven.draw_errors(rng), seven.truth, coin_flips(seven.truth, draws, rng))
        lead = scores[:, None, :] - scores[:, :, None]
        return (draws + (np.sign(lead) * (np.abs(lead) > TIE * seven.score_scale)).sum(axis=0)) / 2

    return HeadToHead(seven.rms_error, tally(count, tournaments, tournaments_per_field(seven), progress).estimate())
