"""Gold alignments as values of the inference variables, for training. Never for evaluation."""

from collections.abc import Sequence

import numpy as np

from ists.alignment import RELATIONS, Alignment, Pair, Sentence
from ists.systems.joint.inference import Floats, Layout, Variables, solve_assignment


def layout_of(pairs: Sequence[Pair | Alignment]) -> Layout:
    m = np.array([len(pair.a.chunks or ()) for pair in pairs], dtype=np.intp)
    n = np.array([len(pair.b.chunks or ()) for pair in pairs], dtype=np.intp)
    return Layout(m, n)


def gold_scores(alignments: Sequence[Alignment]) -> tuple[Floats, Floats]:
    """By candidate and label: the score of the gold link over it, and the token pairs shared."""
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
