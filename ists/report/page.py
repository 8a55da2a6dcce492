"""`report.html`: one page that needs no other file and no network."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

import ists
from ists.evaluation.bootstrap import RESAMPLES
from ists.evaluation.error_analysis import BadPair, ErrorAnalysis
from ists.report.contents import Contents
from ists.report.curve import by_model
from ists.report.drawing import Drawing, draw_pair
from ists.report.features import strongest_features
from ists.report.figures import Result, Results
from ists.report.glossary import glossary
from ists.report.layout import figure, share, signed
from ists.report.plots import curve_plot, learning_plot, results_plot

_PAIRS_DRAWN = 4


@dataclass(frozen=True)
class _ErrorView:
    result: Result
    analysis: ErrorAnalysis
    drawn: Sequence[tuple[BadPair, Drawing, Drawing]]


def render_page(results: Results, contents: Contents) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        typeset=_typeset, data_url=_data_url, figure=figure, share=share, signed=signed
    )
    study = results.study
    errors = [_error_view(result, results.errors[result]) for result in results.in_domain]
    our_curves, papers_curves = (
        {
            domain: curve_plot([p for p in points if p.arm.test_domain == domain], study.caveat)
            for domain in dict.fromkeys(point.arm.test_domain for point in points)
        }
        for points in by_model(contents.points)
    )
    return environment.get_template("report.html").render(
        study=study,
        glossary=glossary(study),
        results=results,
        tables=contents.tables,
        findings=contents.findings,
        cautions=contents.cautions,
        result_plots={chunks: results_plot(results, chunks) for chunks in ("gold", "system")},
        pointer=contents.pointer,
        curve_plots=our_curves,
        papers_curve_plots=papers_curves,
        learning_plot=learning_plot(study.curves, study.caveat),
        features=[(weights.model, strongest_features(weights)) for weights in study.weights],
        errors=errors,
        first_errors=_best_of_first_track(errors),
        resamples=RESAMPLES,
        version=ists.__version__,
    )


def _error_view(result: Result, analysis: ErrorAnalysis) -> _ErrorView:
    worst = analysis.worst[:_PAIRS_DRAWN]
    return _ErrorView(result, analysis, [(p, *draw_pair(p.gold, p.predicted)) for p in worst])


def _best_of_first_track(views: Sequence[_ErrorView]) -> _ErrorView | None:
    first = [view for view in views if view.result.track == views[0].result.track]
    return max(first, key=lambda view: view.result.main_figure, default=None)


def _typeset(text: str) -> Markup:
    """Escape the text, then set D_A and D_S as the paper does, with true minus signs."""
    html = re.sub(r"\bD_([AS])\b", r"D<sub>\1</sub>", str(escape(text)))
    html = re.sub(r"(?<![\w-])-(?=\d*\.\d)", "−", html.replace("+/-", "±"))
    return Markup("–" if html == "-" else html)


def _data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
