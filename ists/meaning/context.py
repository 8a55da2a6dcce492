"""What every rule reads, and what it reports."""

from ists.alignment import NEGATION, NUMBER, OPPOSITE, ROLE, TIME, Alignment, Link
from ists.meaning.words import CONTENT, Reading, read

EXACT = (NUMBER, TIME)
DIFFERENCES = (NEGATION, OPPOSITE, ROLE, *EXACT)

# Agreements, which a reader who looked only at words would take for differences.
SAME_NUMBER = "same number"  # nine, 9; 3 March, March 3rd
CANCELLED = "cancelled"  # not open, closed; bought from, sold to
UNSURE = "unsure"  # a denial that the other sentence may be making in other words
PASSIVE = "passive"  # bit, was bitten by


class Context:
    """Two sentences and their links, as seen from the first."""

    __slots__ = ("a", "b", "links", "overlap", "similarity")

    def __init__(
        self, a: Reading, b: Reading, links: tuple[Link, ...], similarity: float | None
    ) -> None:
        self.a, self.b, self.links, self.similarity = a, b, links, similarity
        # The share of content words in common, forgiving the one that a rule is looking at.
        shared = len(a.content & b.content)
        others = (len(a.content) + len(b.content)) / 2 - 1
        self.overlap = min(1.0, shared / others) if others > 0.5 else 1.0

    @classmethod
    def of(cls, alignment: Alignment) -> "Context":
        a, b = read(alignment.a.tokens), read(alignment.b.tokens)
        return cls(a, b, alignment.links, alignment.similarity)

    def mirrored(self) -> "Context":
        links = tuple([link.mirrored() for link in self.links])
        return Context(self.b, self.a, links, self.similarity)

    def link_at(self, i: int) -> Link | None:
        """The link that joins a token of A to something."""
        for link in self.links:
            if i in link.a and link.b:
                return link
        return None

    def linked(self, i: int, j: int) -> bool:
        link = self.link_at(i)
        return link is not None and j in link.b


def content_near(reading: Reading, position: int, step: int) -> str:
    """The stem of the next content word in one direction, or nothing at the sentence's end."""
    terms = reading.terms
    position += step
    while 0 <= position < len(terms):
        if terms[position].flags & CONTENT:
            return terms[position].stem
        position += step
    return ""


def end_of_phrase(reading: Reading, position: int) -> int:
    """The last of the content words that follow a position without a break."""
    while position + 1 < len(reading.terms) and reading.terms[position + 1].flags & CONTENT:
        position += 1
    return position
