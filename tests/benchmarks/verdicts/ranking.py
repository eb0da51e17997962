"""The verdicts and ranges about who is better: luck or skill, pairs, breakdowns, real ranks and a field like yours."""

from itertools import cycle, islice

import numpy as np
import pandas as pd
from scipy.special import expit, logit

import forecastlab as fl
from forecastlab.records.analysis.likeness import likeness
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.tournament import your_field as page
from forecastlab.scenes.tournament.planner import planned
from tests import studies
from tests.benchmarks.verdicts import Row
from tests.fields import grid, with_options, with_updates

TRIALS = 300
LENGTHS = (10, 30, 100)
POPULATION = 40_000


def around(truth, said, rng):
    return said.round(2).clip(0.01, 0.99), rng.random(truth.size) < truth


def noisy(noise, questions, rng):
    """Like each kind of record: from a column of people's noise, a row of forecasts for each; and the outcomes."""
    truth = rng.uniform(0.02, 0.98, questions)
    return around(truth, expit(logit(truth) + noise * rng.standard_normal((len(noise), questions))), rng)


def rare_events(noise, questions, rng):
    truth = rng.beta(1, 12, questions).clip(0.01)
    return around(truth, expit(logit(truth) + noise * rng.standard_normal((len(noise), questions))), rng)


def private_evidence(noise, questions, rng):
    happened, strength = rng.random(questions) < 0.5, 0.5 / noise**2
    said = expit(rng.normal((happened - 0.5) * 0.7, 0.7**0.5) + rng.normal((happened - 0.5) * strength, strength**0.5))
    return said.round(2).clip(0.01, 0.99), happened


def skips(noise, questions, rng):
    said, happened = noisy(noise, questions, rng)
    return np.where((rng.random(said.shape) < 0.4) & (np.arange(questions) > 1), np.nan, said), happened


def bold_and_shy(noise, questions, rng):
    """The first half err outward and the rest inward, by as much."""
    truth, side = rng.uniform(0.15, 0.85, questions), np.where(np.arange(len(noise)) < len(noise) / 2, 1, -1)
    return around(truth, truth + noise / 7 * side[:, None] * np.sign(truth - 0.5), rng)


def two_camps(noise, questions, rng):
    """Each half of the field shares most of its error."""
    truth, camp = rng.uniform(0.02, 0.98, questions), (np.arange(len(noise)) < len(noise) / 2).astype(int)
    error = 0.8 * rng.standard_normal((2, questions))[camp] + 0.6 * rng.standard_normal((len(noise), questions))
    return around(truth, expit(logit(truth) + noise * error), rng)


def careless_in_tenths(noise, questions, rng):
    """One answer in twenty is given for the wrong side."""
    said, happened = noisy(noise, questions, rng)
    return np.where(rng.random(said.shape) < 0.05, 1 - said, said).round(1), happened


KINDS = (noisy, rare_events, private_evidence, skips, bold_and_shy, two_camps, careless_in_tenths)
IN_WORDS = "noise, rare events, private evidence, skips, bold and shy, two camps, careless tenths"


def equals(people):
    return np.full((people, 1), 0.7)


def spread(people):
    return np.linspace(0.4, 1.5, people)[:, None]


def two_groups(each, noise=1.0):
    return np.repeat([0.7, noise], each)[:, None]


def drawn(kind, fields, trials=TRIALS, lengths=LENGTHS):
    """Records of each of these fields and lengths in turn."""
    rng = np.random.default_rng([*kind.__name__.encode(), trials])
    sizes = cycle([(noise, questions) for noise in fields for questions in lengths])
    return (kind(*size, rng) for size in islice(sizes, trials))


def long_run(kind, noise):
    """Each person's Brier score."""
    said, happened = kind(noise, POPULATION, np.random.default_rng(0))
    return np.nanmean((said - happened) ** 2, axis=1)


def share(results, holds):
    return {kind: float(np.mean([holds(each) for each in trials])) for kind, trials in results.items()}


def luck_tests(kind, fields, trials=2 * TRIALS, lengths=LENGTHS, rule="brier"):
    return [fl.luck_test(grid(*each), shuffles=200, rule=rule) for each in drawn(kind, fields, trials, lengths)]


def luck_or_skill():
    fields = [equals(people) for people in (4, 20)]
    level = {kind.__name__: luck_tests(kind, fields) for kind in KINDS}
    level["rare events, log"] = luck_tests(rare_events, fields, rule="log")
    for frame in (with_options, with_updates):
        level[frame.__name__] = [fl.luck_test(frame(8, 30, seed=seed), shuffles=200) for seed in range(2 * TRIALS)]
    unequal = {
        f"noise 0.4 to 1.5, {each} questions": luck_tests(noisy, [spread(20)], 100, [each]) for each in (30, 100)
    }
    yield Row(
        "Skill really differs",
        f"4 to 20 equals, 10 to 100 questions: {IN_WORDS}, options, updates; Brier and log",
        2 * TRIALS,
        false_alarms=share(level, lambda test: test.real_differences),
        power=share(unequal, lambda test: test.real_differences),
    )
    twins, star = (np.array([0.4, second, 2, 2])[:, None] for second in (0.4, 2))
    level["two equal leaders"] = luck_tests(noisy, [twins])
    ahead = {"noise 0.4 against three with 2, 200 questions": luck_tests(noisy, [star], 100, [200])}
    yield Row(
        "The winner beat the runner-up by more than luck",
        "The same, and two equal leaders of a weak field",
        2 * TRIALS,
        false_alarms=share(level, lambda test: test.verdict == "clear winner"),
        power=share(ahead, lambda test: test.verdict == "clear winner"),
    )
    coverage = {kind.__name__: share_of_luck_holds(kind) for kind in KINDS}
    yield Row("Luck's share of the spread, 95%", "The same kinds; 20 of unequal skill", TRIALS // 2, coverage=coverage)


def share_of_luck_holds(kind):
    """In truth, the share is what the variance of people's long-run scores leaves of that of their actual ones."""
    skill, held = long_run(kind, spread(20)).var(), []
    for questions in LENGTHS:
        tests = luck_tests(kind, [spread(20)], TRIALS // 6, [questions])
        scores = [np.nan_to_num(test.rivals.totals / test.rivals.out_of) for test in tests]
        truth = 1 - skill / np.mean(np.var(scores, axis=1))
        held += [test.luck_share_low <= max(truth, 0) <= test.luck_share_high for test in tests]
    return float(np.mean(held))


def pairs():
    def compared(kind, noise, trials=TRIALS, lengths=LENGTHS):
        return [fl.compare_forecasters(grid(*each), "0", "1") for each in drawn(kind, [noise], trials, lengths)]

    def holds(kind):
        truth = -np.diff(long_run(kind, spread(2)))[0]
        return float(np.mean([pair.low <= truth <= pair.high for pair in compared(kind, spread(2))]))

    apart = {f"noise 0.4 and 1.5, {each} questions": compared(noisy, spread(2), 100, [each]) for each in (100, 300)}
    yield Row(
        "One of two is better, and by how much, 95%",
        "The same kinds; two equals, or two of unequal skill",
        TRIALS,
        false_alarms=share({kind.__name__: compared(kind, equals(2)) for kind in KINDS}, lambda pair: pair.separated),
        coverage={kind.__name__: holds(kind) for kind in KINDS},
        power=share(apart, lambda pair: pair.separated),
    )


def base_rates():
    def twice_too_far(rate, reach):
        """Forecasts twice as far from the base rate as the truth is score just as well as the base rate."""

        def kind(_, questions, rng):
            truth = rate + rng.uniform(-reach, reach, questions)
            return around(truth, 2 * truth[None] - rate, rng)

        return kind

    def gaps(kind, trials=2 * TRIALS, lengths=LENGTHS):
        return [Review.of(grid(*each)).against_base_rate("0") for each in drawn(kind, [equals(1)], trials, lengths)]

    level = {f"base rate {rate}": gaps(twice_too_far(rate, reach)) for rate, reach in ((0.5, 0.24), (0.15, 0.07))}
    yield Row(
        "A lone record beats the base rate, or loses to it",
        "Forecasts just as good as a base rate of 50% or 15%; 10 to 100 questions",
        2 * TRIALS,
        false_alarms=share(level, lambda gap: gap.separated),
        power=share({"noise 0.7, 100 questions": gaps(noisy, 100, [100])}, lambda gap: gap.separated),
    )


def parts(kind, fields, column, trials=TRIALS, lengths=LENGTHS):
    records = drawn(kind, fields, trials, lengths)
    return [fl.breakdown(grid(*each, part=column(each[0])), "part") for each in records]


def differ(found):
    return (found["verdict"] != "unclear").any()


def groups():
    def halves(said):
        return np.arange(len(said))[:, None] < len(said) / 2

    def holds(kind):
        truth = np.diff(long_run(kind, two_groups(20)).reshape(2, -1).mean(axis=1))[0]
        found = pd.concat([each.head(1) for each in parts(kind, [two_groups(20)], halves, 90)])
        return float(np.mean((found["difference_low"] <= truth) & (truth <= found["difference_high"])))

    level = {kind.__name__: parts(kind, [equals(10), equals(100)], halves) for kind in KINDS}
    trained = {"noise 0.7 and 1, 200 each, 30 questions": parts(noisy, [two_groups(200)], halves, 60, [30])}
    yield Row(
        "One group of people did better, and by how much, 95%",
        "The same kinds; two groups of 5 or 50 equals; and 90 trials of 20 with unequal skill",
        TRIALS,
        false_alarms=share(level, differ),
        coverage={kind.__name__: holds(kind) for kind in KINDS},
        power=share(trained, differ),
    )


def horizons():
    def twice(kind, noise, trials=TRIALS // 2, lengths=LENGTHS):
        """Five people forecast each question on two days."""
        for said, happened in drawn(kind, [noise], trials, lengths):
            row, question = np.nonzero(~np.isnan(said))
            columns = {"forecaster": row % 5, "question": question, "probability": said[row, question]}
            columns |= {"outcome": happened[question], "time": np.datetime64("2024-01-01") + row // 5}
            frame = pd.DataFrame(columns).assign(horizon=np.where(row < 5, "far", "near"))
            yield fl.breakdown(fl.read_forecasts(frame), "horizon")

    yield Row(
        "Scores differ by horizon",
        "The same kinds; five people forecast twice, equally well",
        TRIALS // 2,
        false_alarms=share({kind.__name__: twice(kind, equals(10)) for kind in KINDS}, differ),
        power=share({"noise 0.7 and 1.5, 100 questions": twice(noisy, two_groups(5, 1.5), 60, [100])}, differ),
    )


def topics():
    def three_topics(said):
        return np.resize([0, 0, 0, 0, 1, 1, 2], said.shape[1])

    def easy_or_hard(said):
        return np.abs(said.mean(axis=0) - 0.5) > 0.25

    def holds(kind):
        found, truth = pd.concat(level[kind.__name__]), long_run(kind, equals(4)).mean()
        return float(np.mean((found["low"] <= truth) & (truth <= found["high"])))

    level = {kind.__name__: parts(kind, [equals(4)], three_topics, TRIALS // 2, (21, 70, 210)) for kind in KINDS}
    yield Row(
        "Scores differ by topic; and a topic's score, 95%",
        "The same kinds; three topics of 3 to 120 questions, equally hard",
        TRIALS // 2,
        false_alarms=share(level, differ),
        coverage={kind.__name__: holds(kind) for kind in KINDS},
        power=share({"easy and hard, 100 questions": parts(noisy, [equals(4)], easy_or_hard, 60, [100])}, differ),
    )


def real_ranks():
    def holds(kind):
        found = []
        for noise in (spread(8), spread(40)):
            truth = np.argsort(np.argsort(long_run(kind, noise))) + 1
            for record in drawn(kind, [noise], TRIALS // 2):
                board = fl.leaderboard(grid(*record), resamples=200).dropna(subset="rank_low")
                true = truth[board["forecaster"].astype(int)]
                inside = ((board["rank_low"] <= true) & (true <= board["rank_high"])).to_numpy(bool)
                found.append([inside.mean(), inside[0]])
        return np.mean(found, axis=0)

    held = {kind.__name__: holds(kind) for kind in KINDS}
    for kind in ("paper", "expert"):
        sizes = [(people, questions) for people in (8, 40) for questions in LENGTHS]
        held[kind] = np.mean([studies.range_coverage(kind, *size, TRIALS // 6) for size in sizes], axis=0)
    records = "The same kinds, the paper's field and a lone expert; 8 or 40 of unequal skill"
    for place, statement in enumerate(["Anyone's real rank, 90%", "The winner's real rank, 90%"]):
        yield Row(statement, records, TRIALS, coverage={kind: float(each[place]) for kind, each in held.items()})


def your_field():
    def likenesses(field, trials=100):
        rng = np.random.default_rng(field.questions)
        said = ((field.truth + field.draw_errors(rng)).clip(0, 1) for _ in range(trials))
        return [likeness(grid(each, rng.random(field.questions) < field.truth), None, 0) for each in said]

    def chance_holds(field, found):
        least, most = np.array([page.chance_range(like, 0) for like in found]).T
        return (least <= page.best_wins(field, 1)) & (page.best_wins(field, 1) <= most)

    def length_holds(field, found):
        """The page gives a number only for a field that is not level."""
        fewest, most = np.array([page.questions_range(like, 0.5, 0) for like in found if not like.field.is_level]).T
        return (fewest <= (truth := planned(field, 0.5, 1).questions)) & (truth <= most)

    sizes = [(30, 50, 0.05, 0.3), (30, 200, 0.02, 0.15), (12, 100, 0.1, 0.25), (60, 80, 0, 0.25)]
    unequal = {field: likenesses(field) for field in (fl.tournament.Field(*size) for size in sizes)}
    level = {
        f"30 equals, {each} questions": likenesses(fl.tournament.Field(30, each, 0.1, 0.1), 300) for each in (20, 50)
    }
    yield Row(
        "Your field: abilities differ",
        "The paper's model, with 30 equals",
        300,
        false_alarms=share(level, lambda like: not like.field.is_level),
        power=share(
            {"errors of 5 to 30 points, 50 questions": next(iter(unequal.values()))},
            lambda like: not like.field.is_level,
        ),
    )
    for statement, holds in (("how often the best wins", chance_holds), ("the questions needed", length_holds)):
        coverage = {repr(field): float(np.mean(holds(field, found))) for field, found in unequal.items()}
        yield Row(f"Your field: {statement}, 95%", "The paper's model; four fields of 12 to 60", 100, coverage=coverage)


def rows():
    for subject in (luck_or_skill, pairs, base_rates, groups, horizons, topics, real_ranks, your_field):
        yield from subject()
