"""Hides greetings and what a glossary ignores, and gives a glossary's synonyms one name in data."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, groupby

from ists.comparing.glossary import Glossary
from ists.comparing.pleasantries import without_pleasantries
from ists.comparing.structure.blocks import PROSE, VALUE, Block
from ists.comparing.structure.plain_text import Line
from ists.comparing.structure.sentences import CODE_TOKEN, DocSentence
from ists.comparing.text import read_text
from ists.comparison import Span
from ists.documents.source import Source
from ists.errors import PairError
from ists.text.edits import edits_between

_NAME = re.compile(r'[^".\[\]\0]+')  # a value, a column's heading, or a key in a path


def with_one_name(glossary: Glossary, datum: str) -> str:
    return _NAME.sub(lambda name: glossary.index.canonical(name[0]), datum)


def with_one_name_for_keys(glossary: Glossary | None, source: Source) -> Iterator[Line | Block]:
    for item in source.items:
        if glossary and glossary.same and isinstance(item, Block) and item.kind == VALUE:
            cells = [x._replace(column=with_one_name(glossary, x.column)) for x in item.cells]
            item = replace(item, cells=tuple(cells))
        yield item


def ignore(glossary: Glossary | None, source: Source, sentences: Sequence[DocSentence]) -> None:
    """Hide what the glossary ignores. A source with no text, such as DOCX, uses its blocks."""
    if glossary and glossary.ignore:
        blocks = [] if source.text else [run[0].block for run in _by_block(sentences)]
        lines = [block.text[slice(*line)].rstrip() for block in blocks for line in _lines(block)]
        text = source.text or "\n".join(lines)
        reason = "the glossary ignores what differs"
        _hide(sentences, text, glossary.ignored(text), reason, renumber=not source.text)


def ignore_greetings(old: Source, new: Source, a: list[DocSentence], b: list[DocSentence]) -> None:
    """Hide greetings as `compare` does, and so only in texts that are within its limits."""
    with suppress(PairError):
        texts = without_pleasantries(read_text(old.text, ""), read_text(new.text, ""))
        for text, sentences in zip(texts, (a, b), strict=True):
            prose = [sentence for sentence in sentences if sentence.block.kind in PROSE]
            _hide(prose, text.raw, text.passed_over, "only a greeting or a sign-off differs")


def _by_block(sentences: Sequence[DocSentence]) -> list[list[DocSentence]]:
    return [list(run) for _, run in groupby(sentences, lambda sentence: id(sentence.block))]


def _hide(
    sentences: Sequence[DocSentence],
    raw: str,
    ignored: Iterable[Span],
    reason: str,
    renumber: bool = False,
) -> None:
    starts = list(accumulate([len(line) + 1 for line in raw.split("\n")], initial=0))
    numbers, hidden = iter(range(1, len(starts))), bytearray(len(raw))
    for start, end in ignored:
        hidden[start:end] = b"\1" * (end - start)
    for run in _by_block(sentences) if 1 in hidden else ():
        block = run[0].block
        lines = [next(numbers) if renumber else place.line for place in block.places]
        stored = [(starts[n - 1], starts[n]) if n < len(starts) else (0, 0) for n in lines]
        stretches = list(zip(_lines(block), stored, strict=True))
        if block.kind == VALUE and block.cells[-1].source[1]:  # JSON may be one long line
            stretches = list(_values(block))
        spans = [
            span
            for shown, source in stretches
            if hidden.find(1, *source) >= 0
            for span in _hidden(block.text, shown, raw, source, hidden)
        ]
        for sentence in run if spans else ():
            start, end = sentence.start, sentence.start + len(sentence.text)
            if inside := spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]:
                sentence.ignore([(i - start, min(j, end) - start) for i, j in inside], reason)


def _lines(block: Block) -> Iterator[Span]:
    starts = [place.at for place in block.places]
    return zip(starts, [*starts[1:], len(block.text)], strict=True)


def _values(block: Block) -> Iterator[tuple[Span, Span]]:
    """The spans of each JSON value with its key, in the block and in the source."""
    start = block.cells[0].end if len(block.cells) > 2 else 0
    for cell in block.cells[1:]:
        yield (start, cell.end), (cell.name[0] or cell.source[0], cell.source[1])
        start = cell.end


def _hidden(text: str, shown: Span, raw: str, source: Span, hidden: bytearray) -> Iterator[Span]:
    """Map hidden spans from the source to a block, which has the same tokens but for markup."""
    mine, theirs = list(CODE_TOKEN.finditer(text, *shown)), list(CODE_TOKEN.finditer(raw, *source))
    if all(0 not in hidden[slice(*token.span())] for token in theirs):
        yield from (token.span() for token in mine)
        return
    for x, y in reversed(edits_between([x[0] for x in mine], [y[0] for y in theirs])):
        del mine[x.start : x.stop], theirs[y.start : y.stop]
    for token, stored in zip(mine, theirs, strict=True):
        places = zip(range(*token.span()), range(*stored.span()), strict=True)
        yield from ((i, i + 1) for i, j in places if hidden[j])
