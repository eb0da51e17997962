"""Test yourself: rounds of ranges or of two-choice questions, and a record that stays in the visitor's browser."""

TITLE = "Test yourself"
