"""A text's sentences, as the words that count, where they stand and what they stand under.

A row of a table, a value of JSON, a line of code and a picture each count as one.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ists.comparing.structure.blocks import ANCHOR, CODE, EXACT, WORDLESS, Block, Mark, digest_of
from ists.comparing.structure.cells import facing
from ists.comparing.structure.inline import HIDDEN, emphasis_marks, filled, inline_code
from ists.comparing.structure.outline import outlined
from ists.comparing.structure.plain_text import Line, paragraphs_of, spellings
from ists.comparison import Span
from ists.text.sentences import Tokens, cut, sentences_of
from ists.text.tokens import token_texts, tokenize

LONGEST_SENTENCE = 400  # tokens; past that it is text without full stops
CODE_TOKEN = re.compile(r"\w+|[^\s\0]")
_QUOTES = frozenset("\"'`«»‹›‚‛‟")


@dataclass(slots=True, eq=False)
class DocSentence:
    text: str  # on one line, with its label
    plain: str  # with spaces in place of its labels, and `HIDDEN` in place of what is ignored
    tokens: tuple[str, ...]  # less labels, quotation marks and emphasis
    spans: Sequence[Span]  # of its tokens in the text
    start: int  # in its block
    block: Block
    marks: tuple[Mark, ...] = ()  # at offsets into its own text
    parent: int | None = None  # the position of its heading, its lead-in or a note's anchor
    section: tuple[str, ...] = ()
    ignored: tuple[tuple[str, str], ...] = ()  # what is hidden, each with the reason

    @property
    def line(self) -> int:
        return self.block.place(self.start).line

    @property
    def page(self) -> int | None:
        return self.block.place(self.start).page

    def ignore(self, spans: Sequence[Span], reason: str) -> None:
        self.ignored += (("".join([self.text[start:end] for start, end in spans]), reason),)
        self.plain = filled(self.plain, spans, HIDDEN)
        has_words = any(map(str.isalnum, self.plain))
        cuts = _cuts(self.plain, (), self.block.kind, True) if has_words else []
        self.tokens, self.spans = cuts[0][2:4] if cuts else ((), ())


_Cut = tuple[str, str, tuple[str, ...], list[Span], int]  # the first five fields of a sentence


def sentences_in(
    old: Sequence[Line | Block], new: Sequence[Line | Block]
) -> tuple[list[DocSentence], list[DocSentence]]:
    """Cut two versions into sentences. A paragraph that both have is cut only once."""
    spelt = spellings(item.text for item in (*old, *new) if isinstance(item, Line))
    a, b = outlined(*facing(list(paragraphs_of(old, spelt)), list(paragraphs_of(new, spelt))))
    cutter = cache(_cuts)
    return _of_version(a, cutter), _of_version(b, cutter)


def _of_version(blocks: Sequence[Block], cutter: Callable[..., list[_Cut]]) -> list[DocSentence]:
    sentences: list[DocSentence] = []
    leading: list[int | None] = []  # for each block, the sentence that others may stand under

    def add(block: Block, parent: int | None, section: tuple[str, ...]) -> range:
        """The block's sentences, and then the notes that are anchored in them."""
        first, cuts = (
            len(sentences),
            cutter(block.text, block.labels, block.kind, bool(block.cells)),
        )
        sentences.extend(_with_marks(block, [DocSentence(*one, block) for one in cuts]))
        for n in (added := range(first, len(sentences))):
            sentences[n].parent, sentences[n].section = parent, section
            for note in [note for mark in sentences[n].marks for note in mark.note]:
                add(note, n, section)
        return added

    for block in blocks:
        parent = None if block.above is None else leading[block.above]
        added = add(block, parent, block.section)
        leading.append(added[-1 if block.text.endswith(":") else 0] if added else parent)
    return sentences


def text_of(sentences: Sequence[DocSentence]) -> str:
    return " ".join([sentence.text for sentence in sentences])


def tokens_of(sentences: Sequence[DocSentence]) -> tuple[str, ...]:
    return tuple([token for sentence in sentences for token in sentence.tokens])


def _with_marks(block: Block, sentences: list[DocSentence]) -> list[DocSentence]:
    """Share out a block's marks. Those of a block with no words make a sentence of their own."""
    if not sentences:
        return [_wordless(block)] if block.marks else []
    code = inline_code(block.text) if block.kind != CODE else []
    marks = [Mark(end, EXACT, "code", block.text[start:end]) for start, end in code]
    for mark in sorted([*block.marks, *marks], key=lambda mark: mark.at):
        sentence = sentences[bisect_right(sentences, mark.at, key=lambda x: x.start) - 1]
        sentence.marks += (mark._replace(at=mark.at - sentence.start),)
    return sentences


def _cuts(raw: str, labels: tuple[Span, ...], kind: str, whole: bool) -> list[_Cut]:
    if kind == CODE:
        spans = [token.span() for token in CODE_TOKEN.finditer(raw)]
        return [(raw, raw, tuple([raw[start:end] for start, end in spans]), spans, 0)]
    plain = filled(raw, labels, " ")
    spans = tokenize(plain)
    text = Tokens(raw, spans, token_texts(raw, spans))
    bare = filled(plain, emphasis_marks(plain), HIDDEN) if "*" in raw or "_" in raw else plain
    units = [range(len(spans))] if whole else _units(text)
    counted = [(unit, kept) for unit in units if (kept := list(_counted(text, unit, bare)))]
    cuts, start = [], 0
    for n, (unit, kept) in enumerate(counted, start=1):
        end = spans[unit[-1]][1] if n < len(counted) else len(raw)
        tokens = tuple(["-" if text.tokens[i] == "--" else text.tokens[i] for i in kept])
        offsets = [(spans[i][0] - start, spans[i][1] - start) for i in kept]
        cuts.append((raw[start:end], plain[start:end], tokens, offsets, start))
        start = end + (raw[end : end + 1] == " ")
    return cuts


def _units(text: Tokens) -> Iterator[range]:
    for sentence in sentences_of(text) if text.tokens else ():
        yield from cut(text, sentence) if len(sentence) > LONGEST_SENTENCE else [sentence]


def _wordless(block: Block) -> DocSentence:
    marks = [mark for mark in block.marks if mark.role != ANCHOR] or block.marks
    text = " ".join([f"[{m.name}: {m.text}]" if m.text else f"[{m.name}]" for m in marks])
    token = "x" + digest_of(repr([mark[1:5] for mark in marks]))
    shown = Block(WORDLESS, text, places=block.places)
    return DocSentence(text, text, (token,), [(0, len(text))], 0, shown, block.marks)


def _counted(text: Tokens, unit: range, bare: str) -> Iterator[int]:
    """The tokens other than quotation marks and what `bare` hides. The sign in 5' is kept."""
    quoting = False
    for i in unit:
        start = text.spans[i][0]
        if text.tokens[i] in _QUOTES and (quoting or not text.raw[start - 1 : start].isdigit()):
            quoting = True
        elif bare[start] != HIDDEN:
            yield i
