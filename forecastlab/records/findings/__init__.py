"""A result in, plain sentences out. Pages, rooms, the report and the terminal each escape them in their own way."""

from html import escape
from typing import NamedTuple

from forecastlab.core.wording import wrapped


class Finding(NamedTuple):
    headline: str
    explanation: str = ""


class Answers(dict[str, Finding]):
    """A finding for each question. It prints as prose."""

    def __repr__(self) -> str:
        return "\n\n".join(f"{question}\n{wrapped(*finding, indent='  ')}" for question, finding in self.items())

    def _repr_html_(self) -> str:
        return "".join(
            f"<h4>{escape(question)}</h4><p><strong>{escape(headline)}</strong> {escape(explanation)}</p>"
            for question, (headline, explanation) in self.items()
        )
