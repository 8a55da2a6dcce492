"""A glossary: the phrases that a team knows to be the same or different, and what it ignores."""

import json
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ists.comparison import Span
from ists.digest import digest_of
from ists.errors import FormatError
from ists.text.tokens import split_tokens, token_texts, tokenize

_Key = tuple[str, ...]
Groups = tuple[tuple[str, ...], ...]

_EXAMPLES = {
    "same": 'same = [["Acme", "the Supplier"]]',
    "different": 'different = [["lessor", "lessee"]]',
    "ignore": r"ignore = ['TCK-\d+']",
}
_BACKSLASH = "Put a pattern in single quotes, where a backslash stays as it is."
# A pattern that leaves no word of one of these would hide ordinary texts.
_ORDINARY = ("We cannot refund your order.", "Pay 40 dollars, or else!", "the shop is shut")
_MOST_BYTES = 5_000_000


@dataclass(frozen=True)
class Glossary:
    """A glossary that `read_glossary` has checked. `ignore` holds regular expressions."""

    same: Groups = ()
    different: Groups = ()
    ignore: tuple[str, ...] = ()

    @cached_property
    def suffix(self) -> str:
        """A digest for a model's name and cache keys. Comments and layout don't change it."""
        return f"+glossary-{digest_of([self.same, self.different, self.ignore])[:8]}"

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern, re.MULTILINE) for pattern in self.ignore]

    @cached_property
    def index(self) -> "PhraseIndex":
        return PhraseIndex(self)

    def ignored(self, raw: str) -> dict[Span, int]:
        """Map each match's span, in order, to its pattern. Of two that overlap, the first wins."""
        matches = sorted(
            (match.start(), -match.end(), number)
            for number, pattern in enumerate(self._patterns)
            for match in pattern.finditer(raw)
            if match[0]
        )
        spans, reached = {}, 0
        for start, negated_end, number in matches:
            if -negated_end > reached:
                spans[max(start, reached), -negated_end] = number
                reached = -negated_end
        return spans


def glossary_of(glossary: Glossary | str | os.PathLike[str]) -> Glossary:
    return glossary if isinstance(glossary, Glossary) else read_glossary(Path(glossary))


def read_glossary(path: Path) -> Glossary:
    """Read a TOML file. An entry that would not do what its writer meant raises FormatError."""
    file = _File(path.expanduser())
    for key in sorted(file.table.keys() - _EXAMPLES.keys()):
        remedy = "A glossary has only same, different and ignore, under no heading."
        raise file.error(key, None, f"{key!r} is not part of a glossary", remedy)
    same, different = file.groups("same"), file.groups("different")
    group_of: dict[_Key, int] = {}
    for number, group in enumerate(same):
        for phrase in group:
            if group_of.setdefault(phrase_key(phrase), number) != number:
                problem = f"{phrase!r} is in two lists of same"
                raise file.error("same", phrase, problem, "Join the lists.", last=True)
    for group in different:
        firsts: dict[int | str, str] = {}  # by the list of same, or else by the phrase itself
        counts = Counter(group)
        for y in group:
            thing = group_of.get(phrase_key(y), y)
            x = firsts.setdefault(thing, y)
            if counts[y] > 1 or phrase_key(x) != phrase_key(y):
                problem = f"{x!r} and {y!r} are both the same and different"
                raise file.error("different", y, problem, "Take one of them out.")
    return Glossary(same, different, file.patterns())


def phrase_key(phrase: str) -> _Key:
    """The tokens by which a phrase is found. Case counts only in capitals: "IT" is not "it"."""
    return split_tokens(phrase if phrase.isupper() else phrase.lower())


class _File:
    """A TOML file's values, and the lines that they stand on."""

    def __init__(self, path: Path) -> None:
        from ists.text.encoding import find_encoding

        self.path = path
        try:
            if path.stat().st_size > _MOST_BYTES:
                problem = f"a glossary may have at most {_MOST_BYTES:,} bytes"
                raise FormatError.at(path, None, problem, "Check that it is the right file.")
            source = path.read_text(find_encoding(path, str(path), remedy="Save it as UTF-8."))
        except OSError as error:
            problem = f"the glossary can't be read ({error.strerror})"
            raise FormatError.at(path, None, problem, "Check its name.") from error
        source = source.lstrip("\ufeff")
        self.lines = source.split("\n")
        try:
            self.table = tomllib.loads(source)
        except tomllib.TOMLDecodeError as error:
            reason, _, place = str(error).rpartition(" (at ")
            number = re.search(r"\d+", place)
            line = int(number[0]) if number else len(source.rstrip().split("\n"))
            remedy = f"Write each key once, with straight quotes, as in {_EXAMPLES['same']}"
            remedy = _BACKSLASH if "\\" in reason or "hex" in reason else remedy
            raise FormatError.at(path, line, f"this is not TOML ({reason})", remedy) from error

    def groups(self, key: str) -> Groups:
        groups = self._list(key)
        for group in groups:
            phrases = group if isinstance(group, list) else [group]
            wrong = [p for p in phrases if not (isinstance(p, str) and tokenize(p))]
            if wrong or len(phrases) < 2:
                problem = f"each entry of {key} must be a list of two or more phrases"
                place = (wrong or phrases or [group])[0]
                raise self.error(key, place, problem, f"Write it as in {_EXAMPLES[key]}")
        return tuple([tuple(group) for group in groups])

    def patterns(self) -> tuple[str, ...]:
        patterns = self._list("ignore")
        left: tuple[str, ...] = _ORDINARY
        for pattern in patterns:
            if not isinstance(pattern, str):
                problem = "each entry of ignore must be a regular expression in quotes"
                raise self.error("ignore", pattern, problem, f"Write {_EXAMPLES['ignore']}")
            if "\b" in pattern:
                raise self.error("ignore", pattern, r'"\b" is a backspace here', _BACKSLASH)
            try:
                compiled = re.compile(pattern, re.MULTILINE)
            except (re.error, OverflowError) as error:
                problem = f"'{pattern}' is not a regular expression ({error})"
                remedy = "Put a backslash before a bracket or sign that stands for itself."
                raise self.error("ignore", pattern, problem, remedy) from error
            left = tuple([compiled.sub("", text) for text in left])
            if not all(re.search("[a-z]", text) for text in left):
                problem = f"'{pattern}' would hide a whole text"
                remedy = f"Match only what may change, as in {_EXAMPLES['ignore']}"
                raise self.error("ignore", pattern, problem, remedy)
        return tuple(patterns)

    def error(
        self, key: str, value: object, problem: str, remedy: str, last: bool = False
    ) -> FormatError:
        """Make an error at the value's line, or else its key's. `tomllib` keeps no positions."""
        keys = [
            (number, start[1])
            for number, line in enumerate(self.lines)
            if (start := re.match(r"""\s*(?:\[*["']?)([^\s=.\]"']+)["']?\s*[=.\]]""", line))
            and start[1] in self.table
        ]
        first = next((number for number, name in keys if name == key), 0)
        end = next((number for number, _ in keys if number > first), len(self.lines))
        spellings = (json.dumps(value, ensure_ascii=False, default=str), f"'{value}'")
        holding = [
            number
            for number in range(first, end)
            if any(spelling in self.lines[number] for spelling in spellings)
            and not self.lines[number].lstrip().startswith("#")
        ]
        line = holding[-1 if last else 0] if holding else first
        return FormatError.at(self.path, line + 1, problem, remedy)

    def _list(self, key: str) -> list[Any]:
        entries = self.table.get(key, [])
        if not isinstance(entries, list):
            raise self.error(key, None, f"{key} must be a list", f"Write {_EXAMPLES[key]}")
        return entries


class GlossaryEntry(NamedTuple):
    """A phrase of the glossary, or its plural."""

    phrase: str
    plural: bool
    rank: int  # its place in the file
    thing: str  # the first phrase of its list under `same`, or else itself

    @property
    def spelling(self) -> str:
        return _plural(self.phrase) if self.plural else self.phrase


class Mention(NamedTuple):
    start: int
    end: int
    entry: GlossaryEntry


class PhraseIndex:
    def __init__(self, glossary: Glossary) -> None:
        things = {phrase_key(phrase): group[0] for group in glossary.same for phrase in group}
        # Case tells phrases apart where one list of `different` has them, as in Polish and polish.
        cased = {
            key
            for group in glossary.different
            for key, count in Counter(map(phrase_key, set(group))).items()
            if count > 1
        }
        phrases = [phrase for group in (*glossary.same, *glossary.different) for phrase in group]
        self._exact: dict[_Key, GlossaryEntry] = {}
        self._any_case: dict[_Key, GlossaryEntry] = {}
        thing_of: dict[str, str] = {}
        for plural in (False, True):
            for rank, phrase in enumerate(phrases):
                key = phrase_key(phrase)
                thing_of[phrase] = phrase if key in cased else things.setdefault(key, phrase)
                entry = GlossaryEntry(phrase, plural, rank, thing_of[phrase])
                if key in cased or phrase.isupper():
                    self._exact.setdefault(split_tokens(entry.spelling), entry)
                else:
                    self._any_case.setdefault(phrase_key(entry.spelling), entry)
        self._lengths = sorted({len(key) for key in (*self._exact, *self._any_case)}, reverse=True)
        self._lists: dict[str, set[int]] = {}
        for number, group in enumerate(glossary.different):
            for phrase in group:
                self._lists.setdefault(thing_of[phrase], set()).add(number)

    def canonical(self, phrase: str) -> str:
        """One spelling for all the phrases of a list of `same`. Any other phrase is kept."""
        entry = self._entry(split_tokens(phrase))
        return entry._replace(phrase=entry.thing).spelling if entry else phrase

    def _entry(self, tokens: _Key) -> GlossaryEntry | None:
        return self._exact.get(tokens) or self._any_case.get(tuple(map(str.lower, tokens)))

    def has_rivals(self, entry: GlossaryEntry) -> bool:
        return entry.thing in self._lists

    def differ(self, x: GlossaryEntry, y: GlossaryEntry) -> bool:
        """Whether the glossary lists two entries as different. Both must have rivals."""
        return x.thing != y.thing and not self._lists[x.thing].isdisjoint(self._lists[y.thing])

    def mentions(self, raw: str, literals: list[Span]) -> Iterator[Mention]:
        """Yield the longest phrase at each place, unless it is part of an address or a path."""
        spans = tokenize(raw)
        tokens = token_texts(raw, spans)
        i = 0
        while i < len(tokens):
            for stop in [i + length for length in self._lengths if i + length <= len(tokens)]:
                entry = self._entry(tokens[i:stop])
                start, end = spans[i][0], spans[stop - 1][1]
                if entry and not any(
                    (raw[first:start] + raw[end:last]).strip('"')
                    for first, last in literals
                    if first < end and start < last
                ):
                    yield Mention(start, end, entry)
                    i = stop - 1
                    break
            i += 1


def _plural(phrase: str) -> str:
    if re.search("[^aeiou]y$", phrase):
        return f"{phrase[:-1]}ies"
    return phrase + ("es" if phrase.endswith(("s", "x", "z", "ch", "sh")) else "s")
