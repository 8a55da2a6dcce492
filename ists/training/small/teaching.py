"""Targets for the small network, from the large one and from a sentence encoder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from ists.progress import track
from ists.systems.deep.network import LargeAlone
from ists.systems.neural.kinships import Lexicon
from ists.systems.neural.labels import LABELS
from ists.systems.neural.opinion import Opinion
from ists.systems.neural.runtime import in_threads
from ists.training.examples.example import Example, Logits
from ists.training.small.sentence_encoder import encode, scores_of
from ists.training.synthetic.labelling import with_known_links

# The sentence encoder reads these, whose texts are many and on many subjects.
_ENCODED = ("sts", "entailment", "scientsbank", "nq301", "demetr/sound")


def labelled(examples: Sequence[Example], large: Path, encoder: str) -> list[Example]:
    """With the large network's chunks, links and logits.

    The similarity becomes the mean of the given one, the large network's and, unless the pair has
    changed in a way that a cosine can't see, the sentence encoder's.
    """
    network = LargeAlone(large, Lexicon.load(large))
    opinions = in_threads(lambda x: network.read(x.a, x.b, x.context), examples)
    texts = [side for x in examples if x.source.startswith(_ENCODED) for side in (x.a, x.b)]
    vectors = dict(zip(texts, encode(encoder, texts), strict=True))
    results = []
    for example, opinion in zip(examples, track(opinions, "Labelling", len(examples)), strict=True):
        scores = [x for x in (example.similarity, opinion.similarity) if x is not None]
        both = None
        if example.source.startswith(_ENCODED):
            both = np.stack([vectors[example.a], vectors[example.b]])
            if not example.changed:
                scores.append(float(scores_of(both[0] @ both[1])))
        taught = replace(_with_opinion(example, opinion), similarity=mean(scores), vectors=both)
        results.append(with_known_links(taught))
    return results


def _with_opinion(example: Example, opinion: Opinion) -> Example:
    a, b = opinion.a, opinion.b
    changes = np.split(opinion.changes, [len(a.tokens)])
    classes = opinion.classes.reshape(len(a.chunks or ()), -1, len(LABELS))
    logits = Logits(opinion.stances, opinion.marks, *changes)
    return replace(example, a=a, b=b, classes=classes, logits=logits)
