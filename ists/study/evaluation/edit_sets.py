"""Readers of the public sets of small edits. Each gives a part, then a `JudgedPair`'s fields."""

import gzip
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

KEPT, CHANGED = "kept", "changed"
# Changes of one sort, where a set names it.
ADDED, NEGATED, OPPOSED = "added", "negated", "opposed"

Row = tuple[str, ...]  # the part, and then a `JudgedPair`'s fields from its id on

_EDIT_TYPES = {
    "hallucinated_fact_insertion": ADDED,
    "negation_insertion_removal": NEGATED,
    "antonym_swap": OPPOSED,
}
_HARMLESS_INTENTIONS = {
    "Improve-grammar-Typo",
    "Format",
    "Lang-professional-Improve-style",
    "Lang-improve-readability-Simplify",
}
_ACCEPTED_BY, _MOST_REFUSED = 0.6, 8
# The shipped weights learnt from Swords as this cuts it. `split_sentences` cuts in more places.
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z\"])|(?<=[.!?]\")\s+|\n\s*\n")


def summedits(path: Path) -> Iterator[Row]:
    """SciTLDR is the test. Of the other summaries, one in five is held out with all its edits."""
    for row in json.loads(path.read_bytes()):
        summary = zlib.crc32(row["original_summary"].encode())
        part = "test" if path.stem == "scitldr" else "fit" if summary % 5 else "held-out"
        kinds = row["edit_types"]
        change = _EDIT_TYPES.get(kinds[0], CHANGED) if len(kinds) == 1 else CHANGED
        label = KEPT if row["label"] else change
        yield part, str(summary), row["original_summary"], row["summary"], label


def swords(path: Path) -> Iterator[Row]:
    """A sentence with one word replaced by a lemma that most people accepted, or that none did."""
    content = json.loads(gzip.decompress(path.read_bytes()))
    refused: dict[str, int] = defaultdict(int)
    for key, substitute in sorted(content["substitutes"].items()):
        votes, target_id = content["substitute_labels"][key], substitute["target_id"]
        share = votes.count("TRUE") / len(votes)
        refused[target_id] += share == 0
        if share >= _ACCEPTED_BY or (share == 0 and refused[target_id] <= _MOST_REFUSED):
            target = content["targets"][target_id]
            text, start = content["contexts"][target["context_id"]]["context"], target["offset"]
            before = _SENTENCE_BREAK.split(text[:start] + "A")[-1][:-1]
            after = _SENTENCE_BREAK.split(text[start:])[0][len(target["target"]) :]
            a, b = (
                " ".join(f"{before}{word}{after}".split())
                for word in (target["target"], substitute["substitute"])
            )
            yield "fit", target_id, a, b, KEPT if share else CHANGED


def arxivedits(path: Path) -> Iterator[Row]:
    """Half of the papers are held out and half are the test. Their licences allow no training."""
    for row in json.loads(path.read_bytes()).values():
        intentions = {edit["intention"] for edit in row["edits-combination-0"].values()}
        if "Content" in intentions or (intentions and intentions <= _HARMLESS_INTENTIONS):
            part = "held-out" if zlib.crc32(row["arxiv-id"].encode()) % 2 else "test"
            label = CHANGED if "Content" in intentions else KEPT
            yield part, row["arxiv-id"], row["sentence-1"], row["sentence-2"], label


def bump(path: Path) -> Iterator[Row]:
    """Each summary has one error. All are the test."""
    for row in json.loads(path.read_bytes()):
        texts = row["reference_summary"], row["edited_summary"]
        yield "test", str(row["article_id"]), *texts, CHANGED
