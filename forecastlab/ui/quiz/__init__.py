"""Test yourself: rounds of two-choice questions, and a record that stays in the visitor's browser."""

TITLE = "Test yourself"
