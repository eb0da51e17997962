"""What a breakdown says."""

import pandas as pd

from forecastlab.core.wording import counted, gap_size, interval, score, short
from forecastlab.records.analysis.breakdown import OTHER_QUESTIONS, PEOPLE, SAME_QUESTIONS, Breakdown
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import HELD, score_name

HOW = {
    PEOPLE: "People are compared on the questions that their groups share.",
    SAME_QUESTIONS: "Parts are compared question by question, so they can differ though their intervals overlap.",
    OTHER_QUESTIONS: "A part can score well just because its questions are easy.",
}


def by_part(result: Breakdown, rule: str) -> Finding:
    by, shown, part = short(result.by), result.largest.sort_values("score", kind="stable"), result.clearest
    if len(shown) == 1:
        return Finding(f"By {by}, every forecast falls under “{short(shown['part'].iloc[0])}”.")
    best, worst = (f"{score(row['score'])} for {_named(result, row)}" for _, row in shown.iloc[[0, -1]].iterrows())
    among = f"Among the {len(shown)} largest of {len(result.parts):,} parts, the" * (len(shown) < len(result.parts))
    lines = [f"{among or 'The'} {score_name(rule)} runs from {best} to {worst}; lower is better."]
    if part is None:
        headline = f"By {by}, there are too few {'people' if result.compares == PEOPLE else 'questions'} to compare."
    else:
        name, others = f"“{short(part['part'])}”", result.parts["part"].drop(part.name)
        rest = f"“{short(others.iloc[0])}”" if len(others) == 1 else "the rest"
        headline = f"By {by}, {name} did {part['verdict']} than {rest}, by more than luck explains."
        if part["verdict"] == "unclear":
            headline = f"By {by}, the differences could be luck."
        side = "below" if part["difference"] < 0 else "above"
        low, high = sorted(part[["difference_low", "difference_high"]] * (-1 if side == "below" else 1))
        lines.append(
            f"{name} scored {gap_size(part['difference'])} {side} {rest} (95% interval {interval(low, high)})."
        )
    lines += [HOW[result.compares], *["Every forecast is scored, updated or not."] * result.every_forecast]
    return Finding(headline, " ".join([*lines, *[HELD] * (rule == "log")]))


def parts_in_words(result: Breakdown, most: int) -> pd.DataFrame:
    parts, unit = result.parts.head(most), "people" if result.compares == PEOPLE else "questions"
    gaps = map(interval, parts["difference_low"], parts["difference_high"])
    columns = {unit.title(): parts[unit], "Score": parts["score"].map(score), "Less the rest's, 95%": [*gaps]}
    columns["Verdict"] = parts["verdict"]
    return pd.DataFrame({f"By {short(result.by)}": parts["part"].map(short), **columns})


def _named(result: Breakdown, part: pd.Series) -> str:
    size = f" ({counted(part['people'], 'forecaster')})" if result.compares == PEOPLE else ""
    return f"“{short(part['part'])}”{size}"
