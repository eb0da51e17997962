"""What to say instead: a correction from the forecaster's own record, folded away under their curve."""

from forecastlab.core.checks import InputError
from forecastlab.core.wording import percent
from forecastlab.records.analysis.track_records import TrackRecord, open_forecasts_corrected
from forecastlab.records.findings import Finding
from forecastlab.records.findings.track_record import what_to_say
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Download, Fold, Part, Table
from forecastlab.scenes.settings import RULE, Text
from forecastlab.scenes.typed_crowd import read_crowd
from forecastlab.scenes.whose import Chosen

TITLE = "Fix my calibration"
NEW = Text(
    "new_forecasts", "New forecasts to correct", "25, 75, 98", "Percentages or fractions.", 2000, 68, private=True
)


def fold(given: Given, chosen: Chosen) -> Fold:
    return Fold(lambda: _parts(given, chosen), "Can it be fixed?", TITLE)


def _parts(given: Given, chosen: Chosen) -> list[Part]:
    fix = chosen.compute(TrackRecord.recalibration, given[RULE])
    table = fix.table([0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95]).map(percent)
    table = table.set_axis(["Feel", "Say" if fix.needed else "Best guess, not advised"], axis=1).set_index("Feel")
    parts: list[Part] = [what_to_say(chosen.subject, fix, given[RULE]), Table(table), RULE]
    if not fix.needed:
        return parts
    try:
        pairs = fix.table(read_crowd(given[NEW]).forecasts).map(percent).to_numpy()
        parts += [NEW, f"Say instead: {', '.join(map(' → '.join, pairs))}."]
    except InputError as error:
        parts += [NEW, Finding("These cannot be read.", str(error))]
    if chosen.source and len(waiting := chosen.source.compute(open_forecasts_corrected, chosen.name, fix)):
        parts.append(Download(f"Download {len(waiting):,} open forecasts, corrected", lambda: waiting, "corrected.csv"))
    return parts
