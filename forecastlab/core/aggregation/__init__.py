"""Combining a crowd's forecasts into one, and finding out which way of doing so works."""
