"""A text that is fit to compare, with its tokens."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ists.comparing.structure.blocks import CODE, VALUE, Block
from ists.comparing.structure.cells import place_of
from ists.comparing.structure.data import is_prose
from ists.comparing.structure.inline import (
    HIDDEN,
    filled,
    inline_code,
    literal_spans,
    spelling,
    without_markup,
)
from ists.comparing.structure.plain_text import FENCE, items_of
from ists.comparison import Span
from ists.errors import PairError
from ists.text.tokens import token_texts, tokenize

MAX_WORDS = 2_000
MAX_TOKENS = 6_000  # punctuation and emoji count too
MAX_CHARACTERS = 50_000
MAX_WORD_LENGTH = 500

# Words, plain numbers and the commonest punctuation, with neither literals nor markup among them.
_PLAIN = re.compile(
    r"(?:(?:(?!-)[A-Z]*+[a-z]*+(?:-[a-z]++|'[a-z]++)*+[,.:;!?]?|[1-9][0-9]*+,?)(?:[ ]|\Z))*+"
)
COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in a program's saved output
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class Text(NamedTuple):
    raw: str
    spans: list[Span]
    tokens: tuple[str, ...]  # markup makes none
    plain: str  # `raw` with its markup hidden
    literals: frozenset[int] = frozenset()  # positions of addresses, paths, code and the like
    blocks: tuple[Block, ...] = ()  # those that are code, JSON or rows of a table
    passed_over: tuple[Span, ...] = ()  # words that make no tokens

    def between(self, first: int, last: int) -> str:
        """The text from one token to another, both included, less its markup."""
        return self.plain[self.spans[first][0] : self.spans[last][1]].replace(HIDDEN, "")

    def span_of(self, positions: range) -> Span:
        """The span of some tokens. That of none is empty, and lies after the token before."""
        if positions:
            return self.spans[positions[0]][0], self.spans[positions[-1]][1]
        first = self.spans[0][0] if self.spans else 0
        at = self.spans[positions.start - 1][1] if positions.start else first
        return at, at

    def written(self, positions: range) -> str:
        return self.raw[slice(*self.span_of(positions))]

    def within(self, start: int, end: int) -> range:
        """The tokens that start between two offsets."""
        return range(bisect_left(self.spans, (start,)), bisect_left(self.spans, (end,)))

    def without(self, positions: Collection[int]) -> "Text":
        """The text with these tokens passed over, as markup is."""
        kept = [i for i in range(len(self.tokens)) if i not in positions]
        return self._replace(
            spans=[self.spans[i] for i in kept],
            tokens=tuple([self.tokens[i] for i in kept]),
            plain=filled(self.plain, [self.spans[i] for i in positions], HIDDEN),
            passed_over=self.passed_over + tuple([self.spans[i] for i in positions]),
            literals=frozenset([n for n, i in enumerate(kept) if i in self.literals]),
        )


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
        spans = tokenize(raw)
        _refuse_past(len(spans), MAX_TOKENS, "words and punctuation marks", name)
        if (longest := max([end - start for start, end in spans], default=0)) > MAX_WORD_LENGTH:
            raise PairError(
                "too_long",
                f"{name} has a word of {longest:,} characters, and the limit is "
                f"{MAX_WORD_LENGTH}. Remove it, or put its spaces back.",
            )
    colours = [code.span() for code in COLOUR.finditer(raw)] if "\x1b" in raw else []
    text = _tokenised(filled(raw, colours, " "))
    text = text._replace(raw=raw, passed_over=tuple(colours)) if colours else text
    if text.tokens:
        return text
    if not (spans := tokenize(raw)):
        raise _empty(name)
    return Text(raw, spans, token_texts(raw, spans), raw)


def read_context(raw: object) -> str:
    """The question or heading, which may be lacking, as a table's empty cell is."""
    try:
        text = read_text(raw, "The context")
    except PairError as error:
        if error.code == "empty":
            return ""
        raise
    return text.between(0, len(text.tokens) - 1)


def _tokenised(raw: str) -> Text:
    """Tokenise a text. A literal is one token, as is a JSON key, or a value that is no prose."""
    if _PLAIN.fullmatch(raw):  # most texts
        spans = tokenize(raw)
        return Text(raw, spans, token_texts(raw, spans), raw)
    items = items_of(raw) if "\n" in raw or raw.lstrip()[:1] in "{[" else []
    blocks = [item for item in items if isinstance(item, Block)]
    literals = [span for block in blocks if block.kind == VALUE for span in _data(raw, block)]
    literals = sorted({*literals, *literal_spans(filled(raw, literals, " "))})
    code = inline_code(raw)
    if any(block.kind == CODE for block in blocks):
        code += [fence.span("code") for fence in FENCE.finditer(raw)]
    plain = without_markup(raw, literals + code)
    literals = [(start, end) for start, end in literals if plain[start] != HIDDEN]
    spans = sorted(tokenize(filled(plain, literals, " ")) + literals)
    text = Text(raw, spans, token_texts(raw, spans), plain, blocks=tuple(blocks))
    marked = frozenset([i for span in literals + code for i in text.within(*span)])
    tokens = [spelling(token) if i in marked else token for i, token in enumerate(text.tokens)]
    return text._replace(tokens=tuple(tokens), literals=marked)


def _data(raw: str, block: Block) -> Iterator[Span]:
    """The keys, and the values that a program reads."""
    for cell in block.cells[1:]:
        yield from (key.span() for key in _STRING.finditer(raw, *cell.name))
        if not is_prose(block.text[cell.start : cell.end]):
            yield cell.source


def place_in(text: Text, position: int) -> str:
    """Name the cell or the JSON value that holds a token."""
    start = text.spans[position][0]
    for block in text.blocks:
        for cell in block.cells:
            if cell.source[0] <= start < cell.source[1]:
                return place_of(block, cell)
    return ""


def _empty(name: str) -> PairError:
    return PairError("empty", f"{name} is empty. Give two texts to compare.")


def _refuse_past(count: int, limit: int, things: str, name: str) -> None:
    if count > limit:
        raise PairError(
            "too_long",
            f"{name} has {count:,} {things}, and the limit is {limit:,}. "
            "For two versions of a document, use `ists diff` or `ists.diff`.",
        )
