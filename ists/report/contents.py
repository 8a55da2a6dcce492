"""The report's tables and findings, which the page and the text summary share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ists.report import error_tables, extended_tables, findings, part_tables, run_tables
from ists.report.contrasts import Contrast
from ists.report.curve import Effect, Point, by_model, curve_points, effects
from ists.report.extended_findings import ablation_finding, curve_finding
from ists.report.figures import Results
from ists.report.findings import Finding
from ists.report.glossary import glossary
from ists.report.layout import Table
from ists.report.paper_model import (
    Replication,
    paper_model_finding,
    paper_model_table,
    replications,
)
from ists.report.typeset import as_text, paragraph

_IN_SUMMARY = (
    "gold-chunks",
    "system-chunks",
    "paper-model",
    "across-domains",
    "seeds",
    "learning-curve",
)
_POINTER = (
    "Whether D_S helps with less gold is another question. The manual's docs/results.md has that "
    "learning curve and its finding; `luigi --module pipeline ExtendedExperiment` adds it here."
)


@dataclass(frozen=True)
class Contents:
    """Only the tables that have rows, and the findings that the runs allow."""

    tables: Mapping[str, Table]
    findings: Mapping[str, Finding]
    cautions: Sequence[str]
    points: Sequence[Point]
    effects: Sequence[Effect]
    replications: Sequence[Replication]

    @property
    def pointer(self) -> str:
        """For a report that speaks of D_S, and has no learning curve of its own."""
        return _POINTER if "sentence_data" in self.findings and not self.points else ""


def gather(results: Results, contrasts: Sequence[Contrast]) -> Contents:
    study, published = results.study, results.published
    points, ablated = curve_points(study.curve), effects(study.ablations)
    our_points, papers_points = by_model(points)
    replicated = replications(results, contrasts)
    tables = [
        run_tables.main_table(results, "gold"),
        run_tables.main_table(results, "system"),
        run_tables.across_domains_table(results),
        run_tables.sentence_data_table(contrasts),
        paper_model_table(replicated),
        run_tables.sentence_data_across_table(contrasts),
        run_tables.systems_table(contrasts),
        run_tables.variants_table(results, contrasts),
        run_tables.seeds_table(results),
        run_tables.pearson_table(results),
        error_tables.link_errors_table(results),
        error_tables.error_kinds_table(results),
        extended_tables.curve_table(points),
        extended_tables.controls_table(our_points),
        extended_tables.lambdas_table(study),
        extended_tables.ablations_table(ablated),
        part_tables.chunkers_table(study, published),
        part_tables.chunk_errors_table(study),
        part_tables.alpha_table(study, published),
        part_tables.pilot_table(study, published),
        part_tables.thresholds_table(study),
        part_tables.data_table(study),
    ]
    found = {
        "systems": findings.systems_finding(results, contrasts),
        "sentence_data": findings.sentence_data_finding(results, contrasts),
        "paper_model": paper_model_finding(replicated),
        "curve": curve_finding(our_points),
        "paper_curve": curve_finding(papers_points),
        "ablations": ablation_finding(ablated),
        "published": findings.published_finding(results),
    }
    return Contents(
        {table.name: replace(table, caveat=study.caveat) for table in tables if table},
        {name: finding for name, finding in found.items() if finding},
        findings.cautions(study),
        points,
        ablated,
        replicated,
    )


def summary(results: Results, contents: Contents) -> str:
    """The main tables and each finding's headline, for a terminal."""
    study = results.study
    heading = paragraph(f"Corpus: {study.corpus}. Annotator: {study.annotator}. {study.caveat}")
    if not study.official_domains:
        heading += "\nNo published figure is shown, since none was measured on this corpus."
    terms = "".join(f"{paragraph(f'{k}: {v}', '  ')}\n" for k, v in glossary(study).items())
    # Where only the paper's own model has several seeds, its table has them.
    repeats_rows = any(not spread.results[0].setup.variant for spread in results.seeds)
    shown = (name for name in _IN_SUMMARY if name != "seeds" or repeats_rows)
    tables = [as_text(contents.tables[name]) for name in shown if name in contents.tables]
    said = [finding.headline for finding in contents.findings.values()]
    said += [*contents.cautions, contents.pointer]
    points = "".join(f"{paragraph(text, '- ')}\n" for text in (*said, study.caveat) if text)
    return "\n".join(filter(None, (f"{heading}\n", terms, *tables, points)))
