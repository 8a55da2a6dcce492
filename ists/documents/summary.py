"""What happened to a document, as the few entries that a reviewer would send on.

It is made from the changes alone. A section, a run of sentences and an edit that recurs are one
entry each.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from ists.comparing.structure.blocks import CODE, HEADING, ROW, VALUE, WORDLESS
from ists.comparing.wording import listed
from ists.documents.changes import (
    IMPORTANCES,
    OF_MEANING,
    Change,
    DocumentDiff,
    Passage,
    Substitution,
    SummaryEntry,
)
from ists.documents.importance import edit_size, level, weight_of
from ists.documents.judging import SURE

_MOST, _HIGHLIGHTS = 12, 5  # entries
_OFTEN = 3  # places
_BONUS = 1.5  # for an entry that stands for a section, or for many places
_CROWDING = 0.3  # the weight that each further entry from one section loses
_AROUND, _QUOTED = 10, 40  # words: on either side of an edit, and of a sentence or a phrase
_JOINING = frozenset({"and", "or", "the", "a", "an"})
_UNITS = {ROW: "row", VALUE: "value", CODE: "line", WORDLESS: "object"}  # by the kind of block

Section = tuple[str, ...]


class _Candidate(NamedTuple):
    text: str
    changes: list[int]  # the weightiest first
    weight: float
    bonus: float = 0  # to its place among those of its importance


def summarised(diff: DocumentDiff) -> DocumentDiff:
    changes, passages = diff.changes, diff.passages
    sections = list(_sections(changes, passages))
    covered = {n for candidate in sections for n in candidate.changes}
    rest = {n: c for n, c in enumerate(changes) if c.kind in OF_MEANING and n not in covered}
    crowd: Counter[Section] = Counter()
    ranked = []
    for text, positions, weight, bonus in sorted(
        [*sections, *_runs(rest, passages), *_edits(rest)], key=lambda candidate: -candidate.weight
    ):
        section = _shared([changes[n].section for n in positions])
        entry = SummaryEntry(text, section, level(weight), tuple(sorted(positions)))
        rank = IMPORTANCES.index(entry.importance), _CROWDING * crowd[section] - weight - bonus
        ranked.append((rank, positions[0], entry))
        crowd[section] += 1
    ranked.sort(key=lambda row: row[:2])
    entries = [entry for *_, entry in ranked]
    shown = [entry for entry in entries[:_MOST] if entry.importance != "low"]
    shown = shown or entries[:_HIGHLIGHTS]
    highlights = list(dict.fromkeys([n for _, n, _ in ranked[: len(shown)]]))[:_HIGHLIGHTS]
    left_out = [entry.importance for entry in entries[len(shown) :]]
    return replace(
        diff, summary=tuple(shown), left_out=tuple(left_out), highlights=tuple(highlights)
    )


def _shared(sections: list[Section]) -> Section:
    levels = takewhile(lambda names: len(set(names)) == 1, zip(*sections, strict=False))
    return tuple([names[0] for names in levels])


def _sections(changes: Sequence[Change], passages: Sequence[Passage]) -> Iterator[_Candidate]:
    """Yield the sections that were added, removed or renamed, each with its subsections."""
    old, new = _outline(passages, 0), _outline(passages, 1)
    new_headings = {id(passage): section[0] for section in new for passage in section}
    covered: set[int] = set()
    for heading, *rest in old + new:
        position, body = heading.changes[-1], [one for one in rest if one.block != HEADING]
        change, kept = changes[position], [one for one in body if one.a_text and one.b_text]
        if position in covered or not body or change.kind not in OF_MEANING or change.term:
            continue
        name = f"The section “{heading.a_text or heading.b_text}”"
        size = _size([one.block for one in body])
        other = heading if heading.b_text else new_headings.get(id(kept[0])) if kept else None
        if change.kind != "changed" and 2 * len(kept) <= len(body):
            positions = [n for one in rest for n in one.changes if changes[n].kind == change.kind]
            positions = [*sorted(positions, key=lambda n: -changes[n].weight), position]
            size += f", of which {len(kept):,} in both versions" if kept else ""
            text = (
                f"{name} was {change.kind} ({size}){_quoted([changes[n] for n in positions[:-1]])}"
            )
            yield _Candidate(
                text, positions, max(1, change.weight, changes[positions[0]].weight), _BONUS
            )
        elif heading.a_text and other and (_is_new_name(change) or not other.a_text):
            positions = sorted({position, other.changes[-1]})
            yield _Candidate(
                f"{name} ({size}) was renamed “{other.b_text}”.", positions, change.weight
            )
        else:
            continue
        covered.update(positions)


def _outline(passages: Sequence[Passage], side: int) -> list[list[Passage]]:
    """The passages of each section of one version whose heading has a change, from that heading."""
    sections = []
    latest: dict[Section, list[Passage]] = {}
    for passage in passages:
        names, text = passage.sections[side], (passage.a_text, passage.b_text)[side]
        if passage.block == HEADING and names and names[-1].startswith(text):
            latest[names] = []
            sections.append(latest[names])
        for depth in range(len(names)):
            latest.get(names[: depth + 1], []).append(passage)
    return [section for section in sections if section[0].changes]


def _is_new_name(change: Change) -> bool:
    """Whether a heading was renamed. A short line whose figure changed only looks like one."""
    edited = "".join([edit.old + edit.new for edit in change.substitutions])
    return bool(edited) and not re.search(r"\d", edited)


def _size(blocks: list[str]) -> str:
    """Counts passages by the kinds of their blocks, as in "1 sentence and 2 rows"."""
    counts = Counter([_UNITS.get(block, "sentence") for block in blocks])
    return listed([f"{count:,} {unit}{'s' * (count > 1)}" for unit, count in counts.items()], 5)


def _runs(changes: dict[int, Change], passages: Sequence[Passage]) -> Iterator[_Candidate]:
    """Yield an entry for each run of sentences that were added or removed together."""
    blocks = {n: passage.block for passage in passages for n in passage.changes}
    for first, change in changes.items():
        if change.kind == "changed" or (change.continues and first - 1 in changes):
            continue
        following = range(first + 1, first + len(changes))
        run = [first, *takewhile(lambda n: n in changes and changes[n].continues, following)]
        run.sort(key=lambda n: -changes[n].weight)
        lead = changes[run[0]]
        size = f" {_size([blocks[n] for n in sorted(run)])}" if len(run) > 1 else ""
        text = f"{lead.kind.capitalize()}{size}{_quoted([changes[n] for n in run])}"
        yield _Candidate(text, run, lead.weight)


def _quoted(changes: list[Change]) -> str:
    """Quote the first change, and a few more if they are of high importance too."""
    shown = changes[:1] + [change for change in changes[1:_OFTEN] if change.importance == "high"]
    quotes = " and ".join([f"“{_sentence(change)}”" for change in shown])
    return f"{', including' if len(shown) < len(changes) else ':'} {quotes}" if shown else "."


def _edits(changes: dict[int, Change]) -> Iterator[_Candidate]:
    """Yield one entry for each edit that recurs, and one for each sentence with other edits."""
    places: dict[tuple[str, str], dict[int, Substitution]] = defaultdict(dict)
    for n, change in changes.items():
        for edit in change.substitutions if _is_in_its_words(change) and not change.term else ():
            places[_gist(edit)][n] = edit
    often = {gist: uses for gist, uses in places.items() if len(uses) >= _OFTEN and any(gist)}
    for gist in often:
        weights = {n: _weight(changes[n], [edit]) for n, edit in places[gist].items()}
        uses = sorted(weights, key=lambda n: -weights[n])
        examples = [_edited(changes[n], [places[gist][n]], _AROUND // 2) for n in uses[:_OFTEN]]
        text = f"{_recurring(*gist, len(uses))}{', including' * (len(uses) > _OFTEN)}: "
        yield _Candidate(text + "; ".join(examples), uses, weights[uses[0]], _BONUS)
    for n, change in changes.items():
        others = [edit for edit in change.substitutions if n not in often.get(_gist(edit), ())]
        if change.kind != "changed" or (change.substitutions and not others):
            continue
        if change.term:
            text = _recurring(change.term.a_text, change.term.b_text, change.count)
            text += f", including {_edited(change, others, _AROUND)}"
        elif _is_rewritten(change):
            old, new = (_shortened(side, _QUOTED, 0) for side in (change.a_text, change.b_text))
            text = f"“{old}” became “{new}”"
        elif _is_in_its_words(change):
            text = _edited(change, change.substitutions, _AROUND)
        else:
            text = f"“{_sentence(change)}” {change.explanation}"
        yield _Candidate(text, [n], _weight(change, others), _BONUS * bool(change.term))


def _is_in_its_words(change: Change) -> bool:
    """Whether the words changed the meaning, rather than a link or a move beside a rewording."""
    return bool(change.substitutions) and (change.same_probability or 0) < SURE


def _weight(change: Change, edits: list[Substitution]) -> float:
    """The weight that the change would have with only these edits."""
    if len(edits) == len(change.substitutions):
        return change.weight
    size = max([edit_size(edit, change.a_text, change.b_text) for edit in edits])
    return min(change.weight, weight_of(size, change.stakes, change))


def _is_rewritten(change: Change) -> bool:
    """Whether it has so many edits that the two sentences are easier to read."""
    edits = change.substitutions
    size = sum([len(edit.old + edit.new) for edit in edits])
    replaced = sum([bool(edit.old and not edit.label) for edit in edits])
    return replaced > 1 and 2 * size > len(change.a_text + change.b_text)


def _gist(edit: Substitution) -> tuple[str, str]:
    """An edit less the words that only join it to a list, so that "and Syria" is "Syria,"."""
    sides = [[word.strip(",;.") for word in text.split()] for text in (edit.old, edit.new)]
    old, new = (" ".join([w for w in words if w and w not in _JOINING]) for words in sides)
    return ("", "") if (old, new) in (("off", "on"), ("on", "off"), (new, old)) else (old, new)


def _recurring(old: str, new: str, count: int) -> str:
    fate = f"became “{new}”" if old and new else "was removed" if old else "was added"
    return f"“{old or new}” {fate} in {count:,} places"


def _sentence(change: Change) -> str:
    return _led_in(change, _shortened(change.b_text or change.a_text, _QUOTED, 0))


def _edited(change: Change, edits: Sequence[Substitution], around: int) -> str:
    """Show a cell or a tick by its label and values, and a sentence with its edits in brackets."""
    phrases = []
    for label, group in groupby(edits, lambda edit: edit.label):
        labelled = list(group)
        marked = _marked(change.b_text, labelled, around)
        if labelled[0].b_span == labelled[0].within and label:
            marked = f"{labelled[0].old or 'empty'} → {labelled[0].new or 'empty'}"
        phrases.append(f"{label}: {marked}" if label else f"“{_led_in(change, marked)}”")
    return "; ".join(phrases)


def _marked(text: str, edits: list[Substitution], around: int) -> str:
    strings: list[str] = []
    done, end = edits[0].within
    for edit in edits:
        sides = [side.strip(", ") or side for side in (edit.old, edit.new)]
        old, new = (_shortened(side, _QUOTED // 2, _QUOTED // 4) for side in sides)
        marked = f"{old} → {new}" if old and new else f"removed: {old}" if old else f"added: {new}"
        before = _shortened(text[done : edit.b_span[0]], around if strings else around // 2, around)
        strings.append(f"{before}{' ' * before[-1:].isalnum()}[{marked}]")
        done = edit.b_span[1]
    return "".join([*strings, _shortened(text[done:end], around, 0)]).strip()


def _led_in(change: Change, text: str) -> str:
    return f"{_shortened(change.lead_in, 0, _AROUND)} {text}".strip()


def _shortened(text: str, first: int, last: int) -> str:
    """Keep only the first and last words of a text, if that saves more than a few."""
    words = text.split(" ")
    if len(words) <= first + last + 4:
        return text
    return " ".join([*words[:first], "…", *words[len(words) - last :]])
