"""Guided lessons: guess, then see. They are words and settings over the pages' own results and charts."""

from forecastlab.ui.lessons.player import LESSONS, lesson_list, lesson_view

__all__ = ["LESSONS", "lesson_list", "lesson_view"]
