"""Compares what sentences hold besides their words: links, pictures, and their positions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from ists.alignment import LITERAL, ROLE
from ists.comparing.revisions import Fact
from ists.comparing.structure.blocks import ANCHOR, COLUMN, EXACT, LINK, REMARK, UNREAD, VOID, Mark
from ists.comparing.structure.cells import cell_pairs
from ists.comparing.structure.sentences import DocSentence, text_of, tokens_of
from ists.comparing.wording import quote
from ists.comparison import Difference
from ists.text.edits import edits_between

_NEED_BOTH = (VOID, EXACT, COLUMN)


def mark_facts(old: Sequence[DocSentence], new: Sequence[DocSentence]) -> Iterator[Fact]:
    if not any(sentence.marks for sentence in (*old, *new)):
        return
    for a, b in _by_place(old, new):
        groups: dict[tuple[str, ...], tuple[list[Mark], list[Mark]]] = defaultdict(lambda: ([], []))
        for side, marks in enumerate((a, b)):
            for mark in marks:
                table = mark.digest if mark.role == COLUMN else ""
                groups[mark.role, mark.name, table][side].append(mark)
        for (role, *_), (mine, theirs) in groups.items():
            if role == LINK:  # one that wraps is in pieces
                mine, theirs = ([mark for mark, _ in groupby(side)] for side in (mine, theirs))
            if role == ANCHOR or (role in _NEED_BOTH and not (mine and theirs)):
                continue
            for i, j in edits_between(list(map(repr, mine)), list(map(repr, theirs))):
                for x, y in zip_longest(mine[i.start : i.stop], theirs[j.start : j.stop]):
                    if x and y:
                        yield _altered(x, y)
                    elif role != EXACT:
                        yield _lone(x or y, text_of(new if x else old), is_new=not x)


def _by_place(
    old: Sequence[DocSentence], new: Sequence[DocSentence]
) -> Iterator[tuple[list[Mark], list[Mark]]]:
    if all(side[0].block.cells for side in (old, new)):
        for cells in cell_pairs(old[0].block, new[0].block):
            a, b = (
                [m._replace(at=0) for m in row.marks if cell and cell.start <= m.at <= cell.end]
                for cell, row in zip(cells, (old[0], new[0]), strict=True)
            )
            yield a, b
    else:
        exact = tokens_of(old) == tokens_of(new)
        yield _placed(old, exact), _placed(new, exact)


def _placed(sentences: Sequence[DocSentence], exact: bool) -> list[Mark]:
    """The marks, with each picture's position if the words are the same, since it may be a tick."""
    marks, before = [], 0
    for sentence in sentences:
        for mark in sentence.marks:
            at = before + bisect_right(sentence.spans, (mark.at + 1,))
            marks.append(mark._replace(at=at if exact and mark.name == "a picture" else 0))
        before += len(sentence.tokens)
    return marks


def _lone(mark: Mark, other_text: str, is_new: bool) -> Fact:
    shown = f" ({quote(mark.text)})" if mark.text else ""
    clause = f"{mark.name}{shown} was {'added' if is_new else 'removed'}"
    difference = _difference(mark, *(("", mark.text) if is_new else (mark.text, "")))
    is_now_hidden = mark.role in (UNREAD, VOID) and bool(mark.text) and mark.text in other_text
    return Fact(clause, difference, is_implied=is_now_hidden or mark.role == LINK)


def _altered(old: Mark, new: Mark) -> Fact:
    a, b = old.text.split(), new.text.split()
    if new.role == COLUMN:
        clause = f"{quote(new.name)} went from under {quote(old.text)} to under {quote(new.text)}"
    elif edits := edits_between(a, b):  # quote them with one more word on either side
        x = " ".join(a[max(0, edits[0].a.start - 1) : edits[-1].a.stop + 1])
        y = " ".join(b[max(0, edits[0].b.start - 1) : edits[-1].b.stop + 1])
        clause = f"in {new.name}, {quote(x)} became {quote(y)}"
    else:
        clause = f"{new.name} is different, in a way that cannot be read as text"
    return Fact(clause, _difference(new, old.text, new.text), is_implied=new.role == EXACT)


def _difference(mark: Mark, old: str, new: str) -> Difference | None:
    kind = {LINK: LITERAL, EXACT: LITERAL, COLUMN: ROLE}.get(mark.role, UNREAD)
    return None if mark.role == REMARK else Difference(kind, old, new)
