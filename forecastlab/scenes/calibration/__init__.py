"""The views of Calibration Plots."""
