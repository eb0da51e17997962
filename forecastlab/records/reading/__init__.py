"""From bytes to `sheets`; `suggest` proposes a reading of them, and `build` makes the table that a reading states."""
