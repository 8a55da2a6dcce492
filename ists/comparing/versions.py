"""Two versions of a text, matched sentence by sentence. `compare` and `diff` both read this.

It holds all that is known of them without a network.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ists.comparing.marks import mark_facts
from ists.comparing.moves import move_facts
from ists.comparing.references import Definitions, References
from ists.comparing.revisions import Fact, Revision, revisions_of
from ists.comparing.structure.matching import Match
from ists.comparing.structure.pairing import paired, with_unmatched
from ists.comparing.structure.sentences import DocSentence


class MatchedSentences(NamedTuple):
    """Sentences that stand for each other. One side is empty where nothing matches."""

    old: list[DocSentence]
    new: list[DocSentence]
    moved: bool
    revisions: Sequence[Revision]
    facts: list[Fact]


class Versions:
    """`revised` has each match with its revisions. `diff` mends it once it has judged them."""

    def __init__(self, old: list[DocSentence], new: list[DocSentence]) -> None:
        self.old, self.new = old, new
        self.revised = {match: list(revisions_of(*self.sides(match))) for match in paired(old, new)}
        self._references = References(old, new, list(self.revised))
        definitions = Definitions(old, new)
        for revision in self.revisions():
            if revision.kind is None:
                self._references.settle(revision)
                definitions.settle(revision)

    def sides(self, match: Match) -> tuple[list[DocSentence], list[DocSentence]]:
        return self.old[match.a.start : match.a.stop], self.new[match.b.start : match.b.stop]

    def revisions(self) -> list[Revision]:
        return [revision for revisions in self.revised.values() for revision in revisions]

    def layout(self) -> dict[Match, bool]:
        """Every sentence once, in a match, with whether that has moved."""
        return with_unmatched(list(self.revised), len(self.old), len(self.new))

    def matched(self) -> Iterator[MatchedSentences]:
        layout = self.layout()
        moves = move_facts(self.old, self.new, layout, self._references.cites_clauses)
        for match, moved in layout.items():
            x, y = self.sides(match)
            facts = [*mark_facts(x, y), *self._references.left_behind(x, y)] if x and y else []
            facts += moves.get(match, ())
            yield MatchedSentences(
                x, y, moved or match in moves, self.revised.get(match, ()), facts
            )
