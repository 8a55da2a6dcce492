"""A comparison drawn for a terminal."""

import textwrap

from wcwidth import wcswidth

from ists.rendering.segments import (
    VERDICT_WORDS,
    Plain,
    SideName,
    chance_words,
    relation_words,
    segments,
    showable,
)

_COLOURS = {"EQUI": "32", "OPPO": "1;31", "SPE1": "34", "SPE2": "34", "SIMI": "33", "REL": "35"}
_VERDICT_COLOURS = {"same": "1;32", "conflict": "1;31"}
_BOLD, _DIM, _UNDERLINE, _REVERSED = "1", "2", "4", "1;7"
_WIDEST_PHRASE = 36
_LONGEST_QUOTE = 300


def draw(result: Plain, *, colour: bool = False, width: int | None = None) -> str:
    """The verdict, both texts, a line for each link and difference, and the explanation.

    Colour only repeats what the words say. The explanation is wrapped where `width` is given.
    """

    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text

    def sentence(side: SideName) -> str:
        pieces = []
        for segment in segments(result, side):
            style = _DIM if segment.alone else ""
            if segment.links:
                style = f"{_UNDERLINE};{_COLOURS[result['links'][segment.links[0]]['type']]}"
            for text, marked in segment.runs:
                shown = showable(text).replace("\n", "\n   ")
                pieces.append(paint(shown, _REVERSED if marked else style))
        return f"{paint(side.upper(), _BOLD)}  {''.join(pieces)}"

    rows = [
        (
            link["a_text"],
            f"{relation_words(link)} ({link['score']:.2g})",
            link["b_text"],
            _COLOURS[link["type"]],
        )
        for link in result["links"]
    ]
    rows += [(phrase["text"], "only in A", "", _DIM) for phrase in result["only_a"]]
    rows += [("", "only in B", phrase["text"], _DIM) for phrase in result["only_b"]]
    left = min(_WIDEST_PHRASE, max((wcswidth(_line(row[0])) for row in rows), default=0))
    middle = max((len(row[1]) for row in rows), default=0)
    verdict = paint(
        VERDICT_WORDS[result["verdict"]], _VERDICT_COLOURS.get(result["verdict"], _BOLD)
    )
    figures = f"Similarity {result['similarity']:.1f} of 5, {chance_words(result)}."
    lines = [f"{verdict}. {figures}", "", sentence("a"), sentence("b"), ""]
    for a, relation, b, style in rows:
        padding = " " * (left - wcswidth(_line(a)))
        label = paint(relation.center(middle), style)
        lines.append(f"   {padding}{_line(a)}  {label}  {_line(b)}".rstrip())
    lines.append("")
    lines += [f"{paint(kind, _COLOURS['OPPO'])}: {sides}" for kind, sides in _differences(result)]
    explanation = _line(result["explanation"])
    lines.append(textwrap.fill(explanation, width) if width else explanation)
    return "\n".join(lines)


def brief(result: Plain) -> str:
    """Why a pair fails a check, in a few plain lines. The result may be an `error`."""
    texts = [f"  {side.upper()}  {_quote(result[side])}".rstrip() for side in "ab"]
    if error := result.get("error"):
        return "\n".join([f"Not compared. {_line(error['message'])}", *texts])
    differences = [f"  {kind}: {sides}" for kind, sides in _differences(result)]
    verdict = f"{VERDICT_WORDS[result['verdict']]}."
    return "\n".join([verdict, f"  {_line(result['explanation'])}", *differences, *texts])


def _differences(result: Plain) -> list[tuple[str, str]]:
    return [
        (item["kind"].capitalize(), f"“{_line(item['a_text'])}” / “{_line(item['b_text'])}”")
        for item in result["differences"]
    ]


def _quote(text: str) -> str:
    line = _line(text)
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"


def _line(text: str) -> str:
    return " ".join(showable(text).split())
