"""Chooses the words that get rows."""

import json
from collections import Counter
from pathlib import Path

from sources import WordNet
from teacher import Teacher
from words import find, split

CANDIDATES = 34_000
# A form needs no row when the teacher puts it at least this close to its base.
SAME_MEANING = 0.72
ALWAYS_A_ROW = 1e-4


def frequencies(sentences: list[str], wordnet: WordNet, teacher: Teacher) -> dict[str, float]:
    """An estimate of each word's share of what people type."""
    spoken = Counter(word for sentence in sentences for word in split(sentence))
    shares: Counter[str] = Counter()
    for counts, part in [(spoken, 0.6), (wordnet.counts, 0.2)]:
        total = counts.total()
        for word, count in counts.items():
            # What is seen once is often a typing error.
            shares[word] += part * (count - 0.8) / total
    # The teacher's own vocabulary is in order of frequency, so Zipf's law gives a third estimate.
    pieces = json.loads(Path(teacher.tokenizer_file).read_text())["model"]["vocab"]
    whole = [piece for piece in sorted(pieces, key=pieces.__getitem__) if piece.isalpha() and len(piece) > 1]
    for rank, word in enumerate(filter(str.isascii, whole)):
        # Most of what no dictionary has is a surname.
        shares[word] += (0.02 if find(word, wordnet.common) else 0.008) / (rank + 10)
    return {word: share for word, share in shares.items() if word.isascii()}


def foreign(stop_words: set[str], shares: dict[str, float], wordnet: WordNet) -> set[str]:
    """Those of other languages' stop words that are seldom English."""
    english = {word for word in stop_words if len(word) > 2 and find(word, wordnet.common) and word in shares}
    # Place names make these two look common.
    return {word for word in stop_words - english if shares.get(word, 0) < 2.5e-5} | {"de", "la"}


def choose(
    shares: dict[str, float], listed: set[str], foreign: set[str], wordnet: WordNet, teacher: Teacher
) -> list[str]:
    """Words from the most useful to the least."""
    worth = Counter(shares)
    for word in wordnet.everyday:
        if word.isalpha():
            worth[word] = 4 * worth[word] + 3e-7
    for word in listed:
        worth[word] += 1e-5
    candidates = sorted(worth.keys() - foreign, key=lambda word: (-worth[word], word))[:CANDIDATES]
    vectors = dict(zip(candidates, teacher.embed(candidates)))
    chosen: set[str] = set()
    # Shorter words go first, so that a base is chosen before its forms.
    for word in sorted(candidates, key=len):
        base = find(word, chosen)
        needed = word in listed or worth[word] > ALWAYS_A_ROW
        if base and not needed and vectors[word] @ vectors[base] >= SAME_MEANING:
            worth[base] += worth[word]
        else:
            chosen.add(word)
    return sorted(chosen, key=lambda word: (-worth[word], word))
