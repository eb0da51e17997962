"""What to say instead: a correction from the forecaster's own record."""

import numpy as np

from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.core.checks import InputError
from forecastlab.core.fitting import FOLDS
from forecastlab.core.wording import percent
from forecastlab.records.analysis.track_records import TrackRecord, open_forecasts_corrected
from forecastlab.records.findings import Finding
from forecastlab.records.findings import track_record as said
from forecastlab.scenes import style
from forecastlab.scenes.forecaster import CONFIDENCE, FORECASTS, TIMID
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Download, Part, Scene, Table, View
from forecastlab.scenes.settings import RULE, Text, Values
from forecastlab.scenes.style import Figure
from forecastlab.scenes.typed_crowd import read_crowd
from forecastlab.scenes.whose import FORECASTERS, Chosen, one_forecaster

NEW = Text(
    "new_forecasts", "New forecasts to correct", "25, 75, 98", "Percentages or fractions.", 2000, 68, private=True
)
TO_TRY: dict[str, Values] = {
    **TIMID,
    "What if they are just right?": {CONFIDENCE: 1.0},
    "With 30 forecasts?": {FORECASTS: 30},
}
METHOD = rf"""
Nothing is changed unless the calibration test finds a fault. If it does, a forecast $p$ becomes $q$, with
$\operatorname{{logit}} q = a + b \operatorname{{logit}} p + c \ln 4p(1 - p)$: beta calibration (Kull, Silva Filho and
Flach 2017). The fit is pulled toward leaving the forecasts alone, so a short record moves them only a little.

**Held out** means that the forecasts are dealt into {FOLDS} parts, and each is corrected by a test and a fit that saw
only the others.
"""


def scene(given: Given) -> Scene:
    chosen, rule = Chosen.of(given), given[RULE]
    fix: Recalibration = chosen.compute(TrackRecord.recalibration, rule)
    call = f"record.recalibration({rule!r})" if chosen.source else f"fl.recalibrate(p, y, rule={rule!r})"
    table = Table(
        fix.table([0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95]).map(percent).rename(columns=str.title).set_index("Feel")
    )
    return Scene(
        f"{chosen.introduction} If their numbers are off in a steady way, their own record can put that right.",
        said.what_to_say(chosen.subject, fix, rule),
        correction_chart(fix, said.telling_feeling(fix)),
        f"The correction is for future forecasts. {chosen.what_is_drawn}",
        Details(METHOD, fix.table, f"{chosen.code}\nfix = {call}\nprint(fix({said.telling_feeling(fix)}), fix.before)"),
        more=lambda: [table, *(_corrected(given, chosen, fix) if fix.needed else ())],
    )


def _corrected(given: Given, chosen: Chosen, fix: Recalibration) -> list[Part]:
    """The forecasts that the visitor types, and those still open in the data set."""
    try:
        pairs = fix.table(read_crowd(given[NEW]).forecasts).map(percent).to_numpy()
        parts: list[Part] = [NEW, f"Say instead: {', '.join(map(' → '.join, pairs))}."]
    except InputError as error:
        parts = [NEW, Finding("These cannot be read.", str(error))]
    if chosen.source and len(waiting := chosen.source.compute(open_forecasts_corrected, chosen.name, fix)):
        parts.append(Download(f"Download {len(waiting):,} open forecasts, corrected", lambda: waiting, "corrected.csv"))
    return parts


def correction_chart(fix: Recalibration, marked: float) -> Figure:
    feel, say = np.linspace(0.005, 0.995, 100), float(fix(marked))
    traces = [
        style.line([0, 1], [0, 1], "Left alone", style.NEUTRAL, dash="dot", width=2, hoverinfo="skip"),
        style.line(
            feel, fix(feel), "Corrected", style.IDEAL, hovertemplate="Feel %{x:.0%}, say %{y:.0%}<extra></extra>"
        ),
    ]
    across, up = 12 if marked < 0.5 else -12, -115 if marked > 0.5 or (say < marked and marked > 0.1) else 60
    scale = style.PROBABILITY_AXIS | {"constrain": "domain"}
    return style.figure(
        traces,
        style.axis("What it feels like", **scale, showgrid=True),
        style.axis("What to say", **scale, scaleanchor="x"),
        height=380,
        annotations=[style.callout(marked, say, f"{marked:.0%} → {say:.0%}", style.IDEAL, across, up)],
    )


VIEW = View("Fix my calibration", "Can it be fixed?", scene, one_forecaster(TO_TRY), FORECASTERS)
