"""LabelExamples: what the large network says of examples that the small one is to learn from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ists.alignment import Chunk, Sentence
from ists.columns import INTEGERS, REAL, described
from ists.systems.neural.labels import LABELS
from ists.systems.neural.opinion import KINDS
from ists.training.examples.example import Example, Logits
from tasks.cache.checked_parameters import OneOf
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.export_large import ExportLarge
from tasks.neural.make_examples import MakeExamples, read_examples
from tasks.neural.recipe import LargeRecipe

_FLOATS = pa.list_(pa.float32())
LABELS_TABLE = described(
    "A row for each of `MakeExamples`, with flattened arrays. What no network has read is null.",
    a_starts=(INTEGERS, "The positions at which the chunks of the first text start."),
    b_starts=(INTEGERS, "The same for the second text."),
    similarity=(REAL, "The similarity to learn, from 0 to 5."),
    classes=(_FLOATS, "For each chunk of `a` and each of `b`, the probability of each link class."),
    vectors=(_FLOATS, "The sentence encoder's two vectors."),
    stances=(_FLOATS, "For each text, logits of contradiction, entailment and neither."),
    marks=(_FLOATS, "For each text, the logit of its mark as an answer."),
    changes_a=(_FLOATS, "For each token of `a`, logits that it changes, and of each kind."),
    changes_b=(_FLOATS, "The same for `b`."),
)


class LabelExamples(LargeRecipe, Stage):
    """The examples are drawn afresh, so the large network has seen few of the synthetic ones."""

    tables = {"labels": LABELS_TABLE}
    draw = OneOf(("finish", "start"), description="which of the small network's draws")

    def requires(self) -> dict[str, Stage]:
        return {"examples": self.clone(MakeExamples), "large": self.clone(ExportLarge)}

    def build(self, out: StageFolder) -> None:
        from ists.training.small.teaching import labelled

        examples = read_examples(self.input()["examples"])
        taught = labelled(examples, self.input()["large"].path, self.encoder, self.seed)
        rows = []
        for x in taught:
            starts = (side.chunks and [chunk.start for chunk in side.chunks] for side in (x.a, x.b))
            arrays = (x.classes, x.vectors, *(x.logits or [None] * len(Logits._fields)))
            flat = (None if values is None else values.ravel().round(3) for values in arrays)
            rows.append((*starts, x.similarity, *flat))
        out.write("labels", LABELS_TABLE, rows)


def labelled_examples(examples: StageFolder, labels: StageFolder) -> Iterator[Example]:
    table = labels.table("labels")
    columns = [column.to_numpy() for column in table.columns]  # no Python object for each number
    for x, a_starts, b_starts, score, classes, vectors, stances, marks, *changes in zip(
        read_examples(examples), *columns, strict=True
    ):
        example = replace(
            x,
            similarity=None if np.isnan(score) else float(score),
            vectors=None if vectors is None else vectors.reshape(2, -1),
        )
        if classes is not None:
            words = (side.reshape(-1, 1 + len(KINDS)) for side in changes)
            example = replace(
                example,
                a=_chunked(x.a, a_starts),
                b=_chunked(x.b, b_starts),
                classes=classes.reshape(len(a_starts), len(b_starts), len(LABELS)),
                logits=Logits(stances.reshape(2, -1), marks, *words),
            )
        yield example


def _chunked(sentence: Sentence, starts: np.typing.NDArray[np.int32]) -> Sentence:
    edges = pairwise([*starts.tolist(), len(sentence.tokens)])
    return Sentence(sentence.tokens, tuple(Chunk(*span) for span in edges))
