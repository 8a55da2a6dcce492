"""The teacher: a large entailment model learns from the labelled examples, and labels new pairs."""

import random
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ists.progress import track
from ists.systems.network.labels import KINDS, MIRRORED, STANCES
from ists.systems.network.reading import Reader
from ists.training.batches import (
    EncodedPairs,
    PairTokens,
    Rows,
    chunk_members,
    gold_targets,
    real_words,
)
from ists.training.examples import HERE, LOWERED_SHARE, MAYBE, NOT_HERE, Example
from ists.training.fitting import (
    NEVER,
    Losses,
    LossHistory,
    binary_loss,
    fit,
    link_loss,
    masked_mean,
    mixed_precision,
    parameter_groups,
    pieces_per_batch,
)
from ists.training.network import SIMILARITY_SPREAD, Batch, Logits, Network
from ists.training.pretrained import sentence_vectors

_GOLD_PASSES = 12
_RATE = 1.5e-5
# The final weights keep this share of the untuned ones, to stay good on other kinds of text.
_UNTUNED_SHARE = 0.15
# Longer pairs get no links, which cost by the square of the length.
_LINKED_UP_TO = 128


class Labels(NamedTuple):
    """The teacher's labels for some rows of a table of pairs, in the shapes of `Logits`."""

    rows: Tensor
    stances: Tensor
    marks: Tensor
    similarity: Tensor
    changes: Tensor
    starts: Tensor
    vectors: Tensor  # the sentence encoder's
    # E × chunks × chunks × labels. Each probability's square root, in a byte.
    classes: Tensor | None

    def swapped(self, words_a: int) -> "Labels":
        return self._replace(
            stances=self.stances.flip(1),
            marks=self.marks.flip(1),
            changes=self.changes.roll(-words_a, 1),
            starts=self.starts.roll(-words_a, 1),
            vectors=self.vectors.flip(1),
            classes=None if self.classes is None else self.classes.transpose(1, 2)[..., MIRRORED],
        )


def save_labels(groups: Iterable[Labels], path: Path) -> None:
    named = ((f"{n}.{k}", x) for n, group in enumerate(groups) for k, x in group._asdict().items())
    save_file({name: x.cpu().contiguous() for name, x in named if x is not None}, path)


def load_labels(path: Path) -> list[Labels]:
    stored = load_file(path)
    numbers = range(sum(name.endswith(".rows") for name in stored))
    return [Labels._make(stored.get(f"{n}.{k}") for k in Labels._fields) for n in numbers]


def train_teacher(
    teacher: Network,
    reader: Reader,
    gold: Sequence[Example],
    others: Sequence[Example],
    effort: float,
    seed: int,
) -> LossHistory:
    """Each pass reads the gold in the other order than the last."""
    rng, examples = random.Random(seed), list(others)
    for n in range(ceil(_GOLD_PASSES * effort)):
        turned = [x.mirrored() if (n + m) % 2 else x for m, x in enumerate(gold)]
        examples += [x.lowered() if rng.random() < LOWERED_SHARE else x for x in turned]
    pairs = EncodedPairs((x.texts for x in examples), reader)
    steps = pairs.length_buckets(pieces_per_batch(7_000, effort), np.random.default_rng(seed))
    usual_size = float(np.mean([len(rows) for rows in steps]))
    teacher.to(pairs.device)

    def losses_of(rows: Rows) -> Losses:
        batch, wanted = pairs.batch(rows, context_twice=True), [examples[n] for n in rows]
        logits = teacher(batch)
        losses = _pair_losses(logits, wanted) | _word_losses(logits, batch, wanted)
        if any(x.classes is not None for x in wanted):
            starts, classes, known = gold_targets(wanted, batch)
            links = teacher.links(logits, batch, *chunk_members(starts, batch))
            errors = binary_loss(logits.starts, starts)
            losses["links"] = 1.5 * link_loss(links, classes)
            losses["starts"] = 3 * masked_mean(errors, real_words(batch)) * known
        return {name: loss.sum() / usual_size for name, loss in losses.items()}

    return fit(parameter_groups(teacher, _RATE), steps, losses_of, "Teacher", _UNTUNED_SHARE)


def _pair_losses(logits: Logits, wanted: Sequence[Example]) -> Losses:
    tensor = logits.marks.new_tensor
    barred = tensor([[s[0] not in (x.forward or s[0]) for s in STANCES] for x in wanted]).bool()
    similarity, scored = _known([x.similarity for x in wanted], logits.marks)
    # Only in STS did people give the score. The rest have one by rule.
    trust = tensor([1.0 if x.source == "sts" else 0.2 for x in wanted])
    marks, marked = _known([x.mark for x in wanted], logits.marks)
    return {
        "stance": -logits.stances[:, 0].log_softmax(1).masked_fill(barred, -1e4).logsumexp(1),
        "similarity": ((logits.similarity - similarity) / SIMILARITY_SPREAD) ** 2 * scored * trust,
        "mark": binary_loss(logits.marks[:, 0], marks) * marked,
    }


def _word_losses(logits: Logits, batch: Batch, wanted: Sequence[Example]) -> Losses:
    """Whether the meaning changes, at which words, and how."""
    odds, (words_a, words_b) = logits.changes[..., 0], batch.same.shape[1:]
    places = [
        (x.places[0] or MAYBE * len(x.a.tokens)).ljust(words_a)
        + (x.places[1] or MAYBE * len(x.b.tokens)).ljust(words_b)
        for x in wanted
    ]
    codes = odds.new_tensor([list(map(ord, row)) for row in places])
    here, not_here = codes == ord(HERE), codes == ord(NOT_HERE)
    changed, judged = _known([x.changed for x in wanted], odds)
    kinds = odds.new_tensor([[x.kind == kind for kind in KINDS] for x in wanted])
    possible = odds.masked_fill(~real_words(batch) | (not_here & changed.bool()[:, None]), NEVER)
    errors, count = binary_loss(odds, here), here.sum(1, True).clamp(min=1)
    # Where no word is known to change, the network's own guess places the kind.
    where = torch.where(here.any(1, True), here / count, possible.detach().softmax(1))
    return {
        "changed": binary_loss(possible.logsumexp(1), changed) * judged,
        "place": errors * (0.4 * here / count.sqrt() + 0.2 * not_here),
        "kind": -0.5 * where * (logits.changes[..., 1:].log_softmax(2) * kinds[:, None]).sum(2),
    }


def _known(values: Sequence[float | None], like: Tensor) -> tuple[Tensor, Tensor]:
    """The values with zero for None, and which are known."""
    known = like.new_tensor([x is not None for x in values])
    return like.new_tensor([x or 0.0 for x in values]), known


def labels_of(
    teacher: Network,
    reader: Reader,
    encoder: tuple[Any, Any],
    texts: Sequence[PairTokens],
    effort: float,
) -> Iterator[Labels]:
    """The labels, in groups that become the students' steps. `encoder` includes its tokenizer."""
    pairs = EncodedPairs(texts, reader)
    for model in (teacher, encoder[1]):
        model.to(pairs.device)
    for rows in track(
        pairs.length_buckets(pieces_per_batch(32_000, effort), np.random.default_rng(0)), "Labels"
    ):
        with torch.no_grad(), mixed_precision():
            sides = [" ".join(side) for n in rows for side in texts[n][:2]]
            vectors = sentence_vectors(*encoder, sides, 128).view(len(rows), 2, -1)
            labels = _read_both_ways(teacher, pairs, rows, vectors)
        yield labels


def _read_both_ways(teacher: Network, pairs: EncodedPairs, rows: Rows, vectors: Tensor) -> Labels:
    """Each order gives its own direction, and the rest is the mean of the two."""
    batch, swapped = (pairs.batch(rows, swapped=x, context_twice=True) for x in (False, True))
    ahead, back, words_a = teacher(batch), teacher(swapped), batch.same.shape[1]
    starts = (ahead.starts + back.starts.roll(words_a, 1)) / 2
    starts[:, [0, words_a]] = 9  # a text's first word surely starts a chunk
    starts, classes = starts.half(), None
    if pairs.lengths[rows].max() <= _LINKED_UP_TO:
        a, b = chunk_members(starts > 0, batch)
        backward = teacher.links(back, swapped, b, a).softmax(-1).transpose(1, 2)[..., MIRRORED]
        classes = (teacher.links(ahead, batch, a, b).softmax(-1) + backward) / 2
        real = a.any(2)[:, :, None] & b.any(2)[:, None]
        classes = (255 * classes.sqrt() * real[..., None]).round().byte()
    return Labels(
        torch.from_numpy(rows),
        torch.stack([ahead.stances[:, 0], back.stances[:, 0]], 1).half(),
        torch.stack([ahead.marks[:, 0], back.marks[:, 0]], 1).half(),
        ((ahead.similarity + back.similarity) / 2).half(),
        ((ahead.changes + back.changes.roll(words_a, 1)) / 2).half(),
        starts,
        vectors.half(),
        classes,
    )
