"""A result in, plain sentences out. Pages, rooms, the report and the terminal each escape them in their own way."""

from typing import NamedTuple


class Finding(NamedTuple):
    headline: str
    explanation: str = ""
