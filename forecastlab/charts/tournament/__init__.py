"""Charts of the tournament paradox."""
