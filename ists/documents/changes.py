"""The result of comparing two documents, and which of its changes fail `--fail-on`.

Spans are code-point offsets into a change's texts.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ists.alignment import KINDS as DIFFERENCES
from ists.alignment import NUMBER
from ists.comparing.structure.blocks import UNREAD
from ists.comparing.structure.outline import opening_label
from ists.comparison import Difference, Span, to_plain
from ists.errors import IstsError
from ists.text.numerals import starts_number

SCHEMA_VERSION = 1
KINDS = ("changed", "added", "removed", "reworded", "moved")
OF_MEANING = KINDS[:3]
IMPORTANCES = ("high", "medium", "low")

ANY = "any"  # change of meaning
_CHOICES = (ANY, *KINDS, *DIFFERENCES, UNREAD)
_WORD = re.compile(r"(?<![\w\[])\w+")  # but the 2 of a citation's [2]
_NO_FIGURES = ("one", "first", "second")


@dataclass(frozen=True, slots=True)
class Replacement:
    """A term that was replaced throughout."""

    a_text: str
    b_text: str
    lines: tuple[tuple[int, int], ...]  # old and new, for each time


class Substitution(NamedTuple):
    """Some words, and those that replaced them. An empty side's span says where it would be."""

    old: str
    new: str
    a_span: Span
    b_span: Span
    within: Span = (0, 0)  # the new cell, or the new sentences
    label: str = ""  # what they are the value of: a row and a column, or a tick's question
    is_tick: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """A change to whole sentences. A side that has none has no text, and `None` for its line."""

    kind: str  # one of `KINDS`
    a_text: str
    b_text: str
    a_line: int | None
    b_line: int | None
    explanation: str
    differences: tuple[Difference, ...] = ()
    a_edits: tuple[Span, ...] = ()  # the words taken out
    b_edits: tuple[Span, ...] = ()  # and put in
    same_probability: float | None = None  # None where the model was not asked
    moved: bool = False  # an edited sentence may have moved too
    count: int = 1
    term: Replacement | None = None  # the texts are then one example
    a_page: int | None = None  # in a PDF
    b_page: int | None = None
    continues: bool = False  # it was added or removed right after the change before it
    section: tuple[str, ...] = ()  # its headings, outermost first
    importance: str = "low"  # one of `IMPORTANCES`
    clause: str = ""  # the number of its paragraph, such as 4.2
    lead_in: str = ""  # the words that introduce its list
    # These serve the summary, and are not in the JSON.
    substitutions: tuple[Substitution, ...] = field(default=(), repr=False)
    stakes: float = field(default=0, repr=False)  # of its sentence, whatever changed in it
    weight: float = field(default=0, repr=False)

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = to_plain(self)
        del plain["substitutions"], plain["stakes"], plain["weight"]
        return plain


@dataclass(frozen=True, slots=True)
class SummaryEntry:
    """One thing that happened to the document, told for someone who has neither version."""

    text: str
    section: tuple[str, ...]  # the headings that all its changes stand under
    importance: str
    changes: tuple[int, ...]  # positions among the changes


class Passage(NamedTuple):
    """One row of the two documents side by side."""

    a_text: str
    b_text: str
    a_line: int | None
    b_line: int | None
    opens: bool  # a paragraph
    a_edits: tuple[Span, ...] = ()
    b_edits: tuple[Span, ...] = ()
    changes: tuple[int, ...] = ()  # positions among the changes
    block: str = "paragraph"  # the kind of block that it is in
    sections: tuple[tuple[str, ...], ...] = ((), ())  # old and new


@dataclass(frozen=True, slots=True)
class DocumentDiff:
    """The changes from one version of a document to the next, in the new one's order."""

    changes: tuple[Change, ...]
    warnings: tuple[str, ...]
    model: str
    passages: tuple[Passage, ...] = field(repr=False)
    highlights: tuple[int, ...] = ()  # positions of the few changes that matter most, in that order
    summary: tuple[SummaryEntry, ...] = ()  # the weightiest first
    left_out: tuple[str, ...] = field(default=(), repr=False)  # the other entries' importances

    @property
    def counts(self) -> dict[str, int]:
        return {kind: sum(change.kind == kind for change in self.changes) for kind in KINDS}

    @property
    def meaning_changed(self) -> bool:
        """Whether anything was added, removed or changed."""
        return any(change.kind in OF_MEANING for change in self.changes)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and dicts: what `ists diff --json` prints."""
        return {
            "changes": [change.to_dict() for change in self.changes],
            "highlights": list(self.highlights),
            "summary": to_plain(self.summary),
            "left_out": {level: self.left_out.count(level) for level in IMPORTANCES},
            "counts": self.counts,
            "meaning_changed": self.meaning_changed,
            "warnings": list(self.warnings),
            "model": self.model,
            "schema_version": SCHEMA_VERSION,
        }


def failing_kinds(options: Iterable[str]) -> frozenset[str]:
    """Parse the comma-separated kinds. A misspelt one is refused, since it would pass anything."""
    text = ",".join(options)
    kinds = frozenset(text.lower().replace(",", " ").split())
    if unknown := sorted(kinds.difference(_CHOICES)) if kinds else [text]:
        raise IstsError(f"--fail-on can't be {unknown[0]!r}. Give some of {', '.join(_CHOICES)}.")
    return kinds.union(OF_MEANING) if ANY in kinds else kinds


def fails(change: Change, kinds: frozenset[str]) -> bool:
    """Whether the change fails the gate. A figure in an added or removed sentence is a `number`."""
    if NUMBER in kinds and change.kind in ("added", "removed"):
        text = change.a_text + change.b_text
        label = opening_label(text)
        words = _WORD.findall(text.lower(), label.end() if label else 0)
        if any(starts_number(word) and word not in _NO_FIGURES for word in words):
            return True
    return change.kind in kinds or any(one.kind in kinds for one in change.differences)
