"""Compresses the vectors and writes the file that the README describes."""

from itertools import count

import numpy as np

from teacher import unit
from words import fnv1a

ENTRIES = 256
BUCKETS = 1024
PIECE = 8
# What a length of 1 is stored as. The sum of a word's parts must fit a signed byte.
SCALE = 160


def pack(
    words: list[str], vectors: np.ndarray, common: int, foreign: list[str], random: np.random.Generator
) -> bytes:
    """The first `common` words get a second, finer set of codes."""
    # A random rotation spreads the variance evenly, so that one codebook suits every piece.
    rotation = np.linalg.qr(random.standard_normal((vectors.shape[1],) * 2))[0].astype(np.float32)
    exact = unit(vectors @ rotation) * SCALE
    centres, centre_codes, rows = quantize(exact, exact.shape[1], random)
    coarse, coarse_codes, correction = quantize(exact - rows, PIECE, random)
    rows += correction
    fine, fine_codes, correction = quantize((exact - rows)[:common], PIECE, random)
    rows[:common] += correction
    assert np.abs(rows).max() <= 127
    weights = np.linalg.norm(vectors, axis=1) / np.linalg.norm(rows, axis=1)
    weights = np.rint(weights / weights.max() * 255).astype(np.uint8)

    every = words + foreign
    seed = next(seed for seed in count(1) if len({key(seed, word) for word in every}) == len(every))
    columns = [weights, centre_codes, coarse_codes]
    return b"".join(
        [
            b"CWT1",
            seed.to_bytes(4, "little"),
            *(book.astype(np.int8).tobytes() for book in [centres, coarse, fine]),
            section(seed, words[:common], [*columns, fine_codes]),
            section(seed, words[common:], [column[common:] for column in columns]),
            section(seed, foreign, []),
        ]
    )


def key(seed: int, word: str) -> tuple[int, int]:
    """The word's bucket and fingerprint."""
    state = fnv1a(seed, word)
    return state % BUCKETS, state >> 16


def section(seed: int, words: list[str], columns: list[np.ndarray]) -> bytes:
    buckets, fingerprints = np.array([key(seed, word) for word in words]).T
    # The sort is stable, so a bucket's commonest word is found first.
    order = np.argsort(buckets, kind="stable")
    starts = np.searchsorted(buckets[order], np.arange(BUCKETS + 1))
    parts = [starts.astype("<u2"), fingerprints[order].astype("<u2"), *(column[order] for column in columns)]
    return b"".join(part.tobytes() for part in parts)


def quantize(
    rows: np.ndarray, width: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """K-means over pieces of `width` dimensions. Gives the codebook, the codes and what they decode to."""
    pieces = rows.reshape(-1, width)
    book = random.permutation(pieces)[:ENTRIES]
    for _ in range(30):
        codes = nearest(pieces, book)
        sums = np.array([np.bincount(codes, column, ENTRIES) for column in pieces.T], np.float32).T
        book = sums / np.maximum(np.bincount(codes, minlength=ENTRIES), 1).astype(np.float32)[:, None]
    book = np.rint(book)
    codes = nearest(pieces, book)
    return book, codes.reshape(len(rows), -1).astype(np.uint8), book[codes].reshape(rows.shape)


def nearest(pieces: np.ndarray, book: np.ndarray) -> np.ndarray:
    half_squares = (book * book).sum(axis=1) / 2
    blocks = np.array_split(pieces, len(pieces) // 2048 + 1)
    return np.concatenate([(block @ book.T - half_squares).argmax(axis=1) for block in blocks])
