"""One person's results."""

from dataclasses import replace

from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.wording import short
from forecastlab.records.analysis.person import Person
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import Finding
from forecastlab.records.findings import person as said
from forecastlab.records.findings.ranking import leaderboard_notes
from forecastlab.records.findings.track_record import calibration_verdict, what_to_say
from forecastlab.scenes import style
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import Setting
from forecastlab.scenes.style import Figure
from forecastlab.scenes.your_forecasts.common import name_menu, review_of, together

MOST_DOTS = 500
METHOD = """
**Calls** are ranked by the person's score less the mean of the others' on that question or, with nobody to compare, by
the score itself. **The trend** sets the earlier half of those questions against the later, by a *t* test at 2.5%.
It goes by the forecasts' dates, or else the questions', or else the order of the file.
"""


def menu(given: Given) -> list[Setting[str]]:
    names = review_of(given).leaderboard["forecaster"]
    return [name_menu(given, "Whose results?", "person", names)] if len(names) > 1 else []


def scene(given: Given) -> Scene:
    review, dataset = review_of(given), given.data
    name = next((given[each] for each in menu(given)), review.leaderboard["forecaster"].iloc[0])
    call = f"fl.question_scores(table, rule={review.terms.rule!r}{dataset.at_argument})"
    python = f"{dataset.code()}\nscores = {call}\nprint(scores[scores.forecaster == {name!r}])"
    details = Details(METHOD, lambda: review.person(name).calls, python)
    shown = together(scenes(review, name), details)
    return replace(shown, caption=" ".join(leaderboard_notes(review))) if review.is_personal else shown


def scenes(review: Review, name: str) -> list[Scene]:
    """With nobody else on the leaderboard there is no place to give, so progress comes first."""
    person, fix = review.person(name), review.recalibration(name)
    calls = [Scene("", Finding(title, "\n".join(lines))) for title, lines in said.best_and_worst(person).items()]
    advice = [Scene("", what_to_say(name, fix, review.terms.rule))] if fix.needed else []
    if len(review.leaderboard) == 1:
        return [progress(person), *calls, own_curve(review, name), *advice]
    place = Scene("", said.place(review, review.row_of(name)))
    return [place, *calls, own_curve(review, name), progress(person), *advice]


def own_curve(review: Review, name: str) -> Scene:
    record = review.record(name)
    curve = calibration_curve(record.p, record.y, bins=5, question=record.question)
    finding = calibration_verdict(short(name), record.calibration)
    return Scene("", finding, calibration_chart({name: curve}))


def progress(person: Person) -> Scene:
    return Scene("", said.whether_improving(person), progress_chart(person))


def progress_chart(person: Person) -> Figure:
    """The running mean of a tenth of the questions, with the mean of each year or else of each half."""
    dated = "date" in person.calls
    calls = person.calls.dropna(subset="date") if dated else person.calls
    x = calls["date"].astype("str").to_numpy() if dated else calls.index.to_numpy() + 1
    window, shown = max(len(calls) // 10, min(len(calls), 5)), slice(None, None, len(calls) // MOST_DOTS + 1)
    running = calls["difference"].rolling(window, center=True, min_periods=window // 2 + 1).mean().to_numpy()
    name = f"Running mean of {window:,}"
    traces = [style.line(x[shown], running[shown], name, style.NEUTRAL, width=2, hovertemplate="%{y:.3f}")]
    if trend := person.trend:
        part = calls["date"].dt.year if trend.by_year else calls.index >= len(calls) / 2
        means = trend.by_year or {False: trend.earlier, True: trend.later}
        ends = [end for each in means for end in (*x[part == each][[0, -1]], None)]
        levels = [level for mean in means.values() for level in (mean, mean, None)]
        traces.append(style.line(ends, levels, f"Each {'year' if trend.by_year else 'half'}", style.ACTUAL))
    title = "Score less the others'" if person.against_others else "Score"
    return style.figure(
        traces,
        style.axis("", type="date", nticks=6)
        if dated
        else style.axis("Questions, in order", tickformat=",d", nticks=6),
        style.axis(f"{title} (lower is better)"),
        height=320,
        shapes=[style.level(0)],
    )


VIEW = View("One person", "One person", scene, menu, data=True)
