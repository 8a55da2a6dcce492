"""How figures read, and a table as text, Markdown and LaTeX. Users' names are always escaped."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from ists.rendering.segments import showable
from ists.study.evaluation.bootstrap import RESAMPLES

if TYPE_CHECKING:  # every Luigi command imports this module
    import pandas as pd

METRIC_NAMES = {"ali_f1": "Ali", "type_f1": "Type", "score_f1": "Score", "type_score_f1": "T+S"}

_WIDTH = 100
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{"D_A": "$D_A$", "D_S": "$D_S$"},
}
_LATEX_SPECIAL = re.compile("|".join(map(re.escape, sorted(_LATEX, key=len, reverse=True))))


@dataclass(frozen=True)
class TableCell:
    text: str
    detail: str = ""  # an interval or the like, set smaller
    strong: bool = False


class ReportTable:
    """`frame` holds text, counts or cells, under each row's heading. Empty columns are left out.

    The `main` column stays in view on a phone, and alone keeps its details where room is short.
    """

    def __init__(
        self, name: str, title: str, frame: "pd.DataFrame", note: str, main: str = ""
    ) -> None:
        self.name, self.title, self.note, self.main = name, title, note, main
        frame = frame.dropna(axis="columns", how="all")
        self.texts = [c for c in frame if isinstance(frame[c].dropna().iloc[0], str)]
        self.frame = frame.fillna("-").map(
            lambda x: x if isinstance(x, TableCell) else TableCell(str(x))
        )

    def body(
        self, write: Callable[[TableCell, bool], str], heading: Callable[[str], str]
    ) -> list[list[str]]:
        """`write` is told whether the cell's column keeps its details."""
        rows, detailed = [], [self.main in ("", column) for column in self.frame]
        for group, part in self.frame.groupby(level=0, sort=False):
            rows += [[heading(str(group)), *[""] * (len(detailed) - 1)]] if group else []
            rows += [list(map(write, row, detailed)) for row in part.to_numpy()]
        return rows

    @property
    def alignment(self) -> list[str]:
        return ["left" if c in (*self.texts, self.main) else "right" for c in self.frame]


def as_text(table: ReportTable, caveat: str) -> str:
    """Where the terminal is too narrow, names are wrapped, and never cut."""
    rows = table.body(
        lambda x, whole: showable(f"{x.text} {x.detail * whole}").strip(),
        lambda g: f"{showable(g)}:",
    )
    titles = [showable(str(title)) for title in table.frame]
    widths = [
        max(len(title) + 2, *map(len, cells)) for title, *cells in zip(titles, *rows, strict=True)
    ]
    wrappable = [n for n, title in enumerate(table.frame) if title in table.texts]
    while sum(widths) + 2 * (len(widths) - 1) > _WIDTH:
        widths[max(wrappable, key=widths.__getitem__)] -= 1
    text = tabulate(
        rows, titles, disable_numparse=True, colalign=table.alignment, maxcolwidths=widths
    )
    return f"{paragraph(f'{table.title}. {caveat}')}\n{text}\n{paragraph(table.note)}\n"


def as_markdown(table: ReportTable, caveat: str) -> str:
    def write(cell: TableCell, _: bool) -> str:
        text = markdown(cell.text)
        return f"{f'**{text}**' if cell.strong else text} {cell.detail}".strip()

    rows = table.body(write, lambda group: f"*{markdown(group)}*")
    titles = [markdown(str(title)) for title in table.frame]
    text = tabulate(rows, titles, "pipe", disable_numparse=True, colalign=table.alignment)
    caption = markdown(f"{table.title}. {caveat}".strip())
    return f"**{caption}**\n\n{text}\n\n{paragraph(markdown(table.note))}\n"


def as_latex(table: ReportTable, caveat: str) -> str:
    import pandas as pd

    def write(cell: TableCell, whole: bool) -> str:
        text = rf"\textbf{{{_latex(cell.text)}}}" if cell.strong else _latex(cell.text)
        return rf"{text} {{\scriptsize {_latex(cell.detail)}}}" if cell.detail and whole else text

    rows = table.body(write, lambda group: rf"\emph{{{_latex(group)}}}")
    frame = pd.DataFrame(rows, columns=[_latex(str(title)) for title in table.frame])
    return "% Needs \\usepackage{booktabs}\n" + frame.style.hide().to_latex(
        column_format="".join(side[0] for side in table.alignment),
        environment="table*",
        position_float="centering",
        hrules=True,
        caption=_latex(" ".join(filter(None, (f"{table.title}.", caveat, table.note)))),
        label=f"tab:{table.name}",
    )


def markdown(text: str) -> str:
    # An underscore inside a word, as in D_A, and brackets that no link follows, are plain already.
    special = r"[\\`*|<>&~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\("
    return re.sub(special, lambda match: f"\\{match[0]}", " ".join(showable(text).split()))


def _latex(text: str) -> str:
    return _LATEX_SPECIAL.sub(lambda match: _LATEX[match[0]], " ".join(showable(text).split()))


def paragraph(text: str, bullet: str = "") -> str:
    # No line may start with the plus of `D_A + D_S`, which Markdown would take for a bullet.
    joined, indent = showable(text).replace(" + ", "\0+ "), " " * len(bullet)
    lines = textwrap.fill(
        joined, _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )
    return lines.replace("\0", " ")


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def figures_line(figures: Mapping[str, Any]) -> str:
    """Those of the official figures and Pearson's r that are given, each after its name."""
    names = METRIC_NAMES | {"pearson": "Pearson"}
    return "  ".join(f"{name} {figure(figures[x])}" for x, name in names.items() if x in figures)


def signed(value: float, digits: int = 4) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}"


def bounds(low: float, high: float, sign: str = "") -> str:
    return f"[{round(low, 3) + 0.0:{sign}.3f}, {round(high, 3) + 0.0:{sign}.3f}]".replace("0.", ".")


def p_value(p: float) -> str:
    """Never more exact than the resamples allow, and never rounded up to 0.05 from below it."""
    if p < 10 / RESAMPLES:
        return f"<{10 / RESAMPLES:g}"
    return f"{p:.4f}" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def listed(items: Sequence[str]) -> str:
    """The items joined as in `a, b and c`."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
