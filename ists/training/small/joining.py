"""Several aligned pairs end to end, since little of the aligned text is long."""

import random
from collections.abc import Sequence

import numpy as np

from ists.alignment import MAX_SCORE, Chunk, Sentence
from ists.systems.neural.labels import LABELS, label_of
from ists.training.examples.example import Example

_REPEATED = 0.3  # the share of the parts in which both texts have the same sentence


def joined(parts: Sequence[Example], rng: random.Random) -> Example:
    """Each part has `classes`. No link leads from one part to another."""
    parts = [_repeated(x.a) if rng.random() < _REPEATED else x for x in parts]
    a, b = _end_to_end([x.a for x in parts]), _end_to_end([x.b for x in parts])
    classes = np.zeros((len(a.chunks or ()), len(b.chunks or ()), len(LABELS)), np.float32)
    classes[..., 0] = 1
    row = column = 0
    for own in (x.classes for x in parts if x.classes is not None):
        classes[row : row + own.shape[0], column : column + own.shape[1]] = own
        row, column = row + own.shape[0], column + own.shape[1]
    return Example(a, b, "joined", classes=classes)


def _repeated(sentence: Sentence) -> Example:
    labels = np.eye(len(sentence.chunks or ()), dtype=int) * label_of("EQUI", MAX_SCORE)
    return Example(sentence, sentence, classes=np.eye(len(LABELS), dtype=np.float32)[labels])


def _end_to_end(sentences: Sequence[Sentence]) -> Sentence:
    tokens: tuple[str, ...] = ()
    chunks: list[Chunk] = []
    for sentence in sentences:
        chunks += [Chunk(x.start + len(tokens), x.end + len(tokens)) for x in sentence.chunks or ()]
        tokens += sentence.tokens
    return Sentence(tokens, tuple(chunks))
