"""Alignments written out, for the rules and the judge."""

from ists.alignment import Alignment, Chunk, Link, Sentence


def _sentence(text):
    tokens, chunks = [], []
    for phrase in text.split(" | "):
        chunks.append(Chunk(len(tokens), len(tokens) + len(phrase.split())))
        tokens += phrase.split()
    return Sentence(tuple(tokens), tuple(chunks))


def aligned(a, b, relations, similarity=4.8):
    """Two sentences chunked by bars, with chunk n linked to chunk n by the nth relation."""
    a, b = _sentence(a), _sentence(b)
    links = [
        Link(x.positions, y.positions, relation, 5.0 if relation == "EQUI" else 4.0, (), 0.7)
        for x, y, relation in zip(a.chunks, b.chunks, relations.split(), strict=False)
        if relation != "-"
    ]
    return Alignment("1", a, b, tuple(links), similarity)
