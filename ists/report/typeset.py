"""Tables as aligned text, Markdown and LaTeX. Names come from users' files, so all is escaped."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from ists.report.layout import Cell, Column, Table

WIDTH = 100
_GAP = "  "
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{"D_A": "$D_A$", "D_S": "$D_S$"},
}
_LATEX_SPECIAL = re.compile("|".join(map(re.escape, sorted(_LATEX, key=len, reverse=True))))


def paragraph(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        _printable(text),
        WIDTH,
        initial_indent=bullet,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def as_text(table: Table) -> str:
    """At most `WIDTH` columns: where that is too few, names are wrapped, and never cut."""
    groups = [
        (group.title, [_brief(row, table.columns) for row in group.rows]) for group in table.groups
    ]
    header = [column.title for column in table.columns]
    body = [row for _, rows in groups for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    wrappable = [i for i, column in enumerate(table.columns) if column.is_text]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > WIDTH:
        widths[max(wrappable, key=widths.__getitem__)] -= 1

    def set_row(texts: Sequence[str]) -> list[str]:
        wrapped = (textwrap.wrap(text, width) for text, width in zip(texts, widths, strict=True))
        return [
            _GAP.join(
                text.ljust(width) if column.is_text or column.is_lead else text.rjust(width)
                for text, width, column in zip(line, widths, table.columns, strict=True)
            ).rstrip()
            for line in zip_longest(*wrapped, fillvalue="")
        ]

    rule = "-" * len(_GAP.join(" " * width for width in widths))
    lines = [paragraph(table.caption), rule, *_text_spans(table, widths), *set_row(header), rule]
    for title, rows in groups:
        lines += [paragraph(f"{title}:")] if title else []
        lines += [line for row in rows for line in set_row(row)]
    return "\n".join([*lines, rule, paragraph(table.note)]).rstrip() + "\n"


def as_markdown(table: Table) -> str:
    def line(texts: Sequence[str]) -> str:
        return f"| {' | '.join(texts)} |"

    def cell(cell: Cell) -> str:
        text = _markdown(cell.text)
        return f"{f'**{text}**' if cell.strong else text} {_markdown(cell.detail)}".strip()

    lines = [f"**{_markdown(table.caption)}**", ""]
    lines.append(line([_markdown(column.full_title) for column in table.columns]))
    lines.append(line([":--" if column.is_text else "--:" for column in table.columns]))
    for group in table.groups:
        if group.title:
            lines.append(line([f"*{_markdown(group.title)}*", *[""] * (len(table.columns) - 1)]))
        lines += [line([cell(c) for c in row]) for row in group.rows]
    return "\n".join([*lines, "", _markdown(table.note)]).rstrip() + "\n"


def as_latex(table: Table) -> str:
    """A floating table, which needs the package booktabs."""

    def line(texts: Sequence[str]) -> str:
        return " & ".join(texts) + r" \\"

    def cell(cell: Cell, column: Column) -> str:
        text = rf"\textbf{{{_latex(cell.text)}}}" if cell.strong else _latex(cell.text)
        shown = cell.detail and column.is_lead
        return rf"{text} {{\scriptsize {_latex(cell.detail)}}}" if shown else text

    alignment = "".join("l" if c.is_text or c.is_lead else "r" for c in table.columns)
    lines = [r"% Needs \usepackage{booktabs}", r"\begin{table*}", r"\centering\small"]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    if table.spans:
        lines.append(line([rf"\multicolumn{{{n}}}{{c}}{{{_latex(t)}}}" for t, n in table.spans]))
    lines.append(line([_latex(column.title) for column in table.columns]))
    for group in table.groups:
        lines.append(r"\midrule")
        if group.title:
            title = rf"\emph{{{_latex(group.title)}}}"
            lines.append(line([rf"\multicolumn{{{len(table.columns)}}}{{l}}{{{title}}}"]))
        lines += [line(list(map(cell, row, table.columns))) for row in group.rows]
    caption = _latex(f"{table.caption} {table.note}".strip())
    lines += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{caption}}}"]
    return "\n".join([*lines, rf"\label{{tab:{table.name}}}", r"\end{table*}", ""])


def _brief(row: Sequence[Cell], columns: Sequence[Column]) -> list[str]:
    return [
        _printable(f"{cell.text} {cell.detail if column.is_lead else ''}".strip())
        for cell, column in zip(row, columns, strict=True)
    ]


def _text_spans(table: Table, widths: Sequence[int]) -> list[str]:
    headings, start = [], 0
    for title, count in table.spans:
        room = sum(widths[start : start + count]) + len(_GAP) * (count - 1)
        headings.append(title.ljust(room))
        start += count
    return [_GAP.join(headings).rstrip()] if headings else []


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text)


def _markdown(text: str) -> str:
    # An underscore inside a word, as in D_A, and brackets that no link follows, are plain already.
    special = r"[\\`*|<>&~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\("
    return re.sub(special, lambda match: f"\\{match[0]}", _printable(text))


def _latex(text: str) -> str:
    return _LATEX_SPECIAL.sub(lambda match: _LATEX[match[0]], _printable(text))


def aligned_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, with no rules and no limit on its width."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]
