"""Training the student on gold alignments, the teachers' labels and the made pairs, all mixed."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ists.alignment import Chunk, Sentence
from ists.systems.neural.kinships import ANTONYM, SYNONYM
from ists.systems.neural.labels import LABELS
from ists.systems.neural.reading import Reader
from ists.training.examples.example import Example
from ists.training.layers.arithmetic import best_device
from ists.training.layers.batches import Frame, collate, in_blocks
from ists.training.layers.fitting import fit, link_loss, start_loss
from ists.training.small.meaning_head import meaning_losses
from ists.training.small.network import Student
from ists.training.small.renaming import Renamer

_PIECES_A_STEP = 700
_MEASURED = 100  # steps
_ENCODER_RATE, _HEAD_RATE, _LEANING_RATE = 2e-4, 1.5e-3, 1e-2
_VECTOR_WEIGHT, _SIMILARITY_WEIGHT = 4.0, 0.7
# Hiding the lexicon now and then makes the network learn opposites that WordNet lacks.
_HIDDEN_KIN = 0.3
_LOWERED, _JOINED = 0.08, 0.015


@dataclass(frozen=True)
class Lesson:
    """Examples, and how many times the student sees each."""

    examples: Sequence[Example]
    times: float
    renamed: float = 0.0  # the share of those times in which its shared words are replaced


def distil(
    student: Student,
    reader: Reader,
    frame: Frame,
    lessons: Sequence[Lesson],
    seed: int,
    pace: float,
) -> list[tuple[int, str, float]]:
    """Train in place, with the learning rates times `pace`. Returns the loss curves."""
    rng, device = random.Random(seed), best_device()
    student.to(device)
    steps = in_blocks(_syllabus(lessons, rng), reader, _PIECES_A_STEP, rng)

    def losses(examples: Sequence[Example]) -> dict[str, Tensor]:
        examples = [x.mirrored() if rng.random() < 0.5 else x for x in examples]
        batch = collate(examples, reader, frame)
        hidden = torch.tensor([rng.random() < _HIDDEN_KIN for _ in examples])
        batch.kinships[hidden] &= ~(ANTONYM | SYNONYM)
        opinion = student(batch.to(device))
        found = {
            "links": link_loss(opinion.classes, examples),
            "starts": start_loss(opinion.starts, examples),
        }
        if scored := [n for n, x in enumerate(examples) if x.similarity is not None]:
            wanted = torch.tensor([examples[n].similarity for n in scored], device=device)
            error = functional.huber_loss(opinion.similarity[scored], wanted)
            found["similarity"] = _SIMILARITY_WEIGHT * error
        if encoded := [n for n, x in enumerate(examples) if x.vectors]:
            vectors = torch.from_numpy(np.array([examples[n].vectors for n in encoded])).to(device)
            cosines = (opinion.vectors[encoded] * vectors).sum(-1)
            found["vectors"] = _VECTOR_WEIGHT * (1 - cosines.mean())
        return found | (meaning_losses(opinion.judged, examples) if opinion.judged else {})

    groups = defaultdict(list)
    for name, parameter in student.named_parameters():
        if parameter.requires_grad:
            groups[_rate(name) * pace].append(parameter)
    rates = [(parameters, rate) for rate, parameters in groups.items()]
    curves = list(fit(rates, steps, losses, "Student"))
    student.measure_ranges(collate(step, reader, frame).to(device) for step in steps[:_MEASURED])
    return curves


def _rate(name: str) -> float:
    if name.endswith("leanings"):
        return _LEANING_RATE
    pretrained = name.startswith(
        ("layers", "norm", "sides", "similarity.vector", "similarity.weigh")
    )
    return _ENCODER_RATE if pretrained else _HEAD_RATE


def _syllabus(lessons: Sequence[Lesson], rng: random.Random) -> list[Example]:
    seen: list[Example] = []
    renamer = Renamer((x for lesson in lessons if lesson.renamed for x in lesson.examples), rng)
    for lesson in lessons:
        whole, part = divmod(lesson.times, 1)
        own = [*lesson.examples] * int(whole)
        own += rng.sample(lesson.examples, round(part * len(lesson.examples)))
        seen += [renamer.renamed(x) if rng.random() < lesson.renamed else x for x in own]
    linked = [x for x in seen if x.classes is not None and x.similarity is not None]
    for _ in range(int(_JOINED * len(linked))):
        seen.append(_joined(rng.sample(linked, rng.randint(2, 4)), rng))
    return [x.lowered() if rng.random() < _LOWERED else x for x in seen]


def _joined(parts: list[Example], rng: random.Random) -> Example:
    """Several pairs end to end, since little of the training text is long."""
    parts = [replace(x, b=x.a, classes=None) if rng.random() < 0.3 else x for x in parts]
    a, b = _end_to_end([x.a for x in parts]), _end_to_end([x.b for x in parts])
    classes = np.zeros((len(a.chunks or ()), len(b.chunks or ()), len(LABELS)), np.float32)
    classes[..., 0] = 1
    row = column = 0
    scores = []
    for part in parts:
        rows, columns = len(part.a.chunks or ()), len(part.b.chunks or ())
        same = np.eye(len(LABELS))[np.eye(rows, dtype=int)]  # class 1 is EQUI
        block = classes[row : row + rows, column : column + columns]
        block[:] = same if part.classes is None else part.classes
        scores.append(5.0 if part.classes is None else part.similarity or 0.0)
        row, column = row + rows, column + columns
    return Example(a, b, classes, None, 0.75 * sum(scores) / len(scores) + 0.25 * min(scores))


def _end_to_end(sentences: list[Sentence]) -> Sentence:
    tokens: tuple[str, ...] = ()
    chunks: list[Chunk] = []
    for sentence in sentences:
        chunks += [Chunk(c.start + len(tokens), c.end + len(tokens)) for c in sentence.chunks or ()]
        tokens += sentence.tokens
    return Sentence(tokens, tuple(chunks))
