"""Training examples for the relation classifier."""

from dataclasses import dataclass

from ists.alignment import NOALI, RELATIONS, Alignment
from ists.systems.multichunk.chunk_aligner import ChunkedPair, Span
from ists.systems.multichunk.features import Features, link_features


@dataclass(frozen=True)
class Example:
    span: Span
    label: str  # the gold relation, or NOALI
    features: Features


def examples_of(pair: ChunkedPair, gold: Alignment) -> list[Example]:
    """Every proposed link, right or wrong, with the relation that gold gives it."""
    spans = map(pair.span, pair.propose())
    return [Example(span, gold_label(gold, span), link_features(pair, *span)) for span in spans]


def gold_label(gold: Alignment, span: Span) -> str:
    """That of the gold link which holds at least half of the span's token pairs."""
    a, b = map(set, span)
    shared, relation = max(
        ((len(a & set(link.a)) * len(b & set(link.b)), link.relation) for link in gold.links),
        default=(0, NOALI),
    )
    return relation if 2 * shared >= len(a) * len(b) and relation in RELATIONS else NOALI
