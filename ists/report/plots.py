"""The plots, as SVG that is the same byte for byte from run to run."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ists.report.results import Results, grouped
from ists.report.study import MAIN_METRIC, RowDict, Study

_INK, _OURS, _PAPER = "#1d2733", "#1f5fa8", "#c2570c"
_LINES = (("#1f5fa8", "-"), ("#c2570c", "--"), ("#1b7f5c", "-."), ("#1d2733", ":"))
_WIDTH, _COLUMNS = 9.6, 3
_ENDS, _PUBLISHED = (f"{MAIN_METRIC}_low", f"{MAIN_METRIC}_high"), f"published_{MAIN_METRIC}"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ists",
    "text.parse_math": False,  # a dollar sign in a domain's name is only that
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica", "sans-serif"],
    "text.color": _INK,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.edgecolor": "#aab3bd",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6eaee",
    "xtick.color": "#55616e",
    "ytick.color": "#55616e",
}


def results_plot(results: Results, chunks: str) -> str | None:
    """Type+Score with its interval: a panel for each test set, a line for each system."""
    runs = results.side_by_side(chunks)
    if not runs:
        return None
    domains = grouped(runs, lambda run: run["test_domain"])
    names = list(dict.fromkeys(run["name"] for run in runs))
    labels = [textwrap.fill(name, 24) for name in names]
    line_height = 0.24 + 0.14 * max(label.count("\n") + 1 for label in labels)
    with _styled():
        figure, panels = _grid(len(domains), line_height * len(names), left=1.75, share_x=True)
        for place, (panel, domain) in enumerate(zip(panels, domains, strict=True)):
            for run in domains[domain]:
                line, value = names.index(run["name"]), run[MAIN_METRIC]
                panel.plot([run[end] for end in _ENDS], [line, line], color=_OURS, lw=2)
                panel.plot(value, line, "o", color=_OURS, ms=5.5)
                panel.text(value, line - 0.17, f"{value:.3f}", ha="center", size=7.5)
                if run[_PUBLISHED]:
                    panel.plot(run[_PUBLISHED], line + 0.2, "^", color=_PAPER, ms=5)
            panel.set_title(textwrap.fill(domain, 30))
            panel.set_yticks(range(len(names)), [""] * len(names) if place % _COLUMNS else labels)
            panel.set_ylim(len(names) - 0.5, -0.7)
            panel.tick_params(axis="y", length=0, labelcolor=_INK)
            panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            panel.margins(x=0.08)
            panel.grid(axis="x")
        keys = [Line2D([], [], color=_OURS, marker="o", label="Type+Score F1, with 95% interval")]
        if any(run[_PUBLISHED] for run in runs):
            keys.append(Line2D([], [], color=_PAPER, marker="^", ls="", label="published"))
        return _svg(figure, keys, results.study.caveat)


def learning_plot(study: Study) -> str | None:
    """A panel for each model. Losses differ a hundredfold, so each is scaled by its first."""
    if not study.losses:
        return None
    epochs = (row for rows in study.losses.values() for row in rows)
    shown = dict.fromkeys(n for row in epochs for n, loss in row.items() if loss and n != "epoch")
    styles = {name: _LINES[place % len(_LINES)] for place, name in enumerate(shown)}
    with _styled():
        figure, panels = _grid(len(study.losses), 1.3, left=0.6, share_x=False)
        for panel, (model, rows) in zip(panels, study.losses.items(), strict=True):
            x, marker = [row["epoch"] for row in rows], "" if rows[1:] else "o"
            for name, (colour, dashes) in styles.items():
                if first := next(filter(None, (row.get(name) for row in rows)), None):
                    scaled = [row[name] / first for row in rows]
                    panel.plot(x, scaled, color=colour, ls=dashes, lw=1.4, marker=marker)
            panel.set_title(textwrap.fill(model, 42), fontsize=8.5)
            panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
            panel.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            panel.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
            panel.grid(axis="y")
        keys = [Line2D([], [], color=c, ls=s, label=f"{n} loss") for n, (c, s) in styles.items()]
        return _svg(figure, keys, study.caveat)


def curve_plot(results: Results, model: str, test_sets: Sequence[str]) -> str | None:
    """For one model, a column for each test set: Type+Score by the amount of gold, and the gain."""
    points = (x for x in results.tidy["curve_gains"] if x["control"] == model)
    domains = grouped(
        (x for x in points if x["test_domain"] in test_sets), lambda x: x["test_domain"]
    )
    if not domains:
        return None
    with _styled():
        figure = Figure(figsize=(_WIDTH / 2 * len(domains), 5.4))
        panels = figure.subplots(2, len(domains), squeeze=False, height_ratios=(3, 2))
        margin = 0.75 / figure.get_figwidth()
        figure.subplots_adjust(margin, 0.13, 1 - margin / 4, 0.94, wspace=0.22, hspace=0.16)
        for (above, below), domain in zip(panels.T, domains, strict=True):
            _draw_curve(above, below, domains[domain])
            above.set_title(textwrap.fill(domain + ": the paper's own model" * bool(model), 50))
        return _svg(figure, [], results.study.caveat)


def _draw_curve(above: Axes, below: Axes, points: Sequence[RowDict]) -> None:
    lines = grouped(points, lambda point: point["sentence_domain"])
    for place, (name, line) in enumerate(lines.items()):
        # Side by side, so that no interval hides another.
        x = [point["gold_pairs"] * 1.07 ** (place - (len(lines) - 1) / 2) for point in line]
        colour, dashes = _LINES[(place - 1) % len(_LINES)]
        label = f"with sentence scores (D_S {name[:24]})" if name else "gold alone (D_A)"
        panels = {above: (MAIN_METRIC, *_ENDS), below: ("difference", "low", "high")}
        for panel in panels if name else [above]:
            y, low, high = ([point[column] for point in line] for column in panels[panel])
            panel.plot(x, y, color=colour, ls=dashes, marker="o", ms=4, label=label)
            panel.vlines(x, low, high, color=colour, lw=1)
    amounts = sorted({point["gold_pairs"] for point in points})
    for panel in (above, below):
        panel.set_xscale("log")
        panel.set_xlim(amounts[0] / 1.35, amounts[-1] * 1.35)
        panel.set_xticks(amounts, list(map(str, amounts)))
        panel.minorticks_off()
        panel.grid(axis="y")
    above.legend(loc="lower right", frameon=False, fontsize=8.5)
    above.set_ylabel("Type+Score F1")
    below.axhline(0, color=_INK, lw=0.8)
    below.set(xlabel="gold pairs (bars: 95% intervals)", ylabel="gain from D_S")


@contextmanager
def _styled() -> Iterator[None]:
    # "default" keeps a user's matplotlibrc out. Glyphs are the browser's to find.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _grid(count: int, height: float, left: float, share_x: bool) -> tuple[Figure, list[Axes]]:
    """Panels placed in inches: an automatic layout would draw everything twice."""
    columns, above, below, gap, footer = min(count, _COLUMNS), 0.42, 0.32, 0.55, 0.36
    step = above + height + below
    total = ceil(count / columns) * step + footer
    width = (_WIDTH - left + gap - 0.15) / columns - gap
    figure = Figure(figsize=(_WIDTH, total))
    panels: list[Axes] = []
    for place in range(count):
        row, column = divmod(place, columns)
        x, y = left + column * (width + gap), total - row * step - above - height
        box = (x / _WIDTH, y / total, width / _WIDTH, height / total)
        panels.append(figure.add_axes(box, sharex=panels[0] if share_x and panels else None))
    return figure, panels


def _svg(figure: Figure, keys: Sequence[Line2D], caveat: str) -> str:
    if keys:
        figure.legend(handles=keys, loc="lower left", ncols=len(keys), frameon=False)
    figure.text(0.985, 0.13 / figure.get_figheight(), caveat, ha="right", color=_PAPER)
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type")))
    return stream.getvalue()
