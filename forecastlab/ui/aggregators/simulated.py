"""Which method wins on simulated crowds, whose habits are known."""

from dataclasses import astuple, replace

import pandas as pd
import streamlit as st

from forecastlab.aggregation.simulation import QUESTIONS, CrowdModel, simulate_crowds
from forecastlab.charts.aggregator_scores import difference_chart, sharing_chart, size_chart
from forecastlab.scores import RULES
from forecastlab.ui.aggregators.controls import SHARE_TRIMMED
from forecastlab.ui.aggregators.words import GLOSSARY, LABELS, PLACES, best_method
from forecastlab.ui.cache import cached, slow
from forecastlab.ui.sections import chart, details, more_settings, stage
from forecastlab.ui.settings import RULE, SEED, Number, Values, presets
from forecastlab.ui.text import finding, note
from forecastlab.wording import score

SMALLER_CROWDS = (1, 2, 3, 5, 10, 20, 50, 100)
SHARES = [tenths / 10 for tenths in range(11)]

SHARED = Number(
    "shared",
    "Evidence that members share",
    CrowdModel.shared,
    "At 100% everyone has read the same news. At 0% each member knows something that nobody else does.",
    0.0,
    1.0,
    0.05,
    "percent",
)
SIZE = Number("size", "Members", 20, "The largest crowd. Smaller ones are scored too.", 2, 200, 1)
NOISE = Number(
    "member_noise", "Noise", CrowdModel.noise, "Each member's own random error, in log odds.", 0.0, 2.0, 0.1, "%.1f"
)
CONFIDENCE = Number(
    "member_confidence",
    "Confidence",
    CrowdModel.confidence,
    "1 is just right. Above 1 members are bolder than their evidence warrants; below 1, more timid.",
    0.3,
    3.0,
    0.1,
    "%.1f",
)
OUTLIERS = Number(
    "outliers",
    "Outliers",
    CrowdModel.outliers,
    "The share of forecasts that are wild guesses.",
    0.0,
    0.5,
    0.05,
    "percent",
)
QUESTION_COUNT = Number("crowd_questions", "Questions", QUESTIONS, "More give narrower intervals.", 100, 10_000, 100)

MODEL = (SHARED, NOISE, CONFIDENCE, OUTLIERS)
PRESETS = {
    "Private evidence": CrowdModel(shared=0.1),
    "Half shared": CrowdModel(),
    "Same evidence": CrowdModel(shared=1.0, noise=0.3),
    "Overconfident": CrowdModel(shared=0.9, noise=1.0, confidence=2.0),
    "Wild guesses": CrowdModel(shared=1.0, noise=0.2, outliers=0.4),
}

ABOUT = f"""{GLOSSARY}

Every question starts at even odds. Each member sees the same amount of evidence, part common to all and part
private, and weighs it by Bayes' rule. The forecast's log odds are confidence × (the warranted log odds + noise × a
standard normal draw), held within 0.1% to 99.9%. An outlier is a uniform random number instead.

With no noise, no outliers and a confidence of 1, each member is *calibrated*: what they call 70% happens 70% of the
time. Their average is still too timid if their evidence is private, because ten separate reasons to say 70% justify
more than 70%. If they share all their evidence, it is one reason told ten times, and extremizing overshoots.

Intervals are 95% t intervals over the simulated questions. Every method meets the same questions, so differences
are much better known than the scores themselves."""


@cached
def result(model: CrowdModel, size: int, questions: int, rule: str, p: float, seed: int) -> pd.DataFrame:
    with slow("Simulating crowds…"):
        return simulate_crowds(model, sizes_up_to(size), questions=questions, rule=rule, p=p, seed=seed)


@cached
def neyman_by_sharing(model: CrowdModel, size: int, questions: int, rule: str, seed: int) -> pd.DataFrame:
    with slow("Simulating crowds…"):
        models = [replace(model, shared=share) for share in SHARES]
        runs = [simulate_crowds(each, [size], questions=questions, rule=rule, seed=seed) for each in models]
    return pd.concat(runs).query("method == 'neyman'").set_axis(SHARES)


def view() -> None:
    main, controls = stage()
    with controls:
        top = st.container()
        shared, size = SHARED(), SIZE()
        model = CrowdModel(shared, NOISE(), CONFIDENCE(), OUTLIERS())
        with more_settings():
            p, rule, questions, seed = SHARE_TRIMMED(), RULE(), QUESTION_COUNT(), SEED()
        with top:
            options: dict[str, Values] = {
                name: dict(zip(MODEL, astuple(each), strict=True)) for name, each in PRESETS.items()
            }
            presets("Kinds of crowd", options, key="kind_of_crowd")
    with main:
        scores = result(model, size, questions, rule, p, seed)
        methods, rule_label = scores.query(f"size == {size}").droplevel("size"), RULES[rule].label
        headline, luck = best_method(methods)
        finding(headline, f"{luck} {_extremizing_in_words(model, methods)}")
        each = ", ".join(f"{LABELS[str(name)]} {score(value, PLACES)}" for name, value in methods["score"].items())
        chart(size_chart(scores, rule_label), alt=f"Score against crowd size. With {size} members: {each}.")
        note(
            f"Simulated: {questions:,} questions. The {rule_label} score measures how far forecasts fall from what "
            "happened. The grey band is the 95% interval of the plain mean's score."
        )

    by_method, by_sharing = st.columns(2, gap="large")
    with by_method:
        st.subheader("Against the plain mean", anchor=False)
        chart(difference_chart(methods, rule_label), alt=f"Each method against the plain mean. {headline}")
        note(f"The crowd of {size}, with 95% intervals. One that crosses the dashed line could be luck.")
    with by_sharing:
        st.subheader("When does extremizing help?", anchor=False)
        # Every share is tried, so the one on the slider is left out of the cache's key.
        neyman = neyman_by_sharing(replace(model, shared=0), size, questions, rule, seed)
        chart(sharing_chart(neyman, shared, rule_label), alt=_sharing_in_words(neyman))
        note(_sharing_in_words(neyman))
    settings = f'questions={questions}, rule="{rule}", p={p}, seed={seed}'
    details(
        ABOUT, scores.reset_index, f"model = fl.{model}\nfl.simulate_crowds(model, {sizes_up_to(size)}, {settings})"
    )


def _sharing_in_words(neyman: pd.DataFrame) -> str:
    parts = []
    for verdict, verb in (("better", "beats"), ("worse", "loses to")):
        shares = neyman.index[neyman["verdict"] == verdict]
        if len(shares):
            span = f"from {shares[0]:.0%} to {shares[-1]:.0%}" if len(shares) > 1 else f"at {shares[0]:.0%}"
            parts.append(f"{verb} the plain mean {span} shared")
    return f"With these members, Neyman {', and '.join(parts) or 'cannot be told from the plain mean at any share'}."


def sizes_up_to(largest: int) -> list[int]:
    # A size just short of the largest would crowd its label off the axis.
    return [size for size in SMALLER_CROWDS if size <= largest / 1.4] + [largest]


def _extremizing_in_words(model: CrowdModel, methods: pd.DataFrame) -> str:
    effect = {"better": "beats", "worse": "loses to", "unclear": "cannot be told from"}[methods["verdict"]["neyman"]]
    calibrated = "Each member is calibrated: their 70% means 70%. " if model == CrowdModel(model.shared) else ""
    return (
        f"{calibrated}With {model.shared:.0%} of their evidence shared, "
        f"extremizing (Neyman's push away from 50%) {effect} the plain mean."
    )
