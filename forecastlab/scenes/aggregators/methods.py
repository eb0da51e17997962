"""The methods as a list and as a table, for every view of the playground."""

import pandas as pd

from forecastlab.core.aggregation import scoring
from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.scenes.scene import Table

GLOSSARY = "\n".join(f"- **{method.label}.** {method.summary}" for method in AGGREGATORS.values())


def labelled(by_method: pd.DataFrame) -> pd.DataFrame:
    return by_method.rename_axis("method").reset_index()


def method_table(by_method: pd.DataFrame) -> Table:
    return Table(by_method.rename(index=scoring.LABELS).rename_axis("Method"))
