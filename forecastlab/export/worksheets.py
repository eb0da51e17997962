"""A lesson on paper, made from its own steps: a sheet for students, and a key for the teacher."""

import random
from collections.abc import Iterator
from typing import Any

from forecastlab.export.saved import TEMPLATES, plotly_script
from forecastlab.scenes.tours import TOURS
from forecastlab.workshop.range_questions import range_lesson

RANGES = "ranges"
LESSONS = {name: tour.title for name, tour in TOURS.items()} | {RANGES: "Ranges that you are 90% sure of"}


def worksheet(name: str, *, is_key: bool, in_site: bool = False) -> str:
    """As HTML, with Plotly inside it unless the site has that beside it."""
    title = f"Key: {LESSONS[name]}" if is_key else LESSONS[name]
    steps = list(_range_steps() if name == RANGES else _tour_steps(name, is_key))
    inline = [] if in_site else [plotly_script()]
    return TEMPLATES.get_template("export/worksheet.html").render(
        title=title, steps=steps, is_key=is_key, inline=inline
    )


def _tour_steps(name: str, is_key: bool) -> Iterator[dict[str, Any]]:
    for step in (work_out() for work_out in TOURS[name].steps):
        low, high = (step.scale.words(end * step.scale.unit) for end in step.scale[:2])
        asked = {"question": step.question, "help": step.background, "blanks": [f"My guess ({low} to {high})"]}
        yield asked | {"figure": step.picture(is_key), "answer": " ".join(step.reveal()), "moral": step.moral}


def _range_steps() -> Iterator[dict[str, Any]]:
    """Always the same questions, so that a key fits every sheet."""
    for each in range_lesson(random.Random(0)):
        blanks = [f"{end} ({each.unit})" for end in each.form.get("ends", ("Low", "High"))]
        start = [f"Start from {low:,} to {high:,}." for low, high in filter(None, [each.form.get("start")])]
        asked = {"question": each.text, "help": " ".join([each.form["advice"], *start]), "blanks": blanks}
        yield asked | {"figure": None, "answer": each.solution, "moral": f"{each.form['title']}. {each.form['advice']}"}
