"""Test yourself: rounds of ranges or of two-choice questions, and a record that stays in the visitor's browser."""

TITLE = "Test yourself"
ANSWERING = ("quiz/sides.js", "quiz/sides.css", "quiz/range.js", "quiz/range.css")
"""The two ways to answer, which a room's card offers too."""
