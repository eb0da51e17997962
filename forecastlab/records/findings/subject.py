"""Whom a sentence is about. The only forecaster of a personal log is called "You"."""

from typing import NamedTuple

IRREGULAR = {"is": "are", "has": "have", "was": "were", "does": "do"}


class Subject(NamedTuple):
    name: str

    @property
    def is_reader(self) -> bool:
        return self.name == "You"

    @property
    def mid_sentence(self) -> str:
        return "you" if self.is_reader else self.name.replace("The ", "the ", self.name.startswith("The "))

    @property
    def they(self) -> str:
        return "you" if self.is_reader else "they"

    @property
    def their(self) -> str:
        return "your" if self.is_reader else "their"

    def does(self, predicate: str) -> str:
        """The subject, and a predicate that starts with a verb in the third person.

        >>> Subject("Ann").does("is bold"), Subject("You").does("is bold"), Subject("You").does("leans no")
        ('Ann is bold', 'You are bold', 'You lean no')
        """
        verb, _, rest = predicate.partition(" ")
        verb = IRREGULAR.get(verb, verb.removesuffix("s")) if self.is_reader else verb
        return f"{self.name} {verb} {rest}".rstrip()
