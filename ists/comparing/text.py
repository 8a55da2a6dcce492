"""A text that is fit to compare, with its tokens."""

from typing import NamedTuple

from ists.comparison import Span
from ists.errors import PairError
from ists.exact.numerals import starts_number
from ists.structure.markup import HIDDEN, without_markup
from ists.text.tokens import token_texts, tokenize

MAX_WORDS = 2_000
MAX_TOKENS = 6_000  # punctuation and emoji count too
MAX_CHARACTERS = 50_000
MAX_WORD_LENGTH = 500


class Text(NamedTuple):
    raw: str
    spans: list[Span]
    tokens: tuple[str, ...]  # markup makes none
    plain: str  # `raw` with its markup hidden

    def between(self, first: int, last: int) -> str:
        """The text from one token to another, both included, less its markup."""
        return self.plain[self.spans[first][0] : self.spans[last][1]].replace(HIDDEN, "")


def read_text(raw: object, name: str) -> Text:
    """Tokenise a text, or raise the PairError that says why `name` can't be compared."""
    if not isinstance(raw, str):
        if raw is None or (isinstance(raw, float) and raw != raw):
            raise _empty(name)
        problem = f"{name} is of type {type(raw).__name__}, not text. Give it as a string."
        raise PairError("not_text", problem)
    if len(raw) > MAX_WORD_LENGTH:
        _refuse_past(len(raw), MAX_CHARACTERS, "characters", name)
        _refuse_past(len(raw.split()), MAX_WORDS, "words", name)
    spans = tokenize(plain := without_markup(raw)) or tokenize(plain := raw)
    if not spans:
        raise _empty(name)
    if len(raw) > MAX_WORD_LENGTH:
        _refuse_past(len(spans), MAX_TOKENS, "words and punctuation marks", name)
        if (longest := max(end - start for start, end in spans)) > MAX_WORD_LENGTH:
            raise PairError(
                "too_long",
                f"{name} has a word of {longest:,} characters, and the limit is "
                f"{MAX_WORD_LENGTH}. Remove it, or put its spaces back.",
            )
    return Text(raw, spans, token_texts(raw, spans), plain)


def unnumbered(text: Text, other: Text) -> Text:
    """The text less an opening "3.", unless that may be the other text's number, as an answer."""
    if not _is_numbered(text):
        return text
    listed = _is_numbered(other) or other.tokens[0] == text.tokens[2]
    if listed or not any(starts_number(token.lower()) for token in other.tokens):
        return text._replace(spans=text.spans[2:], tokens=text.tokens[2:])
    return text


def _is_numbered(text: Text) -> bool:
    tokens = text.tokens
    return len(tokens) > 2 and tokens[1] == "." and tokens[0].isdecimal() and len(tokens[0]) < 3


def _empty(name: str) -> PairError:
    return PairError("empty", f"{name} is empty. Give two texts to compare.")


def _refuse_past(count: int, limit: int, things: str, name: str) -> None:
    if count > limit:
        raise PairError(
            "too_long",
            f"{name} has {count:,} {things}, and the limit is {limit:,}. "
            "For two versions of a document, use `ists diff` or `ists.diff`.",
        )
