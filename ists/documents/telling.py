"""Changes in plain English: their sentences, their places and the summary."""

from collections.abc import Mapping, Sequence

from ists.comparing.wording import listed, quote
from ists.documents.changes import IMPORTANCES, OF_MEANING
from ists.drawing.segments import Plain

ADDED = "Only the new version has this."
REMOVED = "Only the old version has this."
DEFINED = "the document defines the one phrase as the other"
IGNORED = "only one version has this, and the glossary ignores it"
_MOST = 3
_LONGEST_GIST = 240  # characters


def sentence(clauses: Sequence[str], changed: bool) -> str:
    told = "; ".join(clauses[:_MOST]) + (", among other edits" if len(clauses) > _MOST else "")
    return f"{told[0].upper()}{told[1:]}." if changed else f"The meaning is the same: {told}."


def watermark(version: str, text: str) -> str:
    shown = f", {quote(text)}" if text else ""
    return f"Only the {version} version has a watermark{shown}. That counts as no change."


def gist(change: Plain) -> str:
    """A change for someone who has neither document, from what `to_dict` gives."""
    side = "b" if change["b_text"] else "a"
    text = change[f"{side}_text"]
    if change["kind"] != "changed":
        return f"{change['kind'].capitalize()}: “{_excerpt(text, 0, _LONGEST_GIST)}”"
    if change["term"]:
        return str(change["explanation"])
    edited = [{f"{own}_spans": change[f"{own}_edits"] for own in "ab"}]
    named = next(
        (one for one in change["differences"] + edited if one["a_spans"] or one["b_spans"]), None
    )
    side = "a" if named and not named["b_spans"] else side
    around = named[f"{side}_spans"][0][0] if named else 0
    excerpt = _excerpt(change[f"{side}_text"], around, _LONGEST_GIST // 2)
    return f"{change['explanation']} {'Was' if side == 'a' else 'Now'}: “{excerpt}”"


def _excerpt(text: str, around: int, length: int) -> str:
    """Whole words."""
    start = max(0, min(around - length // 2, len(text) - length))
    part = text[start : start + length]
    part = f"… {part.partition(' ')[2]}" if start else part
    return f"{part.rpartition(' ')[0]} …" if start + length < len(text) else part


def run_importances(changes: Sequence[Plain]) -> list[str]:
    """For each change, the highest importance among it and those that continue it."""
    importances = [change["importance"] for change in changes]
    for n in range(len(changes) - 1, 0, -1):
        if changes[n]["continues"]:
            importances[n - 1] = min(importances[n - 1 : n + 1], key=IMPORTANCES.index)
    return importances


def section(change: Plain, most: int = 2) -> str:
    return " › ".join(change["section"][-most:])


def replaced(old: str, new: str, count: int, changed: bool) -> str:
    effect = "" if changed else ", which keeps the meaning"
    return f"{quote(old)} became {quote(new)} in {count:,} places{effect}."


def moved(line: int) -> str:
    return f"It was moved from line {line}, with the same words."


def summary(counts: Mapping[str, int]) -> str:
    serious, slight = (
        [
            f"{count:,} {kind}"
            for kind, count in counts.items()
            if count and (kind in OF_MEANING) == own
        ]
        for own in (True, False)
    )
    if not (serious or slight):
        return "No changes."
    lead = f"The meaning has changed: {listed(serious)}." if serious else "No change of meaning."
    return f"{lead} With the same meaning: {listed(slight)}." if slight else lead


def place(first: Plain, last: Plain) -> str:
    """Where a change is, or a run of them, from what `to_dict` gives."""
    sides = []
    for side, name in (("a", "old"), ("b", "new")):
        start, end, page = first[f"{side}_line"], last[f"{side}_line"], first[f"{side}_page"]
        if start:
            lines = f"line {start}" if start == end else f"lines {start}–{end}"
            sides.append(f"{name} {lines}" + (f" (page {page})" if page else ""))
    return (", moved to " if first["moved"] else ", ").join(sides)
