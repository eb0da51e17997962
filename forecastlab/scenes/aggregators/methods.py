"""The methods in words, for every view of the playground."""

import pandas as pd

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.recommendation import LABELS
from forecastlab.core.wording import percent
from forecastlab.scenes.scene import Table

PLACES = 4
MAIN_METHODS = ("mean", "median", "neyman")
GLOSSARY = "\n".join(f"- **{method.label}.** {method.summary}" for method in AGGREGATORS.values())


def method_table(by_method: pd.DataFrame) -> Table:
    return Table(by_method.rename(index=LABELS).rename_axis("Method"))


def chance(value: float) -> str:
    """A percentage to one decimal, without a needless .0."""
    return percent(value, 1).replace(".0%", "%")
