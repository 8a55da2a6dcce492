"""The task's baseline: chunks linked one to one on identical tokens, all as EQUI 5."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ists.alignment import MAX_SCORE, Alignment, Chunk, Link, Pair, Sentence


class BaselineAligner:
    """It has no chunker: where no chunks are given, each token is one."""

    name = "baseline"

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        return map(_align, pairs)


def load(folder: Path | None) -> BaselineAligner:
    return BaselineAligner()


def _align(pair: Pair) -> Alignment:
    chunks_a, chunks_b = _chunks(pair.a), _chunks(pair.b)
    shared = {
        (x, y): len(set(pair.a.tokens[x.start : x.end]) & set(pair.b.tokens[y.start : y.end]))
        for x in chunks_a
        for y in chunks_b
    }
    links = []
    free_a, free_b = set(chunks_a), set(chunks_b)
    for (x, y), count in sorted(shared.items(), key=lambda item: -item[1]):
        if count and x in free_a and y in free_b:
            free_a.remove(x)
            free_b.remove(y)
            links.append(Link(x.positions, y.positions, "EQUI", MAX_SCORE))
    similarity = MAX_SCORE * 2 * len(links) / (len(chunks_a) + len(chunks_b))
    a, b = replace(pair.a, chunks=chunks_a), replace(pair.b, chunks=chunks_b)
    return Alignment(pair.id, a, b, tuple(sorted(links, key=lambda link: link.a)), similarity)


def _chunks(sentence: Sentence) -> tuple[Chunk, ...]:
    return sentence.chunks or tuple(Chunk(i, i + 1) for i in range(len(sentence.tokens)))
