"""The figures on people's judgements, a column for each system: as a page and as Markdown."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ists.rendering.html import templates
from ists.study.evaluation.judged_figures import RESAMPLES, Figure

# By section and measure, each system's figure.
FiguresBySection = dict[str, dict[str, dict[str, Figure]]]


def write_judged(figures: Mapping[str, Sequence[Figure]], part: str, folder: Path) -> None:
    sections: FiguresBySection = {}
    for system, system_figures in figures.items():
        for figure in system_figures:
            sections.setdefault(figure.section, {}).setdefault(figure.measure, {})[system] = figure
    environment = templates("ists.report")
    environment.filters["short"] = _short
    page = environment.get_template("judged.html").render(
        sections=sections, systems=list(figures), part=part, resamples=RESAMPLES
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
    (folder / "figures.md").write_text(_markdown(sections, list(figures)), encoding="utf-8")


def _markdown(sections: FiguresBySection, systems: Sequence[str]) -> str:
    rows = [["set", "measure", *systems], ["---", "---", *["--:"] * len(systems)]]
    for section, measures in sections.items():
        for n, (measure, by_system) in enumerate(measures.items()):
            cells = [_cell(by_system[system]) if system in by_system else "" for system in systems]
            rows.append(["" if n else section, measure, *cells])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _cell(figure: Figure) -> str:
    return f"{_short(figure.value)} [{_short(figure.low, 2)}, {_short(figure.high, 2)}]"


def _short(value: float, digits: int = 3) -> str:
    return f"{value:.{digits}f}".replace("0.", ".", 1)
