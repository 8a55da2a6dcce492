"""A report's folder: the page, the summary, the tables for papers, and the predictions."""

import base64
import re
import shutil
from pathlib import Path

import pyarrow as pa
from markupsafe import Markup, escape

import ists
from ists.rendering.html import templates
from ists.rendering.segments import showable
from ists.report import plots, typeset
from ists.report.diagrams import draw_pair
from ists.report.findings import Conclusion, all_findings, cautions
from ists.report.results import Results
from ists.report.schemas import EXTENDED_TABLES, TABLES
from ists.report.study import MAIN_METRIC, Study
from ists.report.tables import all_tables
from ists.report.typeset import ReportTable, markdown, paragraph
from ists.study.evaluation.bootstrap import RESAMPLES
from ists.study.runs import PAPER_FEATURES
from ists.systems.joint.features import ADDED_FEATURES
from ists.tables.writing import inert

_SYSTEMS = {
    "baseline": "The task's baseline, which links chunks by identical tokens.",
    "joint": "Li and Srikumar's linear model, which links and scores chunks with the same weights. "
    f'It has {len(ADDED_FEATURES)} features of ours, unless its name says "paper\'s features".',
    "multichunk": "The token-to-chunk multi-aligner: word links first, then chunks follow them.",
    "neural": "The fast shipped model, a small network.",
    "deep": "The accurate shipped model, a fine-tuned entailment encoder.",
}
_DATA = {
    "D_A": "Training pairs with gold links.",
    "D_S": "Further training pairs that have only a score for the whole sentence pair.",
}
_MEASURES = {
    "Type+Score": "T+S, the task's main F1: a link needs the right tokens, type and score.",
    "track": "One test set, with gold chunks or with the system's own.",
}
_POINTER = (
    "More seeds and less gold can tell more of D_S. The manual's docs/results.md has those "
    "findings, and ExtendedExperiment adds them to this report."
)
_IN_SUMMARY = "gold-chunks system-chunks paper-model across-domains seeds learning-curve"


def write_report(study: Study, folder: Path) -> dict[str, pa.Table]:
    """Fill the existing `folder`, and return the tidy tables, for the caller to store."""
    results = Results(study)
    tables, findings = all_tables(results), all_findings(results)
    schemas = TABLES | EXTENDED_TABLES if study.curve or study.ablations else TABLES
    tidy = {
        name: pa.Table.from_pylist([x | {"note": study.caveat} for x in results.tidy[name]], schema)
        for name, schema in schemas.items()
    }
    pointer = _POINTER if "sentence_data" in findings and not study.curve else ""
    texts = {
        "summary.txt": _summary(study, tables, findings, pointer),
        "report.html": _page(results, tables, findings, pointer),
    }
    for name, model in (("learning_curve", ""), ("learning_curve_paper", PAPER_FEATURES)):
        if svg := plots.curve_plot(results, model, list(study.gold)):
            texts[f"{name}.svg"] = svg
    for name, table in tables.items():
        texts[f"tables/{name}.md"] = typeset.as_markdown(table, study.caveat)
        texts[f"tables/{name}.tex"] = typeset.as_latex(table, study.caveat)
    for name, finding in findings.items():
        details = "".join(f"\n{paragraph(markdown(text), '- ')}" for text in finding.details)
        headline = paragraph(markdown(f"{finding.headline} {study.caveat}"))
        texts[f"findings/{name}.md"] = f"{headline}\n{details}\n"

    for subfolder in ("predictions", "tables", "findings"):
        (folder / subfolder).mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    for outcome in study.outcomes:
        shutil.copyfile(outcome.wa_file, folder / results.runs[outcome.setup]["predictions"])
    for name in tidy.keys() & {"results", "variants", *EXTENDED_TABLES}:
        frame = tidy[name].to_pandas().map(lambda x: inert(x) if isinstance(x, str) else x)
        frame.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")
    return tidy


def _glossary(study: Study) -> dict[str, str]:
    """Only what this study's report speaks of."""
    systems = {outcome.setup.system for outcome in study.outcomes if not outcome.is_external}
    described = {name: about for name, about in _SYSTEMS.items() if name in systems}
    return described | (_DATA if "joint" in systems else {}) | _MEASURES


def _summary(
    study: Study, tables: dict[str, ReportTable], findings: dict[str, Conclusion], pointer: str
) -> str:
    """The main tables and each finding's headline, for a terminal."""
    heading = [f"Corpus: {study.corpus}. Annotator: {study.annotator}. {study.caveat}"]
    if not study.official_domains:
        heading.append("No published figure is shown, since none was measured on this corpus.")
    bullets = [*(x.headline for x in findings.values()), *cautions(study), pointer, study.caveat]
    return "\n".join(
        [
            "".join(f"{paragraph(text)}\n" for text in heading),
            "".join(f"{paragraph(f'{k}: {v}', '  ')}\n" for k, v in _glossary(study).items()),
            *(typeset.as_text(tables[x], study.caveat) for x in _IN_SUMMARY.split() if x in tables),
            "".join(f"{paragraph(text, '- ')}\n" for text in bullets if text),
        ]
    )


def _page(
    results: Results, tables: dict[str, ReportTable], findings: dict[str, Conclusion], pointer: str
) -> str:
    """One page that needs no other file and no network."""
    study, environment = results.study, templates("ists.report")
    environment.filters |= {"typeset": _typeset, "data_url": _data_url}
    environment.filters |= {f.__name__: f for f in (typeset.figure, typeset.share, typeset.signed)}
    first_track = (s for s in results.in_domain if s.track == results.in_domain[0].track)
    return environment.get_template("report.html").render(
        study=study,
        glossary=_glossary(study),
        results=results,
        tables=tables,
        findings=findings,
        cautions=cautions(study),
        pointer=pointer,
        plots=plots,
        draw_pair=draw_pair,
        shown_first=max(first_track, key=lambda s: results.runs[s][MAIN_METRIC], default=None),
        resamples=RESAMPLES,
        version=ists.__version__,
    )


def _typeset(text: str) -> Markup:
    """Escape the text, then set D_A and D_S as the paper does, with true minus signs."""
    html = re.sub(r"\bD_([AS])\b", r"D<sub>\1</sub>", str(escape(showable(text))))
    return Markup("–" if html == "-" else re.sub(r"(?<![\w-])-(?=\d*\.\d)", "−", html))


def _data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
