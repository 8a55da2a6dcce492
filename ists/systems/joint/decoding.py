"""From scores to alignments: Equations 1 to 3."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ists.alignment import MAX_SCORE, RELATIONS, Alignment, Link, Pair, guideline_score
from ists.systems.joint.examples import JointData, gold_scores, layout_of
from ists.systems.joint.features import PairFeatures
from ists.systems.joint.inference import Variables, solver_named
from ists.systems.joint.model import JointModel, sentence_coefficients, sentence_similarity
from ists.systems.joint.settings import Alphas

# CBC is quickest on programs of about this many pairs.
_BATCH = 50


def predict(
    model: JointModel,
    pairs: Sequence[Pair | Alignment],
    features: Sequence[PairFeatures],
    solver: str = "assignment",
) -> list[Alignment]:
    """Alignments with the model's own chunk scores, and Equation 3's similarity held to 0 to 5."""
    alignments = []
    for start in range(0, len(pairs), _BATCH):
        scores = model.scores(model.space.encode(features[start : start + _BATCH]))
        alignments += _decode(pairs[start : start + _BATCH], scores, model.alphas, solver)
    return alignments


def pseudo_label(model: JointModel, scored: JointData, solver: str) -> JointData:
    """Step 3 of Algorithm 1: the model's links for D_S, beside each pair's gold similarity."""
    predicted = predict(model, scored.alignments, scored.features, solver)
    both = zip(scored.alignments, predicted, strict=True)
    return JointData([replace(pair, links=labels.links) for pair, labels in both], scored.features)


def decode_gold_scores(gold: Sequence[Alignment], solver: str) -> list[Alignment]:
    """The paper's pilot: inference with the gold chunk scores, and 0 for being unaligned."""
    alignments = []
    for start in range(0, len(gold), _BATCH):
        batch = gold[start : start + _BATCH]
        scores, shared = gold_scores(batch)
        # All that one many-to-many link covers ties; the largest keeps the most token pairs.
        links = np.where(shared > 0, scores + shared / 1e4, -1.0)
        alone = np.zeros(len(layout_of(batch).pair_of_chunk))
        alignments += _decode(batch, Variables(links, alone), Alphas(), solver)
    return [rounded(alignment) for alignment in alignments]


def rounded(alignment: Alignment) -> Alignment:
    """The alignment with the scores that the annotation guideline allows."""
    links = (replace(k, score=guideline_score(k.relation, k.score)) for k in alignment.links)
    return replace(alignment, links=tuple(links))


def _decode(
    pairs: Sequence[Pair | Alignment], scores: Variables, alphas: Alphas, solver: str
) -> list[Alignment]:
    layout = layout_of(pairs)
    chosen = solver_named(solver)(layout, scores)
    coefficients = sentence_coefficients(layout, chosen, alphas)
    similarities = sentence_similarity(layout, coefficients, scores.links).clip(0, MAX_SCORE)
    chunks = [c for pair in pairs for side in (pair.a, pair.b) for c in side.chunks or ()]
    links: list[list[Link]] = [[] for _ in pairs]
    for candidate, label in zip(*np.nonzero(chosen.links), strict=True):
        a, b = (chunks[end[candidate]].positions for end in layout.ends)
        link = Link(a, b, RELATIONS[label], float(scores.links[candidate, label]))
        links[layout.pair_of_candidate[candidate]].append(link)
    return [
        Alignment(pair.id, pair.a, pair.b, tuple(pair_links), similarity)
        for pair, pair_links, similarity in zip(pairs, links, similarities.tolist(), strict=True)
    ]
