"""The verdicts and ranges about ways of combining a crowd. Run on its own, it prints what the advice gains."""

from itertools import cycle, islice

import numpy as np
from scipy.special import expit, logit

import forecastlab as fl
from forecastlab.core.aggregation.fitted import BY_RECORD
from forecastlab.core.aggregation.recommendation import Judge
from forecastlab.core.scores import RULES
from tests.benchmarks.verdicts import Row
from tests.fields import with_options, with_updates
from tests.studies import panels

MEMBERS = 12
SIZES = (12, 30, 100)
TRIALS = 300
POPULATION = 100_000
FRESH = 2000


def scattered(truth, noise, rng, confidence=1.0):
    forecasts = expit(confidence * logit(truth)[:, None] + noise * rng.standard_normal((truth.size, MEMBERS)))
    return forecasts.round(2).clip(0.01, 0.99), 1.0 * (rng.random(truth.size) < truth)


def noisy(questions, rng):
    return scattered(rng.uniform(0.02, 0.98, questions), 0.7, rng)


def private_evidence(questions, rng):
    return fl.CrowdModel(shared=0.4).draw(questions, MEMBERS, rng)


def rare_events(questions, rng):
    return scattered(rng.beta(1, 12, questions).clip(0.01), 0.5, rng)


def skips(questions, rng):
    forecasts, y = noisy(questions, rng)
    skipped = rng.random(forecasts.shape) < 0.6
    skipped[np.arange(questions), rng.integers(MEMBERS, size=questions)] = False
    return np.where(skipped, np.nan, forecasts), y


def wild_guesses_in_tenths(questions, rng):
    forecasts, y = fl.CrowdModel(shared=0.9, confidence=2, outliers=0.3).draw(questions, MEMBERS, rng)
    return forecasts.round(1), y


def a_few_experts(questions, rng):
    return scattered(rng.uniform(0.02, 0.98, questions), np.where(np.arange(MEMBERS) < 3, 0.2, 2.5), rng)


EQUALS = (noisy, private_evidence, rare_events, skips, wild_guesses_in_tenths)


def record(forecasts, y):
    """From a row a question, with NaN for a skip. The questions' names sort as their numbers do."""
    question, member = np.nonzero(~np.isnan(forecasts))
    return fl.ForecastTable.from_columns(member, question + 10_000, forecasts[question, member], y[question])


def drawn(kind, trials=TRIALS, sizes=SIZES):
    rng = np.random.default_rng([*kind.__name__.encode(), *sizes])
    return [kind(questions, rng) for questions in islice(cycle(sizes), trials)]


def scored(records, rule="brier"):
    return [fl.score_aggregators(record(*each), rule=rule) for each in records]


def share(results, holds):
    return {kind: float(np.mean([holds(each) for each in trials])) for kind, trials in results.items()}


def where_the_mean_is_the_truth():
    """No method can beat it there."""
    rng, results = np.random.default_rng(0), {}
    for kind, rule in [*((kind, "brier") for kind in EQUALS), (rare_events, "log")]:
        records = [(said, 1.0 * (rng.random(len(said)) < np.nanmean(said, axis=1))) for said, _ in drawn(kind)]
        results[f"{kind.__name__}, {rule}"] = scored(records, rule)
    return results


def two_methods_that_tie(kind, trials=2000):
    """How often Neyman and the mean are told apart when the truth lies midway."""
    rng, alarms = np.random.default_rng(0), []
    for forecasts, _ in drawn(kind, trials):
        every = fl.aggregate(forecasts)
        y = 1.0 * (rng.random(len(forecasts)) < (every["mean"] + every["neyman"]) / 2)
        alarms.append(Judge(every, y, RULES["brier"]).row(every["neyman"])["verdict"] != "unclear")
    return float(np.mean(alarms))


def fresh_scores(kind):
    """Each standard method's score in the long run."""
    forecasts, y = kind(POPULATION, np.random.default_rng(0))
    return np.array([fl.brier_score(each, y).mean() for each in fl.aggregate(forecasts).values()])


def ranges_hold(results, kind):
    """The share of scores' intervals that hold the truth, and of records on which all the differences' do."""
    truth = fresh_scores(kind)
    ends = ["low", "high", "difference_low", "difference_high"]
    tables = np.array([each.methods[ends][: truth.size] for each in results])
    low, high, least, most = tables.transpose(2, 0, 1)
    # Where no crowd was large enough to trim, a method is the mean itself. The page says so, and draws no interval.
    gaps, is_the_mean = truth - truth[0], most - least < 1e-9
    return np.mean((low <= truth) & (truth <= high)), np.mean((is_the_mean | (least <= gaps) & (gaps <= most)).all(1))


def on_fresh_questions(kind, questions, rng):
    """The advice from a record, and the score of each column of `crowd_forecasts` on questions that it never saw."""
    forecasts, y = kind(questions + FRESH, rng)
    table = record(forecasts, np.where(np.arange(y.size) < questions, y, np.nan))
    fresh = fl.crowd_forecasts(table)[[*fl.AGGREGATORS, "recommended"]][questions:]
    return fl.score_aggregators(table).recommended, (fresh.sub(y[questions:], axis=0) ** 2).mean()


def advice_holds(kind, trials):
    """Of the records on which the advice is not the mean: how often its interval holds its gain on fresh questions."""
    rng, holds = np.random.default_rng(0), []
    for questions in islice(cycle(SIZES), trials):
        advice, fresh = on_fresh_questions(kind, questions, rng)
        if advice.method != "mean":
            holds.append(advice.difference_low <= fresh["recommended"] - fresh["mean"] <= advice.difference_high)
    return float(np.mean(holds))


def rows():
    kinds, sizes = "noise, private evidence, rare events, skips, wild guesses", "12 members, 12 to 100 questions"
    unbeatable = where_the_mean_is_the_truth()
    gains = {
        f"private evidence, {questions} questions": scored(drawn(private_evidence, 100, [questions]))
        for questions in (100, 300)
    }
    yield Row(
        "A way of combining is better than the mean",
        f"The mean is the truth: {kinds}; Brier and log; {sizes}",
        TRIALS,
        false_alarms=share(unbeatable, lambda each: (each.methods["verdict"] == "better").any()),
        power=share(gains, lambda each: each.methods["verdict"]["neyman"] == "better"),
    )
    yield Row(
        "Extremizing beats the mean, or loses to it",
        "The same crowds, with the truth midway between Neyman and the mean",
        2000,
        false_alarms={kind.__name__: two_methods_that_tie(kind) for kind in EQUALS},
    )
    yield Row(
        "The recommended forecast leads by more than luck",
        "The mean is the truth, as above",
        TRIALS,
        false_alarms=share(unbeatable, lambda each: each.recommended.verdict == "better"),
        power=share(gains, lambda each: each.recommended.verdict == "better"),
    )
    equals = {kind.__name__: scored(drawn(kind)) for kind in EQUALS}
    held = {kind.__name__: ranges_hold(equals[kind.__name__], kind) for kind in EQUALS}
    for name, frame in (("options", with_options), ("updates", with_updates)):
        equals[name] = [fl.score_aggregators(frame(MEMBERS, SIZES[seed % 3], seed=seed)) for seed in range(TRIALS)]
    experts = {f"3 experts in 12, {each} questions": scored(drawn(a_few_experts, 100, [each])) for each in (30, 100)}
    yield Row(
        "The advice is to go by members' records",
        "Equals: the same crowds, and with options or updates",
        TRIALS,
        false_alarms=share(equals, lambda each: each.recommended.method in BY_RECORD),
        power=share(experts, lambda each: each.recommended.method in BY_RECORD),
    )
    for place, statement in enumerate(["A method's score, 95%", "All eight differences from the mean at once, 95%"]):
        yield Row(statement, "The same crowds", TRIALS, coverage={kind: each[place] for kind, each in held.items()})
    yield Row(
        "The advice's difference from the mean, 95%",
        f"The same crowds and one with experts, against {FRESH:,} fresh questions, where the advice is not the mean",
        120,
        coverage={kind.__name__: advice_holds(kind, 120) for kind in (*EQUALS, a_few_experts)},
    )


def gain_on_hidden_outcomes(frame, repeats):
    """The share by which the recommended forecast of questions whose outcomes were hidden beats the plain mean."""
    rng, totals = np.random.default_rng(0), np.zeros(2)
    outcomes = frame.groupby("question")["outcome"].first()
    for _ in range(repeats):
        for hidden in np.array_split(rng.permutation(outcomes.index.tolist()), 10):
            blind = frame.assign(outcome=frame["outcome"].mask(frame["question"].isin(hidden)))
            crowd = fl.crowd_forecasts(fl.ForecastTable.from_columns(**blind)).set_index("question").loc[hidden]
            totals += [fl.brier_score(crowd[name], outcomes[hidden]).sum() for name in ("recommended", "mean")]
    return 1 - totals[0] / totals[1]


def main():
    for kind in (*EQUALS, a_few_experts):
        for questions in (30, 300):
            rng = np.random.default_rng(0)
            fresh = sum(on_fresh_questions(kind, questions, rng)[1] for _ in range(40))
            mean, best = fresh["recommended"] / [fresh["mean"], fresh.drop("recommended").min()] - 1
            print(f"{kind.__name__}, {questions} questions: {mean:+.1%} on the mean, {best:+.1%} on the best standard")
    for name, frame in panels().items():
        print(f"{name}: {-gain_on_hidden_outcomes(frame, repeats=5):+.1%} on the mean")


if __name__ == "__main__":
    main()
