"""The prediction tournament paradox (Aldous 2021): the most accurate forecaster seldom wins."""

from forecastlab.core.tournament.contests import head_to_head, one_tournament, second_season
from forecastlab.core.tournament.exact import all_fifty, all_fifty_winning_score, perfect_luck, prospects
from forecastlab.core.tournament.field import ERROR_MODELS, Field
from forecastlab.core.tournament.ways_out import WINNING_RULES, compare_rules, exaggeration
from forecastlab.core.tournament.winners import TournamentResult, plan_questions, simulate_tournament

__all__ = [
    "ERROR_MODELS",
    "WINNING_RULES",
    "Field",
    "TournamentResult",
    "all_fifty",
    "all_fifty_winning_score",
    "compare_rules",
    "exaggeration",
    "head_to_head",
    "one_tournament",
    "perfect_luck",
    "plan_questions",
    "prospects",
    "second_season",
    "simulate_tournament",
]
