"""What 90% ranges say about one person or a class, in words and charts. The tables are those of `workshop.ranges`."""

import numpy as np
import pandas as pd

from forecastlab.core.calibration.verdict import NO_EVIDENCE
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.wording import counted, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.style import ACTUAL, IDEAL, SUBJECTIVE, WINNER, Figure
from forecastlab.workshop.ranges import (
    LEVEL,
    Hits,
    HitsChange,
    amount,
    doublings,
    held,
    hits,
    range_points,
    range_verdict,
)

POINTS = "A range costs a point for each doubling from low to high, and 20 for each doubling that it misses by."
FACTORS = (1.1, 1.25, 1.5, 2, 4, 10, 100, 1000)
"""For ticks on an axis of multiples of the truth."""


def own_hits(tally: Hits) -> Finding:
    return Finding(
        f"{tally.held:,} of your {counted(tally.ranges, 'range')} held the truth, against the "
        f"{amount(round(LEVEL * tally.ranges, 1))} expected.",
        f"{_misses(tally)}You averaged {tally.points:.1f} points, and lower is better. {POINTS}",
    )


def own_verdict(ranges: pd.DataFrame) -> Finding:
    test = range_verdict(is_held := held(ranges))
    so_far = f"{is_held.sum():,} of {len(ranges):,} have held the truth, which is {percent(is_held.mean())}."
    if test.verdict != NO_EVIDENCE:
        fault = "narrow" if test.verdict == "overconfident" else "wide"
        return Finding(f"You are {test.verdict}: your ranges are too {fault}.", f"{so_far} Luck does not explain it.")
    wait = f" About {test.more_answers:,.0f} more like these would show a fault." * (test.more_answers < np.inf)
    return Finding("So far, luck could explain your hits and misses.", so_far + wait)


def class_hits(ranges: pd.DataFrame) -> Finding:
    tally = hits(ranges)
    return Finding(
        f"The class was 90% sure, and its ranges held the truth {_share(tally)} of the time.",
        f"That is {tally.held:,} of {counted(tally.ranges, 'range')}. {_misses(tally)}".strip(),
    )


def own_change(before: pd.DataFrame, after: pd.DataFrame) -> Finding:
    if before.empty or after.empty:
        return Finding("You did not give ranges both before and after, so there is nothing to compare.")
    first, now = hits(before), hits(after)
    return Finding(
        f"Before, {first.held:,} of your {counted(first.ranges, 'range')} held the truth. Now {now.held:,} of "
        f"{now.ranges:,} did.",
        f"Your points went {_moved(first, now)}. Over a round or two, luck has a large say.",
    )


def class_change(change: HitsChange | None) -> Finding:
    if change is None:
        return Finding("Nobody gave ranges both before and after, so there is nothing to compare.")
    judgement = f"luck alone would move it so far {percent(change.p_value)} of the time, so no change is shown"
    if change.p_value <= SIGNIFICANCE:
        judgement = f"that {'rise' if change.shift > 0 else 'fall'} is more than luck"
    return Finding(
        f"Before, the class's ranges held the truth {_share(change.before)} of the time. Now it is "
        f"{_share(change.after)}.",
        f"Among the {counted(change.people, 'participant')} who played both, {judgement}. Points, which also count "
        f"against a wide range, went {_moved(change.before, change.after)}.",
    )


def ranges_in_review(ranges: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A table, and a remark for each of its rows. They need each `question` in words, and its `unit` if it has one."""
    marks = held(ranges).map({True: "✓", False: "✗"})
    points = [f"{each:.1f}" for each in range_points(ranges["low"], ranges["high"], ranges["truth"])]
    remarks = [
        f"You said {amount(low)} to {amount(high)}. It is {amount(truth, unit)}."
        for low, high, truth, unit in ranges.reindex(columns=["low", "high", "truth", "unit"], fill_value="").to_numpy()
    ]
    return pd.DataFrame({"Question": ranges["question"], "Held": marks, "Points": points}, dtype=object), remarks


def ranges_chart(ranges: pd.DataFrame, height: int = 380, type_size: int = 13) -> Figure:
    """A line for each range. One question keeps its own unit; several are drawn as multiples of their truths."""
    ends, truths, font = ranges[["low", "high"]].to_numpy(float), ranges["truth"].to_numpy(float), {"size": type_size}
    # The window leaves out the wildest ends, which would squeeze the rest into a corner.
    if ranges["question"].nunique() == 1:
        truth, inner = truths[0], np.quantile(ends, [0.05, 0.95], method="nearest")
        least, most = min(inner[0], truth), max(inner[1], truth)
        is_log = 0 < 20 * least < most
        window = np.log10([least, most]) if is_log else np.array([least, most])
        window += np.array([-0.08, 0.08]) * (np.ptp(window) or 1)
        x = style.axis("Each line is one person's range", type="log" if is_log else "linear", range=window)
        x |= {"tickformat": ",~r" if most >= 10_000 else "~r", "nticks": 5} | (
            {"dtick": int(np.ptp(window) / 4) + 1} if is_log else {}
        )
        ends, mark = ends.clip(*(10**window if is_log else window)), np.log10(truth) if is_log else truth
    else:
        ends, truth, mark = doublings(ends) - doublings(truths)[:, None], 0, 0
        last = np.searchsorted(np.log2(FACTORS), np.quantile(abs(ends), 0.9)).clip(1, len(FACTORS) - 1)
        near, far = FACTORS[last - 1 : last + 1]
        ticks, window = np.log2([1 / far, 1 / near, 1, near, far]), np.array([-1.15, 1.15]) * np.log2(far)
        words = [f"1/{far:,}", f"1/{near}", "=", f"×{near}", f"×{far:,}"]
        x = style.axis("Each line is a range, against its truth", range=window, tickvals=ticks, ticktext=words)
        ends = ends.clip(*window)
    is_held = held(ranges).to_numpy()
    # Misses go at the bottom and the top, so that the share of hits shows as a share of the height.
    rows = np.lexsort([ends.sum(axis=1), (ends[:, 0] > truth) * 1 - (ends[:, 1] < truth)]).argsort()
    width = float(np.clip(0.6 * (height - 120) / len(ends), 1, 14))
    traces = [
        style.line(
            np.column_stack([ends[chosen], np.full(chosen.sum(), np.nan)]).ravel(),
            rows[chosen].repeat(3),
            f"{name}: {chosen.sum():,}",
            colour,
            width=width,
            hoverinfo="skip",
        )
        # A range with no width, or wholly outside the window, still shows by its ends.
        | {
            "mode": "lines+markers",
            "marker": {"symbol": "line-ns-open", "size": max(width - 2, 2)},
            "cliponaxis": False,
        }
        for name, colour, chosen in (("Held it", ACTUAL, is_held), ("Missed", WINNER, ~is_held))
    ]
    y = style.axis("", visible=False, range=[-1, len(ends)])
    legend = {"orientation": "h", "x": 0, "y": 1.08, "yanchor": "bottom", "font": font}
    drawn = style.figure(traces, x | {"tickfont": font}, y, height=height, font=font, legend=legend, showlegend=True)
    return style.changed(drawn, (), [style.vertical(truth, IDEAL, "solid")], [style.above(mark, "<b>The truth</b>")])


def change_chart(change: HitsChange) -> Figure:
    rounds, font = (change.before, change.after), {"size": 16}
    bars = style.bars([0, 1], [each.held / each.ranges for each in rounds], "Held the truth", ACTUAL, hoverinfo="skip")
    x = style.axis("", tickvals=[0, 1], ticktext=["Before", "After"], tickfont=font)
    y = style.axis("Ranges that held the truth", range=[0, 1.05], tickformat=".0%", dtick=0.25, tickfont=font)
    drawn = style.figure([bars | {"text": list(map(_share, rounds)), "width": 0.5}], x, y, font=font)
    return style.changed(drawn, (), [style.level(LEVEL, SUBJECTIVE)], [style.beside(LEVEL, "90% sure")])


def _share(tally: Hits) -> str:
    return percent(tally.held / tally.ranges)


def _misses(tally: Hits) -> str:
    sides = [f"{side} {count:,}" for side, count in (("above", tally.above), ("below", tally.below)) if count]
    return f"The truth lay {' and '.join(sides)} of them. " if sides else ""


def _moved(before: Hits, after: Hits) -> str:
    return f"from {before.points:.1f} to {after.points:.1f}, where lower is better"
