"""Kernel ridge regression of a teacher's marks on the model's grades and the answers' likeness.

What is learnt is the difference from the model's grade. The kernel has a level, a slope, and
exp(sharpness * (cosine - 1)) between answers. Each question is solved on its own marks, so that
marking one never moves the suggestions for another.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ists.grading.combination import Kernel
from ists.meaning.words import CONTENT, NEGATOR, term
from ists.text.tokens import tokenize

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

FEWEST_CLASSMATES = 8  # answers, below which the class says nothing of any one
# The kernel is fitted to a few markers' questions, and some teachers differ more than those do.
TEACHER_BREADTH = 6
_STEM_BUCKETS = 1024
_TELLING = CONTENT | NEGATOR


class Block(NamedTuple):
    """The answers to one question."""

    shares: Floats  # by the model
    vectors: NDArray[np.float32]  # at length 1

    def covariance(self, kernel: Kernel, rows: Places, columns: Places) -> Floats:
        cosines = (self.vectors[rows] @ self.vectors[columns].T).astype(float)
        slopes = kernel.slope * np.outer(self.shares[rows] - 0.5, self.shares[columns] - 0.5)
        likeness: Floats = kernel.likeness * np.exp(kernel.sharpness * (cosines - 1))
        return kernel.level + slopes + likeness

    def misfit(self, kernel: Kernel, marked: Places, given: Floats) -> float:
        """Twice the negative log-likelihood of the marks, less a constant."""
        covariance = self.covariance(kernel, marked, marked) + kernel.noise * np.eye(len(marked))
        errors = given - self.shares[marked]
        return float(
            errors @ np.linalg.solve(covariance, errors) + np.linalg.slogdet(covariance)[1]
        )

    def likeness_to_good(self) -> Floats:
        """Each answer's mean cosine with the others, weighted by their squared shares.

        It is given in standard deviations from the class's mean, so the class's level stays.
        """
        if len(self.shares) < FEWEST_CLASSMATES:
            return np.zeros(len(self.shares))
        weights = self.shares**2
        cosines = self.vectors @ (weights @ self.vectors) - weights
        likeness = cosines / np.maximum(weights.sum() - weights, 1e-6)
        scaled: Floats = (likeness - likeness.mean()) / np.hypot(likeness.std(), 0.05)
        return scaled.clip(-2, 2)


class Fit(NamedTuple):
    """One question, once the marks are known."""

    block: Block
    kernel: Kernel
    marked: Places
    inverse: Floats
    shares: Floats
    variances: Floats
    left_out: Floats  # for each marked answer, what it gets from all the other marks

    def most_useful(self, candidates: Places, count: int) -> list[int]:
        """Those whose marks would tell most of the other candidates, each given the last."""
        across = self.block.covariance(self.kernel, candidates, self.marked)
        left = self.block.covariance(self.kernel, candidates, candidates)
        left -= across @ self.inverse @ across.T
        chosen: list[int] = []
        for _ in range(min(count, len(candidates))):
            spread = left.diagonal() + self.kernel.noise
            gains = (left**2).sum(axis=0) / spread
            gains[chosen] = -1
            chosen.append(best := int(gains.argmax()))
            left = left - np.outer(left[best], left[best]) / spread[best]
        return [int(candidates[n]) for n in chosen]


def fit(kernel: Kernel, block: Block, marked: Places, given: Floats) -> Fit:
    """`given` has the teacher's shares for the `marked` answers."""
    level, slope = TEACHER_BREADTH * kernel.level, TEACHER_BREADTH * kernel.slope
    kernels = (kernel, replace(kernel, level=level, slope=slope))
    kernel = min(kernels, key=lambda tried: block.misfit(tried, marked, given))
    across = block.covariance(kernel, np.arange(len(block.shares)), marked)
    inverse = np.linalg.inv(across[marked] + kernel.noise * np.eye(len(marked))).astype(float)
    weights = inverse @ (given - block.shares[marked])
    variances = kernel.level + kernel.slope * (block.shares - 0.5) ** 2 + kernel.likeness
    variances = np.maximum(0, variances - ((across @ inverse) * across).sum(axis=1))
    shares = np.clip(block.shares + across @ weights, 0, 1)
    left_out = np.clip(given - weights / inverse.diagonal(), 0, 1)
    return Fit(block, kernel, marked, inverse, shares, variances, left_out)


def block_of(
    shares: Sequence[float], texts: Sequence[str], vectors: Sequence[Sequence[float]]
) -> Block:
    """Without the model's vectors, answers are alike by the stems that they share."""
    if all(vectors):
        rows = np.array(vectors, dtype=np.float32)
    else:
        rows = np.zeros((len(texts), _STEM_BUCKETS), dtype=np.float32)
        for row, text in zip(rows, texts, strict=True):
            terms = [term(text[start:end]) for start, end in tokenize(text)]
            stems = ("not" if t.flags & NEGATOR else t.stem for t in terms if t.flags & _TELLING)
            row[[zlib.crc32(ascii(stem).encode()) % _STEM_BUCKETS for stem in stems] or [0]] = 1
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return Block(np.array(shares, dtype=float), rows)
