"""People's own forecasts: the table, reading a file into it, its analysis, and the sentences that report it."""
