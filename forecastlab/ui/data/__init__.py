"""The data control that all pages share."""

from forecastlab.ui.data.choice import DATA, chose_data, example
from forecastlab.ui.data.control import data_control

__all__ = ["DATA", "chose_data", "data_control", "example"]
