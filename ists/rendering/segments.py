"""A compared text cut into the pieces that a renderer draws, and the words for their relations."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, Literal

# A result or a part of one, as `Comparison.to_dict` gives it.
Plain = Mapping[str, Any]
SideName = Literal["a", "b"]

_RELATION_WORDS = {
    "EQUI": "same",
    "OPPO": "opposite",
    "SPE1": "{a} says more",
    "SPE2": "{b} says more",
    "SIMI": "similar",
    "REL": "related",
}
VERDICT_WORDS = {
    "same": "Same meaning",
    "first_says_more": "A says more",
    "second_says_more": "B says more",
    "conflict": "Conflict",
    "different": "Different",
}
_TAG_WORDS = {"FACT": "differs in certainty", "POL": "differs in attitude"}
# Controls, which a terminal would obey; marks that turn text round; halves of characters.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class TextRun:
    """A run of text that is in the same links throughout."""

    text: str
    links: tuple[int, ...] = ()  # positions in the result's links
    alone: bool = False  # a phrase that only this side has
    runs: tuple[tuple[str, bool], ...] = ()  # the text again, and which parts are in a difference


def segments(result: Plain, side: SideName) -> list[TextRun]:
    """The whole text of one side, in order. Links may overlap or have gaps."""
    text = result[side]
    linked = [
        (span, number)
        for number, link in enumerate(result["links"])
        for span in link[f"{side}_spans"]
    ]
    spans = linked + [(span, -1) for phrase in result[f"only_{side}"] for span in phrase["spans"]]
    cuts = sorted({0, len(text), *(edge for span, _ in spans for edge in span)})
    place = {cut: i for i, cut in enumerate(cuts)}
    owners = defaultdict(list)
    for (start, end), number in spans:
        for piece in range(place[start], place[end]):
            owners[piece].append(number)
    differing = (
        span for difference in result["differences"] for span in difference[f"{side}_spans"]
    )
    marked = {i for start, end in differing for i in range(start, end)}

    def runs(start: int, end: int) -> tuple[tuple[str, bool], ...]:
        groups = groupby(range(start, end), marked.__contains__)
        return tuple(("".join(text[i] for i in group), mark) for mark, group in groups)

    return [
        TextRun(text[a:b], tuple(n for n in owners[i] if n >= 0), owners[i] == [-1], runs(a, b))
        for i, (a, b) in enumerate(pairwise(cuts))
    ]


def chance_words(result: Plain) -> str:
    """The probability of the same meaning, which is never rounded to a certainty."""
    percent = min(99, max(1, round(100 * result["same_probability"])))
    return f"{percent}% likely to mean the same"


def relation_words(link: Plain, a: str = "A", b: str = "B") -> str:
    """A link's type and tags for someone who doesn't know the task's labels."""
    words = _RELATION_WORDS.get(link["type"], str(link["type"])).format(a=a, b=b)
    return ", ".join([words, *(_TAG_WORDS.get(tag, tag) for tag in link["tags"])])


def showable(text: str) -> str:
    """The text with its control characters spelt out, but for tabs and line breaks."""
    text = text.replace("\r\n", "\n")
    return _UNSHOWABLE.sub(lambda match: "\n" if match[0] == "\r" else ascii(match[0])[1:-1], text)
