"""A model's figures by domain: the official metric on both tracks, and Pearson's r."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from ists.alignment import Alignment
from ists.comparing.judge import judged
from ists.study.corpus import unchunked
from ists.study.evaluation.metric import pearson, score
from ists.systems import Aligner
from ists.training.decoders import ConfidenceBin, reliability


class Measurement(NamedTuple):
    domain: Annotated[str, "The domain of the pairs."]
    measure: Annotated[str, "An F1 of the official metric on gold or own chunks, or `pearson`."]
    pairs: Annotated[int, "The number of pairs."]
    value: Annotated[float, "The figure."]


def measure(
    aligner: Aligner, gold: Sequence[Alignment], scored: Sequence[Alignment]
) -> tuple[list[Measurement], list[ConfidenceBin]]:
    """The figures, and how well the confidence holds on the model's own chunks."""

    def aligned(pairs: Sequence[Alignment]) -> list[Alignment]:
        return list(judged(aligner.align(x.pair for x in pairs)))

    figures, tracks = [], {"gold": aligned(gold), "own": aligned(unchunked(gold))}
    for domain, pairs in _by_domain(gold).items():
        for chunks, system in tracks.items():
            for metric, value in score(pairs, _by_domain(system)[domain]).to_dict().items():
                figures.append(Measurement(domain, f"{metric}, {chunks} chunks", len(pairs), value))
    for domain, pairs in _by_domain([x for x in scored if x.similarity is not None]).items():
        r = pearson((x.similarity for x in aligned(pairs)), (x.similarity for x in pairs))
        figures += [] if r is None else [Measurement(domain, "pearson", len(pairs), r)]
    return figures, reliability(gold, tracks["own"])


def _by_domain(pairs: Sequence[Alignment]) -> dict[str, list[Alignment]]:
    """Ids are `<domain>/<number>`, after a year if the pair has a sentence score."""
    grouped = defaultdict(list)
    for pair in pairs:
        grouped[pair.id.split("/")[-2]].append(pair)
    return grouped
