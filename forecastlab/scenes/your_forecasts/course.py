"""One question's forecasts through time."""

import pandas as pd

from forecastlab.core.wording import counted, percent, short
from forecastlab.records.analysis.course import Course, course_of, most_updated, options_of
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Scene, View
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.style import Figure

MOST_LISTED = 2_000
MOST_NAMED = 4
ENDINGS = {1.0: "It happened", 0.0: "It did not happen"}
_LOOKS = [look for look in style.SERIES if look[0] != style.CROWD]


def menus(given: Given) -> list[Setting[str]]:
    dataset, hint = given.data, "Those whose forecasts moved most come first."
    question = dataset.menu("Question", "course", dataset.compute(most_updated, MOST_LISTED), help=hint)
    options = dataset.compute(options_of, given[question])
    return [question, *([dataset.menu("Option", "course_option", options)] if options else [])]


def scene(given: Given) -> Scene:
    course = given.data.compute(course_of, *(given[menu] for menu in menus(given)))
    return Scene("", course_of_a_question(course), course_chart(course))


def course_of_a_question(course: Course) -> Finding:
    mean = course.mean["probability"].dropna()
    who = "The forecast" if course.forecasters == 1 else "The average forecast"
    what = f" for “{short(course.option)}”" if course.option else ""
    return Finding(
        f"{who}{what} began at {percent(mean.iloc[0])} and ended at {percent(mean.iloc[-1])}. "
        f"{ENDINGS.get(course.outcome, 'The question is still open')}.",
        f"It ranged from {percent(mean.min())} to {percent(mean.max())}. "
        f"{counted(course.forecasters, 'forecaster')} made {counted(course.updates, 'forecast')} of "
        f"“{short(course.question, 160)}”. Each stands until its author changes or withdraws it.",
    )


def course_chart(course: Course) -> Figure:
    """A stepped line a forecaster, named if they are few, under their mean; and a star for what happened."""
    named = len(course.lines) <= MOST_NAMED
    traces = []
    for place, (name, line) in enumerate(course.lines.items()):
        colour, _, dash = _LOOKS[place] if named else (style.faded(style.NEUTRAL, 0.5), "", "solid")
        trace = _steps(line, style.literal(name, 28), colour, dash, 2 if named else 1.2)
        others = {"name": "Each forecaster", "legendgroup": "each", "showlegend": place == 0}
        traces.append(trace if named else trace | others)
    if course.forecasters > 1:
        traces.append(_steps(course.mean, "Their average", style.faded(style.CROWD, 0.6 if named else 1), "solid", 4))
    end = str(course.mean["time"].iloc[-1])
    if ending := ENDINGS.get(course.outcome):
        star = {"symbol": "star", "size": 18, "cliponaxis": False, "hoverinfo": "name"}
        traces.append(style.points([end], [course.outcome], ending, style.IDEAL, **star))
    y_axis = style.axis("Forecast", **style.PROBABILITY_AXIS | {"range": [-0.05, 1.05]})
    return style.figure(traces, style.axis("", type="date", nticks=6), y_axis, height=360, showlegend=True)


def _steps(line: pd.DataFrame, name: str, colour: str, dash: str, width: float) -> style.Spec:
    hover = f"{name}<br>%{{y:.0%}} from %{{x}}<extra></extra>"
    times, p = line["time"].astype("str").tolist(), line["probability"].to_numpy()
    trace = style.line(times, p, name, colour, dash=dash, width=width, hovertemplate=hover)
    trace["line"]["shape"] = "hv"
    return trace


VIEW = View("Through time", "Through time", scene, menus, data=True)
