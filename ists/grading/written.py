"""A reference, an answer or a question, read once."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ists.comparing.text import Text, read_text
from ists.comparison import Span
from ists.errors import PairError
from ists.meaning.words import CONTENT, Reading


class Written(NamedTuple):
    text: Text
    reading: Reading

    @property
    def everything(self) -> range:
        return range(len(self.text.tokens))

    def quoted(self, positions: range) -> str:
        """On one line."""
        words = self.text.between(positions[0], positions[-1]).split() if positions else ()
        return " ".join(words)

    def span(self, positions: range) -> Span:
        return self.text.spans[positions[0]][0], self.text.spans[positions[-1]][1]

    def stems(self, positions: Iterable[int]) -> set[str]:
        """Of the content words."""
        terms = self.reading.terms
        return {terms[i].stem for i in positions if terms[i].flags & CONTENT}


@lru_cache(maxsize=512)
def written(raw: str, name: str = "The reference") -> Written:
    text = read_text(raw, name)
    return Written(text, Reading(text.tokens))


def written_question(raw: object) -> Written | None:
    """A question that can't be read is left out, and costs no answer its grade."""
    try:
        return written(raw) if isinstance(raw, str) else None
    except PairError:
        return None
