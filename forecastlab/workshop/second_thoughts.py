"""What a discussion did to the scores of a round: Brier scores, or a range's points."""

from typing import Any, NamedTuple

import pandas as pd

from forecastlab.core.scores import brier_score
from forecastlab.workshop.ranges import range_points

FIRST = "_at_first"
"""Ends the name of a column that holds first estimates."""


class SecondThoughts(NamedTuple):
    """Over the answers that were given both times. Each score is a mean, under "First" and "Second"."""

    scores: pd.DataFrame
    """Of "Individuals" and of "The crowd"."""
    people: dict[Any, dict[Any, float]]
    """By name, with the share of their answers that `changed`."""
    changed: float
    of_ranges: bool


def second_thoughts(sheet: pd.DataFrame) -> SecondThoughts | None:
    """None if no answer with a known result was given both times."""
    of_ranges = "low" in sheet
    second, result = (["low", "high"], "truth") if of_ranges else (["probability"], "outcome")
    first, rule = [name + FIRST for name in second], range_points if of_ranges else brier_score
    if (rows := sheet.dropna(subset=[*first, result])).empty:
        return None

    def scored(answers: pd.DataFrame) -> pd.DataFrame:
        estimates = {"First": first, "Second": second}
        return pd.DataFrame({when: rule(*answers[[*ends, result]].to_numpy().T) for when, ends in estimates.items()})

    own = scored(rows).assign(changed=(rows[first].to_numpy() != rows[second].to_numpy()).any(axis=1))
    crowd = rows.groupby("number")[[*first, *second, result]].agg("median" if of_ranges else "mean")
    # Each question counts once for both, or skips would set the two apart.
    typical = own.groupby(rows["number"].to_numpy()).mean().mean()
    scores = pd.DataFrame({"Individuals": typical.drop("changed"), "The crowd": scored(crowd).mean()}).T
    people = own.groupby(rows["forecaster"].to_numpy()).mean().to_dict("index")
    return SecondThoughts(scores, people, float(own["changed"].mean()), of_ranges)
