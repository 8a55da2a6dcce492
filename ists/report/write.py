"""Everything in a report's folder but the Parquet files, which the caller writes its own way."""

import shutil
from pathlib import Path

import pyarrow as pa

from ists.report.contents import gather, summary
from ists.report.contrasts import run_contrasts
from ists.report.curve import by_model
from ists.report.data_tables import data_tables, write_csv
from ists.report.figures import Results
from ists.report.page import render_page
from ists.report.plots import curve_plot
from ists.report.schemas import EXTENDED_TABLES
from ists.report.study import Study
from ists.report.typeset import as_latex, as_markdown


def write_report(study: Study, folder: Path) -> dict[str, pa.Table]:
    """Fill the existing `folder`, and return the tidy tables by name."""
    results = Results(study)
    contrasts = run_contrasts(results)
    contents = gather(results, contrasts)
    tidy = data_tables(results, contrasts, contents)

    for subfolder in ("predictions", "tables"):
        (folder / subfolder).mkdir(exist_ok=True)
    for result in results.all:
        shutil.copyfile(result.outcome.wa_file, folder / result.predictions)
    for name in tidy.keys() & {"results", "variants", *EXTENDED_TABLES}:
        write_csv(folder / f"{name}.csv", tidy[name])
    texts = {
        "summary.txt": summary(results, contents),
        "report.html": render_page(results, contents),
    }
    plots = zip(("learning_curve", "learning_curve_paper"), by_model(contents.points), strict=True)
    texts |= {f"{name}.svg": curve_plot(points, study.caveat) for name, points in plots if points}
    for name, table in contents.tables.items():
        texts[f"tables/{name}.md"] = as_markdown(table)
        texts[f"tables/{name}.tex"] = as_latex(table)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    return tidy
