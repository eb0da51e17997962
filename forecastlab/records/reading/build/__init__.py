"""The table that a whole reading states. Nothing here guesses, and no column that the reading leaves out counts."""
