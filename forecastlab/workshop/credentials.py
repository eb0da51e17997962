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
MAX_TITLE_LENGTH = 60
CODE_ROUNDS = 20_000
"""Of hashing, which make it slow to search for a key that gives someone else's code."""
SIMULATED = "Simulated"
"""Starts the name of every simulated participant and of nobody else, so the label goes wherever the data goes."""


def new_key() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(KEY_LENGTH))


def code_of(key: str) -> str:
    """A code follows from its key, so that even a server which has forgotten the room gives it to nobody else."""
    number = int.from_bytes(hashlib.pbkdf2_hmac("sha256", as_typed(key).encode(), b"room code", CODE_ROUNDS))
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(CODE_LENGTH))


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


def checked_name(name: str) -> str:
    name = one_line(name, "A name", MAX_NAME_LENGTH)
    if folded(name).startswith(folded(SIMULATED)):
        raise InputError(f"Names that start with “{SIMULATED}” are kept for simulated participants.")
    return name


def folded(name: str) -> str:
    """The same for names that would be taken for each other."""
    return unicodedata.normalize("NFKC", name).casefold()
