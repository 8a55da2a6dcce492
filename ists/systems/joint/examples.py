"""Gold alignments as values of the inference variables, in flat arrays to cut minibatches from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ists.alignment import RELATIONS, Alignment, Pair, Sentence
from ists.errors import IstsError
from ists.systems.joint.features import FEATURES, PairFeatures
from ists.systems.joint.inference import Floats, Ints, Layout, Variables, solve_assignment
from ists.systems.joint.model import FeatureSpace, Inputs
from ists.systems.joint.settings import Lambdas


def layout_of(pairs: Sequence[Pair | Alignment]) -> Layout:
    m = np.array([len(pair.a.chunks or ()) for pair in pairs], dtype=np.intp)
    n = np.array([len(pair.b.chunks or ()) for pair in pairs], dtype=np.intp)
    return Layout(m, n)


def gold_scores(alignments: Sequence[Alignment]) -> tuple[Floats, Floats]:
    """The gold link's score and the token pairs shared with it, by candidate and label."""
    scores, shared = [], []
    for gold in alignments:
        shape = (len(gold.a.chunks or ()), len(gold.b.chunks or ()), len(RELATIONS))
        score, overlap = np.zeros(shape), np.zeros(shape)
        for link in gold.links:
            if link.aligned and link.relation in RELATIONS:
                covered = np.outer(
                    _tokens_in_chunks(gold.a, link.a), _tokens_in_chunks(gold.b, link.b)
                )
                label = RELATIONS.index(link.relation)
                score[covered > 0, label] = link.score
                overlap[:, :, label] += covered
        scores.append(score.reshape(-1, len(RELATIONS)))
        shared.append(overlap.reshape(-1, len(RELATIONS)))
    return np.concatenate(scores), np.concatenate(shared)


def project(alignments: Sequence[Alignment], closeness: Floats) -> tuple[Variables, Floats]:
    """A one-to-one alignment inside the gold one, and its chunk scores.

    Of the candidates that a many-to-many link covers, it keeps those with the greatest
    `closeness` (0 to 1 for each candidate), and among equals the largest.
    """
    layout = layout_of(alignments)
    scores, shared = gold_scores(alignments)
    worth = (shared > 0) * (1 + closeness[:, None]) + shared / 1000
    chosen = solve_assignment(layout, Variables(worth, np.zeros(len(layout.pair_of_chunk))))
    return chosen, scores * chosen.links


def _tokens_in_chunks(sentence: Sentence, positions: tuple[int, ...]) -> list[int]:
    return [sum(c.start <= i < c.end for i in positions) for c in sentence.chunks or ()]


@dataclass(frozen=True)
class JointData:
    """D_A, or D_S with its pseudo-labels. Only D_S has sentence similarities."""

    alignments: Sequence[Alignment]
    features: Sequence[PairFeatures]

    def subset(self, positions: Sequence[int]) -> "JointData":
        return JointData(
            [self.alignments[i] for i in positions], [self.features[i] for i in positions]
        )

    def draw(self, count: int | None, seed: int) -> "JointData":
        """`count` of the pairs, or all for None. A seed's smaller draws lie within its larger."""
        size = len(self.alignments)
        if count is not None and count > size:
            raise IstsError(
                f"{count} gold pairs are asked for, but there are only {size} to train on. "
                f"Ask for {size} or fewer, or leave this domain out."
            )
        return self.subset(sorted(np.random.default_rng(seed).permutation(size)[:count].tolist()))


Weighted = tuple[JointData, Lambdas]  # with the weights of its losses


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    gold: Variables
    gold_scores: Floats  # candidate × label
    token_pairs: Floats  # N of each candidate
    similarity: Floats  # of each pair; NaN in D_A
    lambdas: Floats  # pair × loss

    @classmethod
    def of(cls, space: FeatureSpace, parts: Sequence[Weighted]) -> "Examples":
        alignments = [gold for data, _ in parts for gold in data.alignments]
        features = [pair for data, _ in parts for pair in data.features]
        columns = [FEATURES.index(name) for name in ("lemma_jaccard", "head_cosine")]
        closeness = np.concatenate([pair.values[:, columns] for pair in features]).mean(axis=1)
        token_pairs = [
            (x.end - x.start) * (y.end - y.start)
            for gold in alignments
            for x in gold.a.chunks or ()
            for y in gold.b.chunks or ()
        ]
        lambdas = [(k.alignment, k.chunk, k.sentence) for data, k in parts for _ in data.alignments]
        return cls(
            space.encode(features),
            *project(alignments, closeness),
            np.array(token_pairs, dtype=np.float64),
            np.array([gold.similarity for gold in alignments], dtype=np.float64),
            np.array(lambdas, dtype=np.float64),
        )

    def __len__(self) -> int:
        return len(self.similarity)

    def select(self, pairs: Ints) -> "Examples":
        whole, inputs = self.inputs.layout, self.inputs
        part = Layout(whole.m[pairs], whole.n[pairs])
        candidates = (whole.candidate_starts[pairs] - part.candidate_starts)[part.pair_of_candidate]
        candidates += np.arange(len(candidates))
        chunks = (whole.chunk_starts[pairs] - part.chunk_starts)[part.pair_of_chunk]
        chunks += np.arange(len(chunks))
        # `take` copies rows several times faster than indexing does.
        return Examples(
            Inputs(
                part,
                inputs.values.take(candidates, axis=0),
                inputs.link_tags[candidates],
                inputs.chunk_tags[chunks],
            ),
            Variables(self.gold.links.take(candidates, axis=0), self.gold.alone[chunks]),
            self.gold_scores.take(candidates, axis=0),
            self.token_pairs[candidates],
            self.similarity[pairs],
            self.lambdas.take(pairs, axis=0),
        )
