"""Fits word vectors whose sum points where the teacher's vector for the sentence does."""

import numpy as np
from scipy.sparse import csr_array

from words import find, split


def counts(texts: list[str], vocabulary: list[str]) -> csr_array:
    """How often each text has each word."""
    index = {word: at for at, word in enumerate(vocabulary)}
    found = ((row, find(word, index)) for row, text in enumerate(texts) for word in split(text))
    rows, columns = zip(*((row, index[word]) for row, word in found if word))
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(texts), len(vocabulary)))


def principal_axes(rows: np.ndarray, count: int) -> np.ndarray:
    axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))[1][:, : -count - 1 : -1]
    # An axis's sign is up to the linear algebra library.
    return (axes * np.sign(axes.sum(axis=0))).astype(np.float32)


def fit(texts: csr_array, targets: np.ndarray, prior: np.ndarray, stiffness: float) -> np.ndarray:
    """Ridge regression towards `prior`. Only a sum's direction matters, so its length is divided out."""
    vectors = prior
    for _ in range(2):
        lengths = np.linalg.norm(texts @ vectors, axis=1, keepdims=True)
        scaled = csr_array(texts / np.maximum(lengths, 0.3), dtype=np.float32)
        # Aiming at the present agreement, and not at 1, keeps the fit from changing all lengths alike.
        agreement = ((scaled @ vectors) * targets).sum(axis=1).mean()
        vectors = prior + solve(scaled, targets / agreement - scaled @ prior, stiffness)
    return vectors


def solve(x: csr_array, y: np.ndarray, ridge: float, steps: int = 14) -> np.ndarray:
    """Preconditioned conjugate gradients, for all columns of `y` at once."""
    diagonal = ((x * x).sum(axis=0) + ridge)[:, None]
    residual = x.T @ y
    solution, direction, previous = np.zeros_like(residual), np.zeros_like(residual), 1.0
    for _ in range(steps):
        guess = residual / diagonal
        size = (residual * guess).sum(axis=0)
        direction = guess + size / previous * direction
        image = x.T @ (x @ direction) + ridge * direction
        step = size / (direction * image).sum(axis=0)
        solution += step * direction
        residual -= step * image
        previous = size
    return solution
