"""Room codes, facilitators' keys, and the names and tokens of participants."""

import hashlib
import secrets
import unicodedata

from forecastlab.core.checks import InputError

ALPHABET = "23456789BCDFGHJKMNPQRSTVWXYZ"
"""Nothing that is easily misread, and no vowels to spell words with."""
CODE_LENGTH = 8
KEY_LENGTH = 24
MIN_TOKEN_LENGTH = 16
MAX_NAME_LENGTH = 24
SIMULATED = "Simulated"
"""Starts the name of every simulated participant and of nobody else, so the label goes wherever the data goes."""


def random_text(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def grouped(text: str) -> str:
    """In fours, to read aloud or copy by hand.

    >>> grouped("BCDF2345")
    'BCDF-2345'
    """
    return "-".join(text[start : start + 4] for start in range(0, len(text), 4))


def as_typed(text: str) -> str:
    """A code or key, forgiving letter case, spaces and dashes.

    >>> as_typed(" bcdf-2345")
    'BCDF2345'
    """
    return "".join(filter(str.isalnum, text)).upper()


def digest(secret: str, scope: str) -> str:
    """What the store keeps of a secret. Secrets are long and random, so a quick hash is enough.

    With the room as its scope, one browser's entries in two rooms cannot be matched.
    """
    return hashlib.sha256(f"{scope}:{secret}".encode(errors="replace")).hexdigest()


def one_line(text: str, what: str, longest: int) -> str:
    """Text with single spaces, and without the invisible characters that could disguise it."""
    line = " ".join("".join(filter(str.isprintable, " ".join(text.split()))).split())
    if not 1 <= len(line) <= longest:
        raise InputError(f"{what} must have from 1 to {longest} characters; got {len(line):,}.")
    return line


def free_name(name: str, taken: list[str]) -> str:
    name = one_line(name, "A name", MAX_NAME_LENGTH)
    if _folded(name).startswith(_folded(SIMULATED)):
        raise InputError(f"Names that start with “{SIMULATED}” are kept for simulated participants.")
    if _folded(name) in map(_folded, taken):
        raise InputError("Someone in this room already has that name. Add an initial, or choose another.")
    return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
