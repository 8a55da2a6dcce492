"""The changes of meaning, drawn for a terminal from what `to_dict` gives."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from ists.documents.changes import KINDS, OF_MEANING
from ists.documents.telling import gist, place, run_importances, section, summary
from ists.drawing.segments import Plain, showable

_SIDES = (("a", "-", "31", "[-", "-]"), ("b", "+", "32", "{+", "+}"))
_FEW = 2  # changes, which need no summary before them
# Private characters, which stand for the colours while the lines are wrapped.
_ON, _OFF = "\U0010fffc", "\U0010fffd"


def draw(result: Plain, *, everything: bool, colour: bool, width: int | None) -> str:
    """Without colour, edited words are marked as by `git diff --word-diff`."""

    def wrapped(text: str, sign: str) -> str:
        line = f"  {sign}{showable(text)}"
        indent = " " * (2 + len(sign))
        return textwrap.fill(line, width, subsequent_indent=indent) if width else line

    def sentences(change: Plain) -> Iterator[str]:
        for side, sign, tone, *marks in _SIDES:
            if text := change[f"{side}_text"]:
                start, end = (_ON, _OFF) if colour else marks
                for x, y in reversed(change[f"{side}_edits"]):
                    text = f"{text[:x]}{start}{text[x:y]}{end}{text[y:]}"
                text = wrapped(text, f"{sign} ").replace(_ON, "\x1b[7m").replace(_OFF, "\x1b[27m")
                yield f"\x1b[{tone}m{text}\x1b[0m" if colour else text

    def bold(text: str) -> str:
        return f"\x1b[1m{showable(text)}\x1b[0m" if colour else showable(text)

    runs = list(_runs(result["changes"], KINDS if everything else OF_MEANING))
    told = summary(result["counts"])
    lines = []
    if len(runs) > _FEW and result["highlights"]:
        lines += [told, "", bold("What matters most")]
        for change in (result["changes"][n] for n in result["highlights"]):
            where = section(change) or place(change, change).rpartition(", ")[2].capitalize()
            lines.append(wrapped(f"{where}: {gist(change)}", "* "))
        lines.append("")
    for run in runs:
        first = run[0]
        heading = f"{first['kind'].capitalize()}, {place(first, run[-1])}"
        heading += f", in {section(first)}" if first["section"] else ""
        if first["kind"] in OF_MEANING:
            heading += f" ({run_importances(run)[0]} importance)"
        lines.append(bold(heading))
        if first["kind"] not in ("added", "removed"):
            lines.append(wrapped(first["explanation"], ""))
        lines += [line for change in run for line in sentences(change)]
        lines.append("")
    hidden = not everything and any(c["kind"] not in OF_MEANING for c in result["changes"])
    return "\n".join([*lines, f"{told[:-1]}, which --all shows." if hidden else told])


def _runs(changes: Sequence[Plain], kinds: Sequence[str]) -> Iterator[list[Plain]]:
    """Sentences that were added or removed together stand under one heading."""
    for kind, own in groupby(changes, lambda change: change["kind"]):
        run: list[Plain] = []
        for change in own if kind in kinds else ():
            if run and not (kind in ("added", "removed") and change["continues"]):
                yield run
                run = []
            run.append(change)
        if run:
            yield run
