"""Which method wins on simulated crowds, whose habits are known."""

from dataclasses import astuple, replace

import pandas as pd

from forecastlab.core.aggregation.simulation import (
    MEMBERS,
    QUESTIONS,
    CrowdModel,
    extremizing_by_sharing,
    simulate_crowds,
)
from forecastlab.core.scores import RULES
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import (
    LABELS,
    PLACES,
    best_method,
    where_extremizing_helps,
    whether_extremizing_helps,
)
from forecastlab.scenes.aggregators.crowd import SHARE_TRIMMED
from forecastlab.scenes.aggregators.methods import GLOSSARY
from forecastlab.scenes.aggregators.score_charts import difference_chart, sharing_chart, size_chart
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Fold, Heading, Part, Picture, Presets, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number, Values
from forecastlab.scenes.work import cached, slow

SMALLER_CROWDS = (1, 2, 3, 5, 10, 20, 50, 100)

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
SIZE = Number("size", "Members", MEMBERS, "The largest crowd. Smaller ones are scored too.", 2, 200, 1)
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
KINDS = {
    "Private evidence": CrowdModel(shared=0.1),
    "Half shared": CrowdModel(),
    "Same evidence": CrowdModel(shared=1.0, noise=0.3),
    "Overconfident": CrowdModel(shared=0.9, noise=1.0, confidence=2.0),
    "Wild guesses": CrowdModel(shared=1.0, noise=0.2, outliers=0.4),
}
PRESETS: dict[str, Values] = {name: dict(zip(MODEL, astuple(kind), strict=True)) for name, kind in KINDS.items()}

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
        return extremizing_by_sharing(model, size, questions, rule, seed)


def scene(given: Given) -> Scene:
    model, size, questions = CrowdModel(*(given[each] for each in MODEL)), given[SIZE], given[QUESTION_COUNT]
    p, rule, seed = given[SHARE_TRIMMED], given[RULE], given[SEED]
    scores = result(model, size, questions, rule, p, seed)
    methods, rule_label = scores.query(f"size == {size}").droplevel("size"), RULES[rule].label
    headline, luck = best_method(methods)

    def more() -> list[Part]:
        # Every share is tried, so the one on the slider is left out of the cache's key.
        neyman = neyman_by_sharing(replace(model, shared=0), size, questions, rule, seed)
        each = ", ".join(f"{LABELS[str(name)]} {score(value, PLACES)}" for name, value in methods["score"].items())
        return [
            Heading("When does extremizing help?"),
            Picture(sharing_chart(neyman, model.shared, rule_label), where_extremizing_helps(neyman)),
            where_extremizing_helps(neyman),
            Heading("How large a crowd do you need?"),
            Picture(size_chart(scores, rule_label), f"Score against crowd size. With {size} members: {each}."),
            "The grey band is the 95% interval of the plain mean's score.",
        ]

    settings = f'questions={questions}, rule="{rule}", p={p}, seed={seed}'
    code = f"scores = fl.simulate_crowds(fl.{model}, {sizes_up_to(size)}, {settings})\n"
    return Scene(
        f"We made up a crowd of {size} who forecast {questions:,} questions. Each has some evidence, of which "
        f"{model.shared:.0%} is known to all. We combine them in {len(methods)} ways, and score each way.",
        Finding(headline, f"{luck} {whether_extremizing_helps(model.shared, methods['verdict']['neyman'])}"),
        difference_chart(methods, rule_label),
        "Simulated, with 95% intervals. One that crosses the dashed line could be luck.",
        Details(ABOUT, scores.reset_index, f"{code}print(scores.loc[{size}].score.to_dict())"),
        more=more,
    )


def sizes_up_to(largest: int) -> list[int]:
    # A size just short of the largest would crowd its label off the axis.
    return [size for size in SMALLER_CROWDS if size <= largest / 1.4] + [largest]


VIEW = View(
    "Which method wins?",
    "Which method wins?",
    scene,
    [
        SHARED,
        SIZE,
        ToTry(
            {
                "What if all read the same news?": PRESETS["Same evidence"],
                "What if many just guess?": PRESETS["Wild guesses"],
            }
        ),
        Fold(
            [Presets("Kinds of crowd", PRESETS), NOISE, CONFIDENCE, OUTLIERS, SHARE_TRIMMED, RULE, QUESTION_COUNT, SEED]
        ),
    ],
)
