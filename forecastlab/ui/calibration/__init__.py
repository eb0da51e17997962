"""The views of the Calibration Plots page."""
