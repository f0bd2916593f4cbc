"""Splits text into words and finds their rows, as `src/words.rs` does. Change both together."""

import re
import unicodedata
from collections.abc import Container

WORD = re.compile(r"c\+\+|[cf]#|[^\W_]+(?:'[^\W_]+)*")
CLITIC = re.compile(r"'(?:s|m|d|ll|re|ve)$")
ENDINGS = [
    ("s", ""), ("es", ""), ("ies", "y"),
    ("ed", "e"), ("ed", ""), ("ied", "y"),
    ("ing", "e"), ("ing", ""),
    ("ly", ""), ("ily", "y"),
    ("er", "e"), ("er", ""), ("ier", "y"),
    ("est", "e"), ("est", ""), ("iest", "y"),
    ("ise", "ize"), ("ised", "ize"), ("ising", "ize"), ("isation", "ization"), ("our", "or"),
]  # fmt: skip
SHORTEST_STEM = 3


def split(text: str) -> list[str]:
    letters = unicodedata.normalize("NFD", text.lower().replace("’", "'"))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [spelling(word) for word in WORD.findall(plain)]


def spelling(word: str) -> str:
    """A number is spelled as up to four zeros, since only its length says what it counts."""
    if digits := re.match("[0-9]{1,4}", word):
        return "0" * digits.end()
    return CLITIC.sub("", word).replace("'", "")


def find(word: str, vocabulary: Container[str]) -> str | None:
    """The word itself, or else the base form that stands in for it."""
    if word in vocabulary:
        return word
    for ending, replacement in ENDINGS:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < SHORTEST_STEM:
            continue
        if stem + replacement in vocabulary:
            return stem + replacement
        if not replacement and len(ending) > 1 and stem[-1] == stem[-2] and stem[:-1] in vocabulary:
            return stem[:-1]
    return None


def fnv1a(state: int, word: str) -> int:
    for byte in word.encode():
        state = (state ^ byte) * 0x01000193 & 0xFFFFFFFF
    return state
