"""The paradox on a data set: a simulated field like the real one."""

from dataclasses import replace
from math import inf

from forecastlab.core.checks import InputError
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN as TOURNAMENTS
from forecastlab.core.wording import percent
from forecastlab.records.analysis.likeness import Likeness, likeness
from forecastlab.records.findings import Finding
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.tournament import planner, winners
from forecastlab.scenes.tournament.field import CONTESTANTS, MODEL, MOST_FORECASTS, QUESTIONS, arguments, contest

METHOD = f"""{MODEL}
**A field like yours** has as many people as your largest ranked group, and as many questions as they typically
answered. Its errors are chosen so that its people disagree as much as yours do, and so that their expected scores
spread as widely as yours do once luck is taken out. That spread is itself uncertain, so a few fields across its 95%
interval are played too, and give each answer its range. An error that everyone shares cannot be seen, and is left out.
"""


def scene(given: Given) -> Scene:
    dataset, goal, seed = given.data, given[planner.GOAL] / 100, given[SEED]
    try:
        real = dataset.compute(likeness, None, seed)
    except InputError as error:
        return Scene("", Finding("This data set is not a contest.", str(error)))
    like = Likeness(_within_limits(real.field), [*map(_within_limits, real.plausible)])
    field = like.field
    smaller = " That is as large a field as this page plays." if like != real else ""
    ranks = winners.simulated(field, seed, "wins").ranks
    played = f"fl.simulate_tournament({arguments(field)}, tournaments={TOURNAMENTS}, seed={seed})"
    fitted = f"fl.field_like(table, seed={seed}{dataset.at_argument})  # gives the settings below"
    code = f"{dataset.code()}\nfield = {fitted}\nprint({played}.win_share[0])"
    return Scene(
        f"We made up a field like that of “{dataset.title}”, and let it play over and over.",
        how_often_the_best_wins(like, seed),
        winners.rank_chart(ranks, TOURNAMENTS, ranked=not field.is_level),
        f"Simulated, so only as good as the likeness: {contest(field)}.{smaller} Whiskers "
        "show only the simulation's own noise.",
        Details(METHOD, lambda: winners.by_rank(ranks), code),
        more=lambda: [] if field.is_level else [questions_needed(like, goal, seed)],
    )


def how_often_the_best_wins(like: Likeness, seed: int) -> Finding:
    least, most = map(percent, chance_range(like, seed))
    if like.field.is_level:
        why = "Luck could explain these Brier scores, and among equals the winner is as if drawn by lot."
        hidden = f" It could also hide a field whose best wins from {least} to {most} of the time." * (least != most)
        return Finding("This record shows no clear difference in skill.", why + hidden)
    return Finding(
        f"In such a field the winner is really the best about {percent(best_wins(like.field, seed))} of the time.",
        f"The record leaves doubt about how far abilities differ, so that could be anything from {least} to {most}."
        if least != most
        else "Any field that the record allows gives about the same.",
    )


def best_wins(field: Field, seed: int) -> float:
    return 1 / field.contestants if field.is_level else winners.simulated(field, seed, "wins").ranks.best


def chance_range(like: Likeness, seed: int) -> tuple[float, float]:
    chances = [best_wins(field, seed) for field in [like.field, *like.plausible]]
    return min(chances), max(chances)


def questions_range(like: Likeness, goal: float, seed: int) -> tuple[float, float]:
    """Infinite for more than the page can try."""
    plans = [None if field.is_level else planner.planned(field, goal, seed) for field in [like.field, *like.plausible]]
    return min((plan and plan.low) or inf for plan in plans), max((plan and plan.high) or inf for plan in plans)


def questions_needed(like: Likeness, goal: float, seed: int) -> Finding:
    finding = planner.questions_needed(planner.planned(like.field, goal, seed), like.field)
    fewest, most = questions_range(like, goal, seed)
    if fewest == most:
        return finding
    end = f"{most:,}" if most < inf else f"more than {planner.most_questions(like.field):,}"
    return Finding(finding.headline, f"Given the doubt, the number could be anything from {fewest:,} to {end}.")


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
