"""Rules over an aligner's links and similarity."""

from dataclasses import replace

from ists.alignment import MAX_SCORE, Alignment


def correct(alignment: Alignment) -> Alignment:
    """The alignment with the rules applied."""
    if alignment.a.tokens == alignment.b.tokens:
        return replace(alignment, similarity=MAX_SCORE)
    return alignment
