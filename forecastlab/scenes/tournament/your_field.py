"""The paradox on a data set: a simulated field like the real one."""

from dataclasses import replace

from forecastlab.core.checks import InputError
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN as TOURNAMENTS
from forecastlab.core.tournament.winners import RankSummary
from forecastlab.core.wording import percent
from forecastlab.records.analysis.likeness import field_like
from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Fold, Offer, Scene, ToTry, View
from forecastlab.scenes.settings import SEED, Values
from forecastlab.scenes.tournament import planner, winners
from forecastlab.scenes.tournament.field import (
    BEST_ERROR,
    CONTESTANTS,
    ERROR_RANGE,
    MODEL,
    MOST_FORECASTS,
    QUESTIONS,
    abilities,
    arguments,
    contest,
)

METHOD = f"""{MODEL}
**A field like yours** has as many people as your largest ranked group, and as many questions as they typically
answered. Its errors are chosen so that its people disagree as much as yours do, and so that their expected scores
spread as widely as yours do once luck is taken out. With few questions that spread is itself uncertain, so read the
answers as rough. An error that everyone shares cannot be seen, and is left out.
"""


def scene(given: Given) -> Scene:
    dataset, goal, seed = given.data, given[planner.GOAL] / 100, given[SEED]
    try:
        real = dataset.compute(field_like)
    except InputError as error:
        return Scene("", Finding("This data set is not a contest.", str(error)))
    field = _within_limits(real)
    smaller = " That is as large a field as this page plays." if field != real else ""
    ranks = winners.simulated(field, seed, "wins").ranks
    played = f"fl.simulate_tournament({arguments(field)}, tournaments={TOURNAMENTS}, seed={seed})"
    like = f"fl.field_like(table{dataset.at_argument})  # gives the settings below"
    code = f"{dataset.code()}\nfield = {like}\nprint({played}.win_share[0])"
    needed = [] if field.is_level else [planner.questions_needed(planner.planned(field, goal, seed), field)]
    return Scene(
        f"We made up a field like that of “{dataset.title}”: {contest(field)}, and {abilities(field)}.{smaller}",
        in_a_field_like_yours(ranks, field),
        winners.rank_chart(ranks, TOURNAMENTS, ranked=not field.is_level),
        "Simulated, so only as good as the likeness. Whiskers are 95% intervals.",
        Details(METHOD, lambda: winners.by_rank(ranks), code),
        more=lambda: [*needed, *_offer_to_explore(field)],
    )


def _offer_to_explore(field: Field) -> list[Offer]:
    best, spread = round(100 * field.min_error), round(100 * field.max_error) - round(100 * field.min_error)
    values: Values = {CONTESTANTS: field.contestants, QUESTIONS: field.questions, BEST_ERROR: best, ERROR_RANGE: spread}
    fits = best <= BEST_ERROR.high and spread <= ERROR_RANGE.high
    return [Offer("Would another rule help this field?", values, "Ways out")] if fits else []


def in_a_field_like_yours(ranks: RankSummary, field: Field) -> Finding:
    if field.is_level:
        why = "The scores spread no more than luck alone would make them, so the winner is as if drawn by lot."
        return Finding("This record shows no differences in skill.", why)
    return Finding(
        f"In such a field the winner is really the best {percent(ranks.best)} of the time.",
        f"The typical winner ranks {ranks.median} of {field.contestants:,} in ability.",
    )


def _within_limits(field: Field) -> Field:
    contestants = min(field.contestants, CONTESTANTS.high)
    return replace(
        field, contestants=contestants, questions=min(field.questions, QUESTIONS.high, MOST_FORECASTS // contestants)
    )


VIEW = View(
    "Your field",
    "What about my own contest?",
    scene,
    [ToTry({"What if a worthy winner half the time will do?": {planner.GOAL: 50}}), planner.GOAL, Fold([SEED])],
    data=True,
)
