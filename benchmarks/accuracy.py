"""The accuracy that each tool can be scored on, from the very outputs that were timed."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ists.alignment import MAX_SCORE, Alignment, Link, Sentence
from ists.study.evaluation.metric import Scores, score
from ists.study.formats.sentence_files import ScoredPair


def pearsons(scored: dict[str, list[ScoredPair]], outputs: Sequence[Any]) -> list[float]:
    """For each domain. `outputs` run through the domains in order."""
    found = iter(o["similarity"] if isinstance(o, dict) else o for o in outputs)
    return [
        statistics.correlation([pair.score or 0.0 for pair in pairs], [next(found) for _ in pairs])
        for pairs in scored.values()
    ]


def official(gold: Sequence[Alignment], links: Sequence[tuple[Link, ...]]) -> Scores:
    """The pairs come from several domains, whose ids overlap, so they are numbered afresh."""
    numbered = [replace(pair, id=str(number)) for number, pair in enumerate(gold)]
    system = [replace(pair, links=own) for pair, own in zip(numbered, links, strict=True)]
    return score(numbered, system)


def links_of_comparison(gold: Alignment, comparison: dict[str, Any]) -> tuple[Link, ...]:
    """From spans of the raw text back to the task's tokens."""
    return tuple(
        Link(
            _tokens_in(gold.a, link["a_spans"]),
            _tokens_in(gold.b, link["b_spans"]),
            link["type"],
            link["score"],
            tuple(link["tags"]),
        )
        for link in comparison["links"]
    )


def links_of_words(gold: Alignment, words: Sequence[Sequence[int]]) -> tuple[Link, ...]:
    """Word links lifted to the gold phrases that share most of them, one to one.

    The official metric expects phrases, and bare word links would get little recall.
    """
    a = sorted({link.a for link in gold.links if link.a})
    b = sorted({link.b for link in gold.links if link.b})
    if not a or not b:
        return ()
    shared = np.array([[sum(i in x and j in y for i, j in words) for y in b] for x in a])
    chosen = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    return tuple(Link(a[i], b[j], "EQUI", MAX_SCORE) for i, j in chosen if shared[i, j])


def _tokens_in(sentence: Sentence, spans: Sequence[Sequence[int]]) -> tuple[int, ...]:
    starts = accumulate((len(token) + 1 for token in sentence.tokens), initial=0)
    return tuple(
        position
        for position, (token, at) in enumerate(zip(sentence.tokens, starts, strict=False))
        if any(at < end and start < at + len(token) for start, end in spans)
    )
