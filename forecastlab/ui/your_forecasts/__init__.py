"""The views of the Your forecasts page."""
