"""The four answers, as plain text. The page, the report and the command line each escape it in their own way."""

from collections.abc import Callable

import pandas as pd

from forecastlab.core.calibration.verdict import ENOUGH_FORECASTS, NO_EVIDENCE
from forecastlab.core.ranking.luck import AgainstLuck
from forecastlab.core.wording import counted, gap_size, listed, percent, score, short, with_article
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.leaderboard import BENCHMARK
from forecastlab.records.analysis.review import Review
from forecastlab.records.analysis.skill import CLEAR_WINNER, LuckTest
from forecastlab.records.findings import Answers, Finding
from forecastlab.records.findings.aggregates import recommendation
from forecastlab.records.findings.terms import HELD, SKIPS, scale_of, score_name, what_counts

MOST_NAMED = 4
FAULTS = {
    "overconfident": "Overconfident (too extreme)",
    "underconfident": "Underconfident (too near 50%)",
    "leans yes": "Leaning to yes (too high)",
    "leans no": "Leaning to no (too low)",
}


def four_answers(
    table: TableLike,
    min_questions: int | None = None,
    seed: int = 0,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
) -> Answers:
    """Say in words who did best, whether it was luck, who is miscalibrated, and how to combine the group.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    min_questions : int, optional
        Shared answers needed to be ranked, at least 1. By default, half the usual number.
    seed : int, default 0
        For the random draws; at least 0.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.
    skips : {"adjust", "average"}, default "adjust"
        Allow for the difficulty of the questions answered, or count a skip as the mean score on its question.

    Returns
    -------
    dict
        From each of the four questions to its `headline` and `explanation`, as plain text. It prints as prose.

    Notes
    -----
    The answers rest on `leaderboard`, `luck_test`, `compare_forecasters`, `calibration_tests` and `score_aggregators`.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.four_answers(fl.simulated_record("equals"))["Was it luck?"].headline
    'It could be. These scores show no clear difference in skill.'
    """
    review = Review.of(as_table(table), Terms(rule, at, skips, min_questions), seed)
    return Answers({question: answer(review) for question, answer in QUESTIONS.items()})


def questions_for(review: Review) -> dict[str, Callable[[Review], Finding]]:
    """A personal log has no winner and no crowd."""
    if not review.is_personal:
        return dict(QUESTIONS)
    return {"How good is the record?": _alone, "Was it luck?": _luck_alone, "Is it calibrated?": who_is_miscalibrated}


def answers(review: Review) -> Answers:
    return Answers({question: answer(review) for question, answer in questions_for(review).items()})


def who_did_best(review: Review) -> Finding:
    contenders, people, table, terms = review.contenders, review.people, review.table, review.terms
    scale, moment = scale_of(terms.rule, table), what_counts(table, review.at)
    if review.is_personal:
        return _alone(review)
    if contenders.empty:
        scores = [
            f"{short(row['forecaster'])} scored {score(row[terms.rule])} on {counted(row['questions'], 'question')}."
            for row in people.head(MOST_NAMED).to_dict("records")
        ]
        return Finding("There is no winner to name.", _joined(_no_contest(review), *scores, scale, moment))

    groups, winners = contenders["group"].unique(), contenders[contenders["rank"] == 1]
    names, column = _named(winners["forecaster"]), review.adjusted_column
    if len(groups) > 1:
        headline = f"{names} did best in their own groups."
        lines = [f"The {len(groups):,} groups have no question in common, so each is ranked apart.", moment]
    else:
        adjusted = bool((contenders[column] != contenders[terms.rule]).any())
        result = f"{with_article(score_name(terms.rule, adjusted))} of {score(winners[column].iloc[0])}"
        headline = f"{names} {'tied for first' if len(winners) > 1 else 'did best'}, with {result}."
        lines = [scale, moment]
        for name, own in contenders[["forecaster", column]].to_numpy()[len(winners) : len(winners) + 1]:
            how = ", under 0.001 behind" if score(own) == score(winners[column].iloc[0]) else f" with {score(own)}"
            lines.insert(0, f"{short(name)} came next{how}.")
        reasons = {
            SKIPS[terms.skips]: (people["coverage"] < 1).any(),
            "Time without a forecast counts as the average of those standing.": review.at == "average" and table.varies,
            HELD: terms.rule == "log",
        }
        lines += [reason for reason, applies in reasons.items() if adjusted and applies]
    return Finding(headline, _joined(*lines))


def was_it_luck(review: Review) -> Finding:
    if review.is_personal:
        return _luck_alone(review)
    test = review.luck
    if test is None:
        return Finding("There is no telling.", _no_contest(review))

    pair, groups = test.top_two, review.contenders["group"]
    if pair and test.verdict == CLEAR_WINNER:
        where = "In the largest group, " if groups.iloc[0] != groups.iloc[-1] else ""
        headline = f"No. {where}{short(pair.first)} beat {short(pair.second)} by more than luck explains."
        return Finding(headline, chance_of_lead(pair))
    lead = _unsettled(pair) if pair else "The top two share no question."
    why = f"Among equals, luck spreads the scores this widely {how_often_in(test.deciding)}. {luck_share(test)}"
    if pair and test.rests_on_top_two:
        why = chance_of_lead(pair)
    if test.real_differences:
        return Finding("Partly. Skill really differs, but first place is not settled.", f"{why} {lead}")
    whole = "" if test.rests_on_top_two else "This tests the whole field, so some pair or group may still differ."
    return Finding("It could be. These scores show no clear difference in skill.", _joined(why, lead, whole))


def who_is_miscalibrated(review: Review) -> Finding:
    tests = review.calibration
    failed = tests[tests["stands_out"]].sort_values("p_value", kind="stable")
    meaning = "Calibrated means that what you call 70% happens 70% of the time."
    allowance = f" The test allows for trying {len(tests):,} forecasters." if len(tests) > 1 else ""
    if doubtful := int((tests["verdict"] != NO_EVIDENCE).sum()) - len(failed):
        allowance += (
            f" Tested alone, as in their own results, {doubtful:,}{' more' * (not failed.empty)} "
            f"{'shows' if doubtful == 1 else 'show'} a fault; luck does that to up to 1 in 20."
        )
    if failed.empty:
        usual = int(tests["forecasts"].median())
        few = f"{'typically ' if len(tests) > 1 else ''}{counted(usual, 'forecast')}"
        weak = f" With {few}, only a gross fault would show." if usual < ENOUGH_FORECASTS else ""
        headline = "Nobody is clearly miscalibrated." if len(tests) > 1 else "There is no sign of miscalibration."
        return Finding(headline, meaning + allowance + weak)

    kinds = {FAULTS.get(str(fault), "Off in other ways"): rows for fault, rows in failed.groupby("verdict", sort=False)}
    if len(tests) == 1:
        return Finding("These forecasts are miscalibrated.", f"{next(iter(kinds))}. {meaning}")
    faults = " ".join(f"{kind}: {_named(rows['forecaster'])}." for kind, rows in kinds.items())
    headline = f"{len(failed):,} of {len(tests):,} forecasters {'is' if len(failed) == 1 else 'are'} miscalibrated."
    return Finding(headline, f"{faults} {meaning}{allowance}")


def how_to_combine(review: Review) -> Finding:
    crowd = review.crowd
    if crowd is None:
        return Finding("There is nothing to combine.", "That takes two or more people forecasting the same question.")
    return recommendation(crowd, review.terms.rule)


QUESTIONS = {
    "Who did best?": who_did_best,
    "Was it luck?": was_it_luck,
    "Who is miscalibrated?": who_is_miscalibrated,
    "How should the group be combined?": how_to_combine,
}


def how_often(p_value: float) -> str:
    return f"{percent(p_value, 1 if 0.04 < p_value < 0.06 else 0)} of the time"


def how_often_in(trial: AgainstLuck) -> str:
    return f"in none of {trial.by_luck.size:,} tries" if trial.never_by_luck else how_often(trial.p_value)


def luck_share(test: LuckTest) -> str:
    if not test.real_differences:
        return "Luck could make up all of the spread."
    share, low, high = (f"{each:.0%}" for each in (test.luck_share, test.luck_share_low, test.luck_share_high))
    if high == "100%":
        return "It is unclear how much of the spread is luck."
    return f"Luck makes up about {share} of the spread{f' ({low} to {high})' if low != high else ''}."


def chance_of_lead(pair: Comparison) -> str:
    allowance = f", allowing for the {pair.pairs:,} pairs one could pick" if pair.pairs > 1 else ""
    often = how_often(pair.adjusted_p_value) if pair.adjusted_p_value < 1 else "more often than not"
    return f"Between equals, luck gives such a lead {often}{allowance}."


def questions_judged(pair: Comparison) -> str:
    return counted(pair.questions, "shared question" if pair.questions == pair.shared else "question")


def more_questions(pair: Comparison) -> str:
    """Two significant figures, as the estimate deserves no more."""
    return f"about {counted(int(float(f'{pair.more_questions:.2g}')), 'more question')}"


def as_good_as_tied(pair: Comparison) -> bool:
    return pair.more_questions is None or pair.more_questions > max(100 * pair.questions, 10_000)


def _unsettled(pair: Comparison) -> str:
    first, second = short(pair.first), short(pair.second)
    if as_good_as_tied(pair):
        return f"{first} and {second} are as good as tied."
    if pair.difference >= 0:
        return f"But on {questions_judged(pair)}, {second} beat {first} by {gap_size(pair.difference)}."
    return f"Telling {first} from {second} would take {more_questions(pair)}."


def _no_contest(review: Review) -> str:
    if review.people["group"].is_unique:
        return "No two forecasters answered the same question, so their scores cannot fairly be compared."
    needed = counted(review.people["min_questions"].iloc[0], "shared answer")
    return f"No two forecasters with questions in common have the {needed} it takes to be ranked."


def _alone(review: Review) -> Finding:
    own, rule = review.people.iloc[0], review.terms.rule
    lines = [scale_of(rule, review.table), what_counts(review.table, review.at)]
    if rule == "brier":
        lines.append(f"Were the forecasts the true chances, it would be near {score(own['subjective_brier'])}.")
    benchmarks = review.result.loc[review.result["status"] == BENCHMARK, "forecaster"]
    for benchmark in benchmarks.head(MOST_NAMED):
        if pair := review.comparison(own["forecaster"], benchmark):
            lines.append(
                f"On {questions_judged(pair)} the benchmark {short(benchmark)} scored {score(pair.second_score)}, "
                f"against {score(pair.first_score)}{' (both adjusted)' if pair.adjusted else ''}."
            )
    result = f"a {score_name(rule)} of {score(own[rule])} on {counted(own['questions'], 'question')}"
    return Finding(f"{short(own['forecaster'])} had {result}.", _joined(*lines))


def _luck_alone(review: Review) -> Finding:
    test = review.against_base_rate(review.people["forecaster"].iloc[0])
    if not test.separated:
        headline = "It could be. The score is not clearly different from that of always giving the base rate."
    else:
        side = "better" if test.difference < 0 else "worse"
        headline = f"No. The score is clearly {side} than always giving the base rate."
    return Finding(
        headline,
        f"The base rate is how often these things happened. Giving it every time scores {score(test.base_rate_score)}, "
        f"and luck gives such a difference {how_often(test.p_value)}. With nobody to "
        "compare, easy questions and skill look alike.",
    )


def _joined(*lines: str) -> str:
    return " ".join(filter(None, lines))


def _named(names: pd.Series) -> str:
    # Only the first few are shown, and the rest counted.
    return listed([*map(short, names.head(MOST_NAMED)), *[""] * (len(names) - MOST_NAMED)], MOST_NAMED)
