"""What a document says of itself: its cross-references, and the terms that it defines.

A reference that follows its clause is no change, and one that stays behind is. A defined term
stands for its definition.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, takewhile

from ists.alignment import NUMBER
from ists.comparing.revisions import DEFINED, RENUMBERED, Fact, Revision, joined
from ists.comparing.structure.blocks import HEADING
from ists.comparing.structure.matching import Match
from ists.comparing.structure.outline import DIVISIONS
from ists.comparing.structure.sentences import DocSentence
from ists.comparing.wording import quote
from ists.comparison import Difference
from ists.text.edits import Edit
from ists.text.tokens import split_tokens

_DIVISION = re.compile(rf"(?:sub-?)?(?:{DIVISIONS}|step|sec\.|art\.)s?", re.IGNORECASE)
_MAY_REFER = re.compile(rf"(?:{DIVISIONS}|step|sec\.|art\.)s? ?[\dA-Z(]", re.IGNORECASE)
_COUNTER = re.compile(r"\d+(?:\.\d+)*|[A-Za-z]|[ivx]+|[IVXL]+")
_JOINTS = frozenset({"(", ")", ",", "-", "and", "or", "to", "through"})
_OWN_NAME = re.compile(r"\b[Tt]h(?:is|ese) ([A-Z]\w+)")
_LABEL_COUNTER = re.compile(r"(\d+(?:\.\d+)*|[A-Za-z]+)\W*$")
Words = tuple[str, ...]

_TERM = r"""["“‘'*]*(?P<term>[A-Z][\w -]{0,40}?)["”’'*]+"""
_IN_BRACKETS = re.compile(rf"""\((?:hereinafter,? )?(?:the |an? |this |these )?{_TERM}\)""")
_MEANS = re.compile(rf"{_TERM},? (?:means|shall mean|refers to|we mean) (?P<meaning>[^;]{{1,200}})")
_ARTICLES = frozenset({"the", "a", "an", "this", "these"})
_WITHIN_NAMES = frozenset({"of", "for", ",", ".", "&"})
_LONGEST = 12  # words of a definition in front of its term
_AROUND = 5  # unchanged words that may belong to the phrase, on either hand of an edit


class References:
    def __init__(self, a: list[DocSentence], b: list[DocSentence], pairs: Sequence[Match]) -> None:
        self._own_names = {name for sentence in b for name in _OWN_NAME.findall(sentence.text)}
        old, new = _numbers(a), _numbers(b)
        self._became: dict[str, set[str]] = defaultdict(set)
        for x, y in pairs:
            if x.start in old and y.start in new:
                self._became[old[x.start]].add(new[y.start])
        taken_over = {number for numbers in self._became.values() for number in numbers}
        self._lost = {n for n in old.values() if n in self._became or n in taken_over}
        self._lost -= {n for n, numbers in self._became.items() if n in numbers}
        citing = (s.tokens for s in (b if new else ()) if _MAY_REFER.search(s.plain))
        cited = (tokens[i].lower() for tokens in citing for i in self._in(tokens, True))
        self.cites_clauses = not set(new.values()).isdisjoint(cited)

    def settle(self, revision: Revision) -> None:
        old, new = revision.old.tokens, revision.new.tokens
        citations = set(self._in(new)) if self._became else ()
        for x, y in revision.edits:
            is_cited = len(x) == len(y) == 1 and y.start in citations
            if is_cited and new[y.start].lower() in self._became.get(old[x.start].lower(), ()):
                revision.settled[Edit(x, y)] = RENUMBERED

    def left_behind(self, old: Sequence[DocSentence], new: Sequence[DocSentence]) -> Iterator[Fact]:
        """Report each number that both versions cite, although its clause has been renumbered."""
        if self._lost and any(_MAY_REFER.search(sentence.plain) for sentence in new):
            a, b = joined(old), joined(new)
            for i, j in zip(self._in(a.tokens), self._in(b.tokens), strict=False):
                number = b.tokens[j]
                if (
                    a.tokens[i] == number
                    and b.tokens[j - 1] != "("
                    and number.lower() in self._lost
                ):
                    clause = f"it still refers to {quote(number)}, which is now another part"
                    yield Fact(clause, Difference(NUMBER, number, number, (), (b.spans[j],)))

    def _in(self, tokens: Words, clauses_only: bool = False) -> Iterator[int]:
        """The positions of the numbers that refer to this document."""
        for i, token in enumerate(tokens):
            if not _DIVISION.fullmatch(token) or (
                clauses_only and token.lower()[:4] in ("step", "item")
            ):
                continue
            end = i + 1
            while end < len(tokens) and (tokens[end] in _JOINTS or _COUNTER.fullmatch(tokens[end])):
                end += 1
            numbers = [n for n in range(i + 1, end) if tokens[n] not in _JOINTS]
            numbers = [n for n in numbers if tokens[n] != "a" or tokens[n - 1] == "("]
            if numbers and not self._is_elsewhere(
                tokens[max(1, i - 1) : i], tokens[numbers[-1] + 1 :]
            ):
                yield from numbers

    def _is_elsewhere(self, before: Words, after: Words) -> bool:
        """Whether it cites another document, as "GDPR Article 6" or "section 1 of the Act" do."""
        after = after[1:] if after[:1] == (")",) else after
        if any(token.isupper() and len(token) > 2 for token in before + after[:1]):
            return True
        if any(token in ("Act", "Code", "Regulation", "Regulations") for token in before):
            return True
        name = [token for token in after[1:3] if token != "the"][:1]
        ours = all(x.lower() in ("this", "these") or x in self._own_names for x in name)
        if after[:1] == ("in",):
            return not ours and name[0][0].isupper()
        return after[:1] == ("of",) and not ours and not _DIVISION.fullmatch(name[0])


def _numbers(sentences: list[DocSentence]) -> dict[int, str]:
    """The number of each sentence that opens a numbered part. A heading's outranks an item's."""
    numbers = {
        n: counter[1].lower()
        for n, sentence in enumerate(sentences)
        if not sentence.start and (counter := _LABEL_COUNTER.search(sentence.block.label))
    }
    headings = {number for n, number in numbers.items() if sentences[n].block.kind == HEADING}
    return {
        n: number
        for n, number in numbers.items()
        if sentences[n].block.kind == HEADING or number not in headings
    }


class Definitions:
    def __init__(self, old: Sequence[DocSentence], new: Sequence[DocSentence]) -> None:
        self._old, self._new = _defined(old), _defined(new)
        self._first_words = {word for term in (*self._old, *self._new) for word in term[:1]}

    def settle(self, revision: Revision) -> None:
        old, new = revision.old.tokens, revision.new.tokens
        is_used = not self._first_words.isdisjoint(map(str.lower, old + new))
        for edit in revision.edits_but(RENUMBERED) if is_used else ():
            if (not edit.a and self._introduces(new[edit.b.start : edit.b.stop])) or any(
                _meanings(self._old, x) & _meanings(self._new, y)
                for x, y in _phrases(old, new, edit)
            ):
                revision.settled[edit] = DEFINED

    def _introduces(self, added: Words) -> bool:
        """Whether these are only a new term in brackets, after what it stands for."""
        term = _name(added[1:-1])
        return (added[0], added[-1]) == ("(", ")") and term in self._new and term not in self._old


def _meanings(defined: dict[Words, set[Words]], words: Words) -> set[Words]:
    name = _name(words)
    is_term = bool(name) and words[-len(name)][0].isupper()
    return {name} | (defined.get(name, set()) if is_term else set())


def _phrases(old: Words, new: Words, edit: Edit) -> Iterator[tuple[Words, Words]]:
    """Yield the edit with a few of the words around it, wherever the two sides still differ."""
    x, y = edit
    for left, right in product(range(min(_AROUND, x.start, y.start) + 1), range(_AROUND + 1)):
        mine, theirs = old[x.start - left : x.stop + right], new[y.start - left : y.stop + right]
        if _name(mine) != _name(theirs):
            yield mine, theirs


def _name(tokens: Words) -> Words:
    """A phrase in lower case, without its article."""
    words = tuple([token.lower() for token in tokens])
    return words[1:] if words and words[0] in _ARTICLES else words


def _tokens(text: str) -> Words:
    return tuple([token for token in split_tokens(text) if token not in "\"'*"])


def _defined(sentences: Sequence[DocSentence]) -> dict[Words, set[Words]]:
    meanings: dict[Words, set[Words]] = defaultdict(set)
    for text in (sentence.plain for sentence in sentences):
        for definition in _IN_BRACKETS.finditer(text) if "(" in text else ():
            before = _tokens(text[: definition.start()])[-_LONGEST:]
            meanings[_name(_tokens(definition["term"]))].update(map(_name, _named(before)))
        for definition in _MEANS.finditer(text) if " mean" in text or " refers" in text else ():
            meaning = _name(_tokens(definition["meaning"].rstrip(". ")))
            meanings[_name(_tokens(definition["term"]))].add(meaning)
    return dict(meanings)


def _named(before: Words) -> Iterator[Words]:
    """Yield what the brackets may define: a name in capitals, or a phrase from its article on."""
    title = list(takewhile(lambda x: not x[0].islower() or x in _WITHIN_NAMES, reversed(before)))
    while title and title[-1] in _WITHIN_NAMES:
        title.pop()
    if title:
        yield tuple(reversed(title))
    articles = [n for n, token in enumerate(before[:-1]) if token.lower() in _ARTICLES]
    if articles:
        yield before[articles[-1] :]
