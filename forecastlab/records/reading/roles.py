"""The columns of a sheet, handed out to their roles one at a time."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from forecastlab.records.corrections import ABOUT, COLUMN_ROLES, AmbiguityError, Corrections
from forecastlab.records.reading import odd_rows, vocabulary
from forecastlab.records.reading.ledger import Ledger
from forecastlab.records.reading.profile import Profile
from forecastlab.records.reading.sheet import Sheet

_MOST_NAMESAKES = 10


class Roles:
    """`corrections` is what the user said; `understood` is that and whatever has been settled since."""

    def __init__(self, sheet: Sheet, corrections: Corrections, rows: Ledger | None = None) -> None:
        self.sheet, self.corrections = sheet, corrections
        self.rows = rows or Ledger(len(sheet.rows))
        """Why a row holds no forecast."""
        odd_rows.mark(sheet, self.rows)
        self.look_again()
        self.understood = replace(corrections, header_row=sheet.header_row)
        self.left_out: dict[str, str] = {}
        """Columns that look like forecasts or outcomes, and why they are not."""
        self.averages: list[str] = []
        """Columns of forecasts that are the mean of the others."""
        self.option_outcomes: list[str] = []
        """A yes/no column for each option, in place of one outcome."""
        self.warnings: list[str] = []
        self._plain = {name: vocabulary.plain(name) for name in sheet.names}
        self._role: dict[str, str] = {}
        for role in COLUMN_ROLES:
            if (value := getattr(corrections, role)) is not None:
                names = value if isinstance(value, tuple) else [value]
                self.assign(role, *(name and sheet.require(name) for name in names))

    def look_again(self) -> None:
        """At the values, without the rows that have been set aside."""
        usable = self.rows.counted
        self.profile = Profile(self.sheet, usable if usable.any() else ~usable, self.corrections.missing)

    def assign(self, role: str, *names: str) -> None:
        """Give the role to these columns in place of any others; with none, leave it open."""
        self._role = {name: own for name, own in self._role.items() if own != role} | dict.fromkeys(names, role)
        self.settle(**{role: names if ABOUT[role]["multiple"] else next(iter(names), None)})

    def settle(self, **settings: Any) -> None:
        self.understood = replace(self.understood, **settings)

    def of(self, role: str) -> list[str]:
        value = getattr(self.understood, role)
        return [name for name in (value if isinstance(value, tuple) else [value]) if name]

    def one(self, role: str) -> str | None:
        return next(iter(self.of(role)), None)

    def role_of(self, name: str) -> str:
        return "outcome" if name in self.option_outcomes else self._role.get(name, "ignore")

    def is_open(self, role: str) -> bool:
        """Whether nobody has said which column it is, or that there is none."""
        return getattr(self.understood, role) is None

    @property
    def free(self) -> list[str]:
        taken = {*self._role, *self.left_out, *self.option_outcomes}
        return [name for name in self.sheet.names if name not in taken]

    @cached_property
    def score_columns(self) -> set[str]:
        """Those named after another column and a score, such as "Ann Brier" beside "Ann"."""
        words = {name: vocabulary.words_in(name) for name in self.sheet.names}
        titles, score = set(words.values()), "|".join(sorted(vocabulary.SCORES, key=len, reverse=True))
        rests = {name: re.sub(rf"^(?:{score}) | (?:{score})$", "", own) for name, own in words.items()}
        return {name for name, rest in rests.items() if rest != words[name] and rest in titles}

    def plain(self, name: str) -> str:
        return self._plain[name]

    def has_usual_name(self, kind: str, name: str) -> bool:
        return self._plain[name] in vocabulary.USUAL_NAMES[kind]

    def named(self, kind: str) -> list[str]:
        """The free columns with a usual name for that kind of content, the most usual first."""
        usual = vocabulary.USUAL_NAMES[kind]
        found = [name for name in self.free if self._plain[name] in usual]
        return sorted(found, key=lambda name: usual.index(self._plain[name]))[:_MOST_NAMESAKES]

    def the_only(self, role: str, candidates: list[str], question: str | None = None) -> str:
        """The first, if any others hold just the same. Otherwise the user is asked."""
        first = self.profile.labels(candidates[0])
        if any((self.profile.labels(name) != first).any() for name in candidates[1:]):
            raise self.which(role, candidates, question)
        return candidates[0]

    def which(self, role: str, candidates: list[str], question: str | None = None) -> AmbiguityError:
        """A question that shows the candidates' values. "" among them stands for none."""
        question = question or f"Which column holds the {role}"
        shown = self.profile.all_shown([name for name in candidates if name])
        return AmbiguityError(f"{question}: {shown}{', or none' if '' in candidates else ''}?", role, candidates)
