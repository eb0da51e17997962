"""Proposing a reading. Each step looks at the sheet and the reading so far, and yields guesses; it changes nothing."""
