"""The views of Your forecasts, which the report shows too."""
