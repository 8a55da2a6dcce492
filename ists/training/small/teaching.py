"""Targets for the small network, from the large one and from a sentence encoder."""

import random
from collections.abc import Iterator, Sequence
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
from ists.training.examples.neighbours import NEIGHBOURS
from ists.training.small.sentence_encoder import encode, scores_of
from ists.training.synthetic.labelling import with_known_links
from ists.training.synthetic.recipes import DRILLED

# The sentence encoder reads these, whose texts are many and on many subjects.
_ENCODED = (NEIGHBOURS, "sts", "entailment", "scientsbank", "nq301", "demetr/sound", "paws/para")
# The large network is slow. It reads the pairs that are most like the gold, the kinds that the
# gold is short of, and a share of the rest, which falls with their length in words.
_OPPOSITES = ("synthetic/antonym", "synthetic/opposite+paraphrase")
_ALL_READ = (NEIGHBOURS, "sts", "written", *_OPPOSITES, DRILLED)
_SHARE_READ, _SHORT = 0.24, 36


def labelled(examples: Sequence[Example], large: Path, encoder: str, seed: int) -> list[Example]:
    """Some with the large network's chunks, links and logits, and some with sentence vectors.

    The similarity becomes the mean of the given one, the large network's and, unless the pair has
    changed in a way that a cosine can't see, the sentence encoder's.
    """
    texts = [side for x in examples if x.source.startswith(_ENCODED) for side in (x.a, x.b)]
    vectors = dict(zip(texts, encode(encoder, texts), strict=True))
    pairs = list(dict.fromkeys((x.a, x.b, x.context) for x in _to_read(examples, seed)))
    network = LargeAlone(large, Lexicon.load(large))
    read = track(in_threads(lambda pair: network.read(*pair), pairs), "Labelling", len(pairs))
    opinions = dict(zip(pairs, read, strict=True))
    results = []
    for example in examples:
        scores, both = [example.similarity], None
        if example.source.startswith(_ENCODED):
            both = np.stack([vectors[example.a], vectors[example.b]])
            scores.append(None if example.changed else float(scores_of(both[0] @ both[1])))
        taught = example
        if opinion := opinions.get((example.a, example.b, example.context)):
            scores.append(opinion.similarity)
            taught = with_known_links(_with_opinion(example, opinion))
        known = [score for score in scores if score is not None]
        results.append(replace(taught, similarity=mean(known) if known else None, vectors=both))
    return results


def _to_read(examples: Sequence[Example], seed: int) -> Iterator[Example]:
    rng = random.Random(seed)
    for x in dict.fromkeys(examples):
        share = 1 if x.source in _ALL_READ else _SHARE_READ
        if rng.random() < share * min(1, _SHORT / x.words):
            yield x


def _with_opinion(example: Example, opinion: Opinion) -> Example:
    a, b = opinion.a, opinion.b
    changes = np.split(opinion.changes, [len(a.tokens)])
    classes = opinion.classes.reshape(len(a.chunks or ()), -1, len(LABELS))
    logits = Logits(opinion.stances, opinion.marks, *changes)
    return replace(example, a=a, b=b, classes=classes, logits=logits)
