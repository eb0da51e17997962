"""The compute module: scores, calibration, crowds, rankings and tournaments. Arrays in, numbers out."""
