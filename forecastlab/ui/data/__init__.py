"""The data control that all pages share."""

from forecastlab.ui.data.choice import chose_data
from forecastlab.ui.data.control import data_control

__all__ = ["chose_data", "data_control"]
