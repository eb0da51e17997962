"""The views of the Tournament Paradox page."""
