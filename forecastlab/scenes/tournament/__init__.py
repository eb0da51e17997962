"""The views of the Tournament Paradox."""
