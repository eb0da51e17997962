"""The verdicts and ranges about one forecaster's record. Run on its own, it prints recalibration against Platt's."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

import forecastlab as fl
from forecastlab.core.calibration.curves import bin_numbers
from forecastlab.core.calibration.pooling import Evidence
from forecastlab.core.calibration.verdict import NO_EVIDENCE
from forecastlab.core.fitting import logistic
from forecastlab.records.analysis.assessment import Luck
from forecastlab.records.analysis.person import _trend
from forecastlab.records.analysis.track_records import TrackRecord, calibration_of_each
from tests.benchmarks.verdicts import Row

SIZES = (10, 100, 1000)
TRIALS = 2000
SLOW_TRIALS = 600
DAYS = 20
STYLES = {
    "uniform": lambda rng, size: rng.uniform(0.001, 0.999, size),
    "extreme": lambda rng, size: rng.beta(0.1, 0.1, size).clip(0.001, 0.999),
    "rare": lambda rng, size: rng.beta(0.3, 10, size).clip(0.001),
    "tenths": lambda rng, size: rng.integers(1, 10, size) / 10,
}
HABITS = [(1, 0), (1.4, 0), (2, 0), (0.6, 0), (1, 0.5), (1.4, -0.3)]
"""Confidence and lean."""


def records(style, size, trials, confidence=1.0, lean=0.0):
    """The forecasts, outcomes and true chances, with a row a trial."""
    rng = np.random.default_rng([size, *style.encode()])
    truth = STYLES[style](rng, (trials, size))
    return expit(confidence * logit(truth) + lean), 1.0 * (rng.random(truth.shape) < truth), truth


def by_kind(measure, trials, sizes=SIZES, **habits):
    """The mean of `measure(p, y, truth)`, which may give several values or none, on each kind of record."""
    kinds = {f"{style}, {size}": records(style, size, trials, **habits) for style in STYLES for size in sizes}
    found = {kind: np.hstack([measure(*each) for each in zip(*rows, strict=True)]) for kind, rows in kinds.items()}
    return {kind: float(each.mean()) for kind, each in found.items() if each.size >= trials / 4}


def how_often(measure, size, trials=300, **habits):
    return float(np.mean([measure(*each) for each in zip(*records("uniform", size, trials, **habits), strict=True)]))


def each_tested(p, y, _=None):
    return fl.calibration_tests(p.ravel(), y.ravel(), np.indices(p.shape)[0].ravel())


def faulted(*record):
    return float((each_tested(*record)["own_verdict"] != NO_EVIDENCE).mean())


def with_options(rng, questions, options, confidence=1.0):
    log_chances = 1.2 * rng.standard_normal((questions, options))
    happened = (log_chances + rng.gumbel(size=log_chances.shape)).argmax(axis=1)
    question, option = np.indices(log_chances.shape).reshape(2, -1)
    said = softmax(confidence * log_chances, axis=1).ravel()
    names = np.array(list("abcdefgh"))[option]
    return pd.DataFrame({"question": question, "option": names, "probability": said}).assign(
        outcome=1 * (happened[question] == option)
    )


def with_updates(rng, questions, confidence=1.0):
    """Evidence comes in day by day, and the forecaster applies Bayes' rule on a few of the days."""
    y = rng.random(questions) < 0.5
    log_odds = rng.normal(0.2 * (y[:, None] - 0.5), 0.2**0.5, (questions, DAYS)).cumsum(axis=1)
    question, day = np.nonzero((rng.random(log_odds.shape) < 0.15) | (np.arange(DAYS) == 0))
    return _timed(question, day, expit(confidence * log_odds[question, day]), y, np.full(questions, DAYS - 1))


def by_a_deadline(rng, questions, updating, stated=True):
    """Will it happen by then? It can on any day, which ends the question, so the true chance falls until it does."""
    daily = rng.uniform(0.005, 0.08, questions)
    happens, allowed = rng.geometric(daily) - 1, DAYS if stated else rng.integers(5, DAYS + 1, questions)
    last, days = np.minimum(happens, allowed - 1), np.arange(DAYS)
    question, day = np.nonzero(((rng.random((questions, DAYS)) < updating) | (days == 0)) & (days <= last[:, None]))
    left = np.broadcast_to(allowed, questions)[question] - day
    frame = _timed(question, day, 1 - (1 - daily[question]) ** left, happens < allowed, last)
    return frame if stated else frame.drop(columns="closes")


def _timed(question, day, p, y, last_day):
    dates = pd.date_range("2024-01-01", periods=DAYS)
    times = {"time": dates[day], "closes": dates[-1], "resolved": dates[last_day[question]]}
    return pd.DataFrame({"question": question, "probability": p, "outcome": 1 * y[question], **times})


def faulted_in_a_file(kind, size, trials=1000):
    """Each trial is one person of a file, with questions of their own."""
    frame = kind(np.random.default_rng(size), size * trials)
    names = {
        "forecaster": "P" + (frame["question"] // size).astype("str"),
        "question": "Q" + frame["question"].astype("str"),
    }
    return float((calibration_of_each(fl.read_forecasts(frame.assign(**names)), None)["verdict"] != NO_EVIDENCE).mean())


def pooled(evidence, trials=TRIALS):
    """Twenty calibrated people on 100 questions. Each has this share of their evidence to themselves."""
    rng, question = np.random.default_rng(0), np.repeat(np.arange(100), 20)
    for _ in range(trials):
        y = rng.random(100) < 0.5
        shared, own = (
            rng.normal(strength * (outcomes - 0.5), strength**0.5)
            for strength, outcomes in ((2 * (1 - evidence), y), (2 * evidence, y[question]))
        )
        yield expit(shared[question] + own), 1.0 * y[question], question


def bins_hold(p, y, truth, question=None):
    curve, rows = fl.calibration_curve(p, y, question=question), bin_numbers(p)
    true = np.bincount(rows, truth) / curve["count"].to_numpy()
    return (curve["low"].to_numpy() <= true) & (true <= curve["high"].to_numpy())


def band_holds(p, y, _):
    observed, low, high = fl.isotonic_curve(p, y).to_numpy().T[1:]
    return (low - 1e-9 <= observed) & (observed <= high + 1e-9)


def factor_holds(p, y, _):
    found = fl.confidence_factor(p, y)
    return [found.low <= 1.4 <= found.high] if found else []


def advised(p, y, _):
    return fl.recalibrate(p, y).needed


def gain_holds(style, size, trials):
    """Of the records that are advised a correction, on which alone the pages speak of its gain."""
    said, _, truth = (each[0] for each in records(style, 20_000, 1, confidence=2))
    fixes = [fl.recalibrate(p, y) for p, y, _ in zip(*records(style, size, trials, confidence=2), strict=True)]
    gains = [(fix, np.mean((said - truth) ** 2 - (fix(said) - truth) ** 2)) for fix in fixes if fix.needed]
    return float(np.mean([fix.gain_low <= gain <= fix.gain_high for fix, gain in gains]))


def has_a_trend(p, y, _):
    return _trend(pd.DataFrame({"difference": (p - y) ** 2})).is_clear


def learns(p, y, truth):
    return has_a_trend(np.where(np.arange(p.size) < p.size / 2, 0.5, p), y, truth)


def beyond_luck(p, y, _, rule="brier"):
    rows = pd.DataFrame({"question": range(p.size), "probability": p, "outcome": y})
    return not Luck.of(TrackRecord(rows, Evidence(p, y)), rule, 0).explains_the_gap


def rows():
    plain = "Calibrated: uniform, extreme, rare or in tenths"
    effects = {"confidence 1.4": {"confidence": 1.4}, "0.6": {"confidence": 0.6}, "lean 0.3": {"lean": 0.3}}
    yield Row(
        "A forecaster is miscalibrated",
        f"{plain}; 10 to 1,000 forecasts",
        TRIALS,
        {f"{style}, {size}": faulted(*records(style, size, TRIALS)) for style in STYLES for size in SIZES},
        power={
            "confidence 2, 100 forecasts": faulted(*records("uniform", 100, 500, 2)),
            **{f"{name}, 1,000": faulted(*records("uniform", 1000, 500, **habit)) for name, habit in effects.items()},
        },
    )
    kinds = {f"{count} options": partial(with_options, options=count) for count in (2, 3, 8)} | {
        "updates": with_updates
    }
    yield Row(
        "The same, with options or updates",
        "Calibrated: 2, 3 or 8 options, or updates by Bayes' rule; 20 or 100 questions",
        1000,
        {f"{name}, {size}": faulted_in_a_file(kind, size) for name, kind in kinds.items() for size in (20, 100)},
        power={
            f"confidence 2, 100 questions, {name}": faulted_in_a_file(partial(kinds[name], confidence=2), 100, 300)
            for name in ("3 options", "updates")
        },
    )
    yield Row(
        "The same, where a yes ends the question",
        "Calibrated when made: never updated, or on 15% or all of the days; deadlines stated or not; 100 questions",
        1000,
        {
            f"updating {share}, {stated=}": faulted_in_a_file(
                partial(by_a_deadline, updating=share, stated=stated), 100
            )
            for share in (0, 0.15, 1)
            for stated in (True, False)
        },
    )
    yield Row(
        "A pooled group is miscalibrated",
        "20 calibrated people on 100 questions, with none, half or all of their evidence private",
        TRIALS,
        {
            f"private {share}": np.mean([fl.calibration_test(p, y, question=q)[0] < 0.05 for p, y, q in pooled(share)])
            for share in (0, 0.5, 1)
        },
    )
    fields = {style: each_tested(*records(style, 100, 30 * 500))["p_value"].to_numpy() for style in STYLES}
    bold = each_tested(*records("uniform", 200, 500, 2))["p_value"]
    yield Row(
        "Someone in a group is named as miscalibrated",
        f"{plain}; 30 people, 100 forecasts each",
        500,
        {style: np.mean(each.reshape(-1, 30).min(axis=1) < 0.05 / 30) for style, each in fields.items()},
        power={"confidence 2, 200 forecasts": np.mean(bold < 0.05 / 30)},
    )
    in_a_pool = {
        f"pooled, private {share}": np.hstack([bins_hold(p, y, p, q) for p, y, q in pooled(share, 300)]).mean()
        for share in (0, 1)
    }
    yield Row(
        "A dot of the curve, 95%",
        "The same four kinds at confidence 1.4, 10 to 1,000 forecasts; pooled groups",
        300,
        coverage=by_kind(bins_hold, 300, confidence=1.4) | in_a_pool,
    )
    yield Row("The isotonic band, 90%", f"{plain}; 100 forecasts", 200, coverage=by_kind(band_holds, 200, [100]))
    yield Row(
        "The confidence factor, 95%",
        "The same four kinds at confidence 1.4; 100 or 1,000 forecasts",
        SLOW_TRIALS,
        coverage=by_kind(factor_holds, SLOW_TRIALS, (100, 1000), confidence=1.4),
    )
    yield Row(
        "A correction is advised",
        f"{plain}; 30 or 300 forecasts",
        SLOW_TRIALS,
        by_kind(advised, SLOW_TRIALS, (30, 300)),
        power={"confidence 2, 300 forecasts": how_often(advised, 300, confidence=2)},
    )
    yield Row(
        "An advised correction's gain, 95%",
        "The same four kinds at confidence 2; 100 or 1,000 forecasts",
        300,
        coverage={f"{style}, {size}": gain_holds(style, size, 300) for style in STYLES for size in (100, 1000)},
    )
    yield Row(
        "Improving, or doing worse",
        "Steady: the same four kinds; 10 to 1,000 questions",
        2 * TRIALS,
        by_kind(has_a_trend, 2 * TRIALS),
        power={"50% on the first 50 questions and the truth on the next 50": how_often(learns, 100)},
    )
    by_log = by_kind(partial(beyond_luck, rule="log"), 300, [100])
    yield Row(
        "The gap to the subjective score is more than luck",
        f"{plain}; 10 or 100 forecasts; Brier and log",
        300,
        by_kind(beyond_luck, 300, (10, 100)) | {f"{kind}, log": share for kind, share in by_log.items()},
        power={"confidence 1.4, 1,000 forecasts": how_often(beyond_luck, 1000, 100, confidence=1.4)},
    )


def recalibration_excess(forecasts, trials, style="uniform"):
    """The expected Brier score above the best possible: of the correction, of the advice, and of Platt scaling."""
    rng, excess = np.random.default_rng(forecasts), []
    later = STYLES[style](rng, 2000)
    for trial in range(trials):
        confidence, lean = HABITS[trial % len(HABITS)]
        truth = STYLES[style](rng, forecasts)
        y = 1.0 * (rng.random(forecasts) < truth)
        said, said_later = (confidence * logit(each) + lean for each in (truth, later))
        targets = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / (forecasts - y.sum() + 2))  # Platt's own smoothing
        shift, slope = logistic(np.stack([np.ones(forecasts), said]), targets).coefficients
        fix, given = fl.recalibrate(expit(said), y), expit(said_later)
        corrected = fix(given), fix(given) if fix.needed else given, expit(shift + slope * said_later)
        excess.append([np.mean((each - later) ** 2) for each in corrected])
    return np.mean(excess, axis=0)


if __name__ == "__main__":
    print("Excess error over Platt scaling's: of the correction (and of using it only where it is advised)")
    for style in STYLES:
        ratios = [recalibration_excess(size, 600, style) for size in (30, 100, 200, 2000)]
        print(
            f"{style:8}", *(f"{ours / platt:.2f} ({advice / platt:.2f})" for ours, advice, platt in ratios), flush=True
        )
