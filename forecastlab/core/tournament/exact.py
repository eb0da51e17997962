"""What can be worked out without simulating."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.special import bdtr

from forecastlab.core import checks
from forecastlab.core.checks import Floats
from forecastlab.core.printing import brief
from forecastlab.core.tournament.field import ERROR_MODELS, PAPER, TRUE_PROBABILITIES, Field, cut_off


@brief("mean", "sd", "scores", "chances")
@dataclass(frozen=True)
class ScoreDistribution:
    """Every total Brier score that can occur, lowest first, and the chance of each."""

    scores: Floats
    chances: Floats

    @property
    def mean(self) -> float:
        return float(self.chances @ self.scores)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.chances @ (self.scores - self.mean) ** 2))

    def quantile(self, share: float) -> float:
        return float(self.scores[np.argmax(self.chances.cumsum() >= share)])

    def histogram(self, most_bars: int) -> "ScoreDistribution":
        """Neighbouring totals pooled, leaving out the 1 in 20,000 of each tail."""
        first, last = np.searchsorted(self.chances.cumsum(), [5e-5, 1 - 5e-5])
        width = (last - first) // most_bars + 1
        starts = np.arange(first, last + 1, width)
        centres = self.scores[starts] + (width - 1) / 2 * (self.scores[1] - self.scores[0])
        return ScoreDistribution(centres, np.add.reduceat(self.chances[: last + 1], starts))


def perfect_luck(questions: int = Field.questions) -> ScoreDistribution:
    """The exact distribution of the total Brier score of someone who always says the true probability.

    Parameters
    ----------
    questions : int, default 100
        How many; at least 1.

    Returns
    -------
    ScoreDistribution
        Every possible total in `scores`, lowest first; their `chances`; and the `mean` and `sd`.

    Notes
    -----
    The true probabilities t are those of `Field`. The mean is Σt(1 − t), and the variance Σt(1 − t)(1 − 2t)².

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> luck = fl.tournament.perfect_luck()
    >>> round(luck.mean, 2), round(luck.sd, 3)
    (16.75, 1.848)
    """
    asked = Field(questions=questions).questions_by_truth
    upset = np.minimum(TRUE_PROBABILITIES, 1 - TRUE_PROBABILITIES)
    # Each upset adds a whole number of tenths, so the total's distribution is a product of Fourier transforms.
    tenths = np.rint(10 - 20 * upset)
    size = int(asked @ tenths) + 1
    waves = np.exp(-2j * np.pi * np.outer(np.arange(size // 2 + 1), tenths) / size)
    chances = np.fft.irfft(((1 - upset + upset * waves) ** asked).prod(axis=1), size)
    return ScoreDistribution(asked @ upset**2 + np.arange(size) / 10, chances.clip(min=0))


@brief("beats_perfect", "ties_perfect", "perfect_score", "totals")
@dataclass(frozen=True)
class AllFifty:
    totals: ScoreDistribution
    perfect_score: float
    beats_perfect: float
    ties_perfect: float


def all_fifty(error: float = 0.1, questions: int = Field.questions) -> AllFifty:
    """How a guesser fares against a perfect forecaster when every true probability is 50%.

    Parameters
    ----------
    error : float, default 0.1
        The guesser says 50% plus or minus this, at random; from 0 to 0.5.
    questions : int, default 100
        How many; at least 1.

    Returns
    -------
    AllFifty
        The chances that the guesser `beats_perfect` and `ties_perfect`; the `perfect_score`; and the guesser's
        `totals`, a distribution like that of `perfect_luck`.

    Notes
    -----
    Leaning the wrong way on k of m questions totals m(½ − error)² + 2k × error, against m/4, and k is binomial.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> guesser = fl.tournament.all_fifty(0.1)
    >>> round(guesser.beats_perfect, 3), round(guesser.ties_perfect, 3)
    (0.136, 0.048)
    """
    error = checks.number(error, "error", 0, 0.5)
    chances = np.diff(_at_most_wrong(checks.count(questions, "questions")), prepend=0)
    wrong = np.arange(questions + 1)
    totals = ScoreDistribution(_fifty_scores(np.array(error), questions), chances)
    if not error:
        return AllFifty(totals, questions / 4, 0.0, 1.0)
    # The error is read as the decimal it was typed as, so that rounding neither makes nor breaks the tie.
    break_even = float(questions * (1 - Fraction(str(error))) / 2)
    beats, ties = chances[wrong < break_even].sum(), chances[wrong == break_even].sum()
    return AllFifty(totals, questions / 4, float(beats), float(ties))


def all_fifty_winning_score(field: Field = PAPER) -> float:
    """The mean winning total of a field, if every true probability were 50%.

    Parameters
    ----------
    field : Field, default the paper's
        Gives the sizes and errors. Each contestant errs up or down by their own amount, at most 0.5, independently.

    Returns
    -------
    float
        The exact mean of the lowest total Brier score. A perfect forecaster scores a quarter of the questions.

    Notes
    -----
    Each contestant's total is as in `all_fifty`.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.tournament.all_fifty_winning_score(), 1)
    23.3
    """
    checks.instance(field, "field", Field)
    scores = _fifty_scores(field.rms_error.clip(max=0.5)[:, None], field.questions).ravel()
    # Passing one of a contestant's possible totals multiplies the chance that all are still higher by a known factor.
    higher = np.log((1 - _at_most_wrong(field.questions)).clip(min=np.finfo(float).tiny))
    order = np.argsort(scores, kind="stable")
    all_higher = np.exp(np.tile(np.diff(higher, prepend=0), field.contestants)[order].cumsum())
    return float(-np.diff(all_higher, prepend=1) @ scores[order])


def _at_most_wrong(questions: int) -> Floats:
    return bdtr(np.arange(questions + 1), questions, 0.5)


def _fifty_scores(error: Floats, questions: int) -> Floats:
    """The total after leaning the wrong way on 0, 1, 2, … questions."""
    return questions * (0.5 - error) ** 2 + 2 * error * np.arange(questions + 1)


@brief("threats", "rms_error", "behind", "spread")
@dataclass(frozen=True)
class Prospects:
    """By ability rank: the mean and s.d. of a contestant's total Brier score minus a perfect forecaster's."""

    rms_error: Floats
    behind: Floats
    spread: Floats

    @property
    def lucky(self) -> Floats:
        """A result two standard deviations better than usual: about one tournament in 40."""
        return self.behind - 2 * self.spread

    @property
    def unlucky(self) -> Floats:
        return self.behind + 2 * self.spread

    @property
    def luckiest(self) -> int:
        """The position of the contestant whose lucky result is the best."""
        return int(self.lucky.round(9).argmin())

    @property
    def threats(self) -> int:
        """How many rivals' lucky result beats the most accurate contestant's usual one."""
        return int((self.lucky[1:].round(9) < self.behind[0].round(9)).sum())


def prospects(field: Field = PAPER) -> Prospects:
    """How far behind a perfect forecaster each contestant finishes on average, and how much that varies.

    Parameters
    ----------
    field : Field, default the paper's
        The contestants and questions.

    Returns
    -------
    Prospects
        By ability rank: `rms_error`; the mean (`behind`) and standard deviation (`spread`) of the total Brier score
        less a perfect forecaster's; and a `lucky` and an `unlucky` result, two of those to either side. `threats` is
        how many rivals' lucky result beats the most accurate contestant's usual one.

    Notes
    -----
    With e a forecast's error after the cut-off: behind = Σ mean e², and spread² = Σ(var e² + 4t(1 − t) mean e²). An
    error costs in proportion to its square but adds spread in proportion to itself: hence the paradox.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> outlook = fl.tournament.prospects()
    >>> outlook.behind[100].round(2).item(), outlook.spread[100].round(2).item(), outlook.threats
    (0.92, 0.81, 182)
    """
    checks.instance(field, "field", Field)
    model = ERROR_MODELS[field.error_model]
    errors = field.rms_error[:, None] * model.unit_error(np.tile(model.grid, (field.contestants, 1)))
    behind, variance = np.zeros((2, field.contestants))
    for truth, asked in zip(TRUE_PROBABILITIES, field.questions_by_truth, strict=True):
        squares = cut_off(errors.copy(), truth) ** 2
        behind += asked * squares.mean(axis=1)
        variance += asked * (squares.var(axis=1) + 4 * truth * (1 - truth) * squares.mean(axis=1))
    return Prospects(field.rms_error, behind, np.sqrt(variance))
