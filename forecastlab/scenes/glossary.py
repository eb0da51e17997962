"""The one glossary: every term that a newcomer may not know, in a sentence that needs no other."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str
    pattern: str = ""
    """How it appears in a sentence, where that is not just its name."""


TERMS = (
    Term(
        "Brier score",
        "A penalty: the miss, squared. Say 90% and it costs 0.01 if the event happens, 0.81 if not.",
        r"Brier(?: scores?)?",
    ),
    Term("Log score", "A penalty that punishes confident misses hard. Saying 50% costs 0.693.", r"log scores?"),
    Term("Subjective score", "The score you count on, if you believe your own forecasts.", r"subjective(?: scores?)?"),
    Term("Expected score", "The score you would really average in the long run.", r"expected scores?"),
    Term("Gap", "The real score minus the one counted on.", r"(?<=the )gap|(?<=a )gap|^gap"),
    Term("Overconfident", "Too near 0% or 100% for what really happens.", r"overconfiden(?:t|ce)"),
    Term("Underconfident", "Too near 50% for what really happens.", r"underconfiden(?:t|ce)"),
    Term("Calibrated", "What you call 70% happens 70% of the time, and so on.", r"calibrat(?:ed|ion)"),
    Term("Miscalibration", "What it costs when 70% does not mean 70%.", r"miscalibrat(?:ed|ion)"),
    Term("Discrimination", "What is gained by telling yeses from noes."),
    Term("Uncertainty", "The score of knowing only how often the answer is yes."),
    Term("Base rate", "How often the answer is yes, over all the questions."),
    Term("Confidence factor", "Above 1, forecasts are too extreme; below 1, too timid."),
    Term("Isotonic", "The best-fitting curve that never falls."),
    Term("Noise", "Random error, as often too high as too low."),
    Term("Log odds", "A scale for chances that stretches near 0% and 100%, with 50% at zero."),
    Term("95% interval", "The range that luck leaves open, 19 times in 20.", r"95% intervals?"),
    Term("Standard deviation", "The typical distance from the average.", r"standard deviations?"),
    Term("Held out", "Scored only on questions that played no part in the fit.", r"held[ -]out"),
    Term("Weighted by record", "Weights each member by how they did on other questions.", r"Weighted by record"),
    Term("Estimate of real skill", "A score with its likely luck set aside, judged against the crowd."),
    Term("Ability rank", "Place in order of real accuracy. Rank 1 is nearest the true chances.", r"ability ranks?"),
    Term("Perfect forecaster", "Always says the true chance, but cannot know how it will turn out."),
    Term("Shared error", "How far people err together, as when they read the same news."),
    Term("Event lotteries", "Each question raffles a point, with more tickets for better forecasts."),
    Term("Median", "The middle one, once they are put in order."),
    Term("Trimmed mean", "The average once the highest and lowest few are dropped."),
    Term("Densest-part mean", "The average of the most tightly packed forecasts."),
    Term("Softened mean", "The average without the boldest few on the crowd's side."),
    Term("Geometric mean of odds", "Averages odds, so bold forecasts weigh most."),
    Term("Geometric mean", "An average by multiplying, so low forecasts weigh most."),
    Term("Tuned", "With its setting learned from other questions than the one scored."),
    Term("Neyman", "A method that pushes the crowd's average away from 50%."),
    Term("Extremizing", "Pushing a crowd's average away from 50%.", r"extremiz(?:es|ing)"),
)
# An empty group after each term tells which it was. One around the term would be entered at every word, and is slower.
_PATTERNS = "|".join(f"(?:{term.pattern or re.escape(term.name)})()" for term in TERMS)
_ANY_TERM = re.compile(rf"\b(?=\w)(?:{_PATTERNS})\b", re.I | re.M)


def find_terms(text: str) -> Iterator[tuple[re.Match[str], Term]]:
    """Each term in the text, where it first appears.

    >>> [term.name for _, term in find_terms("A Brier score, the geometric mean of odds, and Brier again")]
    ['Brier score', 'Geometric mean of odds']
    """
    seen = set()
    for match in _ANY_TERM.finditer(text):
        if match.lastindex and match.lastindex not in seen:
            seen.add(match.lastindex)
            yield match, TERMS[match.lastindex - 1]
