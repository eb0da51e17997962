"""The four answers, as plain text. The page, the report and the command line each escape it in their own way."""

import pandas as pd

from forecastlab.analysis.comparison import Comparison
from forecastlab.analysis.review import Review
from forecastlab.calibration.verdict import ENOUGH_FORECASTS, NO_EVIDENCE
from forecastlab.findings import Finding
from forecastlab.intervals import SIGNIFICANCE
from forecastlab.scores import RULES
from forecastlab.table import ForecastTable
from forecastlab.wording import counted, listed, percent, score, shortened

BRIER_SCALE = f"A Brier score of 0 is perfect; always saying 50% scores {RULES['brier'].coin_flip}."
MOST_NAMED = 4
FAULTS = {
    "overconfident": "Overconfident (too extreme)",
    "underconfident": "Underconfident (too near 50%)",
    "leans yes": "Leaning to yes",
    "leans no": "Leaning to no",
}


def four_answers(table: ForecastTable, min_questions: int | None = None, seed: int = 0) -> dict[str, Finding]:
    """Who did best, was it luck, who is miscalibrated, and how to combine the group: each question and its answer."""
    return answers(Review.of(table, min_questions, seed))


def answers(review: Review) -> dict[str, Finding]:
    return {question: answer(review) for question, answer in QUESTIONS.items()}


def who_did_best(review: Review) -> Finding:
    contests, people = review.contests, review.people
    if len(people) == 1:
        return _alone(review)
    if contests.empty:
        scores = [
            f"{short(row['forecaster'])} scored {score(row['brier'])} on {counted(row['questions'], 'question')}."
            for row in people.head(MOST_NAMED).to_dict("records")
        ]
        return Finding("There is no winner to name.", " ".join([_no_contest(review), *scores, BRIER_SCALE]))

    groups = contests["group"].unique()
    winners = contests[contests["rank"] == 1]
    names = _named(winners["forecaster"])
    if len(groups) > 1:
        headline = f"{names} did best in their own groups."
        lines = [f"The {len(groups):,} groups have no question in common, so each is ranked apart."]
    else:
        best = score(winners["adjusted_brier"].iloc[0])
        adjusted = (contests["adjusted_brier"] - contests["brier"]).abs().max() > 1e-6
        kind = "an adjusted Brier score" if adjusted else "a Brier score"
        headline = f"{names} {'tied for first' if len(winners) > 1 else 'did best'}, with {kind} of {best}."
        behind = contests.iloc[len(winners) : len(winners) + 1].to_dict("records")
        lines = [f"{short(row['forecaster'])} came next with {score(row['adjusted_brier'])}." for row in behind]
        lines.append(BRIER_SCALE)
        if adjusted:
            lines.append("The adjustment allows for who answered which questions.")

    for pair in map(review.top_two, groups[:MOST_NAMED]):
        if pair and pair.difference > 0:
            lines.append(
                f"But on the {counted(pair.questions, 'question')} they share, {short(pair.second)} beat "
                f"{short(pair.first)}, {score(pair.second_brier)} to {score(pair.first_brier)}."
            )
    return Finding(headline, " ".join(lines))


def was_it_luck(review: Review) -> Finding:
    if len(review.people) == 1:
        return _luck_alone(review)
    test = review.luck
    if test is None:
        return Finding("There is no telling.", _no_contest(review))

    groups = review.contests["group"]
    pair = review.top_two(groups.iloc[0])
    spread = f"Among equals, luck spreads the scores this widely {how_often(test.p_value)}."
    if pair and pair.separated and pair.difference < 0:
        where = "In the largest group, " if groups.iloc[0] != groups.iloc[-1] else ""
        headline = f"No. {where}{short(pair.first)} beat {short(pair.second)} by more than luck explains."
        gap = f"Luck gives such a gap over their {counted(pair.questions, 'shared question')}"
        return Finding(headline, f"{gap} {how_often(pair.adjusted_p_value)}{allowing_for_pairs(pair)}.")
    lead = _unsettled(pair) if pair else "The top two share no question."
    if test.real_differences:
        return Finding("Partly. Skill really differs, but first place is not settled.", f"{spread} {lead}")
    return Finding("It could be. These scores show no clear difference in skill.", f"{spread} {lead}")


def who_is_miscalibrated(review: Review) -> Finding:
    tests = review.calibration
    failed = tests[tests["verdict"] != NO_EVIDENCE].sort_values("p_value", kind="stable")
    meaning = "Calibrated means that what you call 70% happens 70% of the time."
    allowance = f" The test allows for trying {len(tests):,} forecasters." if len(tests) > 1 else ""
    if failed.empty:
        usual = int(tests["forecasts"].median())
        few = f"{'typically ' if len(tests) > 1 else ''}{counted(usual, 'forecast')}"
        weak = f" With {few}, only a gross fault would show." if usual < ENOUGH_FORECASTS else ""
        headline = "Nobody is clearly miscalibrated." if len(tests) > 1 else "There is no sign of miscalibration."
        return Finding(headline, meaning + allowance + weak)

    by_fault = failed.groupby("verdict", sort=False)["forecaster"]
    faults = " ".join(f"{FAULTS.get(str(fault), 'Off in other ways')}: {_named(names)}." for fault, names in by_fault)
    if len(tests) == 1:
        return Finding("These forecasts are miscalibrated.", f"{faults} {meaning}")
    headline = f"{len(failed):,} of {len(tests):,} forecasters {'is' if len(failed) == 1 else 'are'} miscalibrated."
    return Finding(headline, f"{faults} {meaning}{allowance}")


def how_to_combine(review: Review) -> Finding:
    crowd = review.crowd
    if crowd is None:
        return Finding("There is nothing to combine.", "That takes two or more people forecasting the same question.")
    methods = crowd.methods.sort_values("score", kind="stable").to_dict("index")
    mean, lowest = methods["mean"], next(iter(methods.values()))
    better = next((str(name) for name, method in methods.items() if method["verdict"] == "better"), None)
    if better is None:
        pick, headline = mean, "Take the plain mean: no other method clearly beat it."
        rival = f" {lowest['label']} scored {score(lowest['score'])}, a gain that could be luck."
        rest = rival if score(lowest["score"]) != score(mean["score"]) else ""
    else:
        pick = methods[better]
        headline = f"{pick['label']} clearly beat the plain mean, so use that."
        rest = f" The plain mean scored {score(mean['score'])}."
        if better in crowd.tuned:
            rest += f" Its best setting here is {crowd.tuned[better]:g}."
    return Finding(
        headline,
        f"It scored {score(pick['score'])} against {score(crowd.individual_score)} for a typical member, and beat "
        f"{percent(pick['beats'])} of the forecasters.{rest}",
    )


QUESTIONS = {
    "Who did best?": who_did_best,
    "Was it luck?": was_it_luck,
    "Who is miscalibrated?": who_is_miscalibrated,
    "How should the group be combined?": how_to_combine,
}


def short(name: str, most: int = 60) -> str:
    """A name or a question, on one line and short enough for a sentence."""
    return shortened(" ".join(name.split()), most)


def how_often(p_value: float) -> str:
    return f"{percent(p_value, 1 if 0.04 < p_value < 0.06 else 0)} of the time"


def allowing_for_pairs(pair: Comparison) -> str:
    return f", allowing for the {pair.pairs:,} pairs one could pick" if pair.pairs > 1 else ""


def more_questions(pair: Comparison) -> str:
    """Two significant figures, as the estimate deserves no more."""
    number = int(float(f"{pair.more_questions:.2g}"))
    return "over a million more questions" if number > 10**6 else f"about {counted(number, 'more question')}"


def _unsettled(pair: Comparison) -> str:
    first, second = short(pair.first), short(pair.second)
    if pair.difference >= 0:
        return f"{first} did no better than {second} on the questions they share."
    if pair.p_value <= SIGNIFICANCE:
        return (
            f"{first} is probably better than {second}, but the top two were picked after the fact. Proof that allows "
            f"for that would take {more_questions(pair)}."
        )
    return f"Telling {first} from {second} would take {more_questions(pair)}."


def _no_contest(review: Review) -> str:
    if review.people["group"].is_unique:
        return "No two forecasters answered the same question, so their scores cannot fairly be compared."
    needed = counted(review.people["min_questions"].iloc[0], "answer")
    return f"No two forecasters with questions in common have the {needed} it takes to be ranked."


def _alone(review: Review) -> Finding:
    own = review.people.iloc[0]
    name = short(own["forecaster"])
    lines = [BRIER_SCALE, f"Were the forecasts the true chances, it would be near {score(own['subjective_brier'])}."]
    for benchmark in sorted(review.table.benchmarks.intersection(review.table.forecasters))[:MOST_NAMED]:
        if benchmark != own["forecaster"] and (pair := review.comparison(own["forecaster"], benchmark)):
            lines.append(
                f"On {counted(pair.questions, 'shared question')} the benchmark {short(benchmark)} scored "
                f"{score(pair.second_brier)}, against {score(pair.first_brier)}."
            )
    on = counted(own["questions"], "question")
    return Finding(f"{name}, the only forecaster, had a Brier score of {score(own['brier'])} on {on}.", " ".join(lines))


def _luck_alone(review: Review) -> Finding:
    gap = review.against_coin_flip(review.people["forecaster"].iloc[0])
    if not gap.separated:
        headline = "It could be. The score is not clearly different from that of always saying 50%."
    else:
        headline = f"No. The score is clearly {'better' if gap.difference < 0 else 'worse'} than always saying 50%."
    luck = f"Luck gives a gap of {score(abs(gap.difference))} or more {how_often(gap.p_value)}."
    return Finding(headline, f"{luck} With nobody to compare, easy questions and skill look alike.")


def _named(names: pd.Series) -> str:
    # Only the first few are shown, and the rest counted.
    return listed([*map(short, names.head(MOST_NAMED)), *[""] * (len(names) - MOST_NAMED)], MOST_NAMED)
