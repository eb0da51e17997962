"""Whether things happen as often as a forecaster says."""
