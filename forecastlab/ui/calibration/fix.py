"""What to say instead: a correction from the forecaster's own record."""

import pandas as pd
import streamlit as st

from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.core.checks import InputError
from forecastlab.core.fitting import FOLDS
from forecastlab.records.analysis.track_records import TrackRecord, open_forecasts_corrected
from forecastlab.records.findings import track_record as said
from forecastlab.scenes.typed_crowd import read_crowd
from forecastlab.scenes.your_forecasts.person_charts import correction_chart
from forecastlab.ui.forecaster_settings import CONFIDENCE, FORECASTS, TIMID
from forecastlab.ui.frame import caption, draw, say, set_up
from forecastlab.ui.sections import details, download_csv
from forecastlab.ui.settings import Text, Values
from forecastlab.ui.text import problem
from forecastlab.ui.whose_forecasts import Chosen, one_forecaster_view

TITLE = "Fix my calibration"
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


def view() -> None:
    one_forecaster_view(_show, TO_TRY)


def _show(chosen: Chosen, rule: str) -> None:
    fix: Recalibration = chosen.compute(TrackRecord.recalibration, rule, chosen.seed)
    set_up(f"{chosen.introduction} If their numbers are off in a steady way, their own record can put that right.")
    finding = said.what_to_say(chosen.subject, fix, rule)
    say(finding)
    picture, words = st.columns([3, 2])
    with picture:
        draw(correction_chart(fix, said.telling_feeling(fix)), f"Chart: {finding.headline}")
    with words:
        st.table(said.corrections_in_words(fix.table([0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95])), border="horizontal")
    caption(f"The correction is for future forecasts. {chosen.what_is_drawn}")
    if fix.needed:
        _correct_new(chosen, fix)
    call = (
        f"fl.recalibrate(p, y, seed={chosen.seed}, rule={rule!r}{', question=record.question' * bool(chosen.source)})"
    )
    details(METHOD, fix.table, f"{chosen.code}\nfix = {call}\nprint(fix({said.telling_feeling(fix)}), fix.before)")


def _correct_new(chosen: Chosen, fix: Recalibration) -> None:
    try:
        typed = read_crowd(NEW()).forecasts
        caption(said.corrected_in_words(fix.table(typed)))
    except InputError as error:
        problem(str(error))
    if dataset := chosen.source:
        waiting: pd.DataFrame = dataset.compute(open_forecasts_corrected, chosen.name, fix)
        if len(waiting):
            download_csv(f"Download {len(waiting):,} open forecasts, corrected", lambda: waiting, "corrected.csv")
