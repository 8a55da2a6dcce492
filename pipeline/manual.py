"""The parts of the manual that are generated: the page of columns, and the study's results."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from luigi.task_register import Register

from ists.columns import description
from ists.errors import IstsError
from ists.study.chunking.annotators import SPACY
from ists.study.fetch.corpora import SEMEVAL
from pipeline.full_experiment import ExtendedExperiment, FullExperiment
from pipeline.graph import compute_missing

RESULT_PAGES = (Path("README.md"), Path("docs/results.md"))
_BLOCK = re.compile(r"<!-- (?P<kind>report|extended): (?P<file>\S+) -->.*?<!-- end -->", re.DOTALL)
_INTRODUCTION = """# Tables and their columns

`make columns` writes this page from the descriptions that the Parquet files carry, so change those
and not the page. `python -m pipeline show STAGE` prints the same descriptions, and
[stages](stages.md) says how to run the stages and load their tables."""
# Their stages come first, and in this order.
_PACKAGES = ("prepare", "joint", "multichunk", "study", "bulk")


def stages_with_tables() -> dict[str, dict[str, pa.Schema]]:
    """The tables of every task that lists some, by package and then by module."""
    classes = map(Register.get_task_cls, Register.task_names())
    listing = [x for x in classes if getattr(x, "tables", None)]

    def place(task: Any) -> tuple[int, bool, str]:
        """A stage that extends another comes after it."""
        package = task.__module__.split(".")[1]
        return [*_PACKAGES, package].index(package), task.__base__ in listing, task.__module__

    return {task.__name__: dict(task.tables) for task in sorted(listing, key=place)}


def columns_page() -> str:
    stages = stages_with_tables()
    index = ", ".join(map(_link, sorted(stages)))
    return "\n\n".join([_INTRODUCTION, index, *_sections(stages)]) + "\n"


def _link(stage: str) -> str:
    return f"[{stage}](#{stage.lower()})"


def _sections(stages: dict[str, dict[str, pa.Schema]]) -> Iterator[str]:
    """A table that several stages write alike is set out under the first."""
    first_stage: dict[bytes, tuple[str, str]] = {}
    for stage, tables in stages.items():
        yield f"## {stage}"
        for name, schema in tables.items():
            home = first_stage.setdefault(schema.serialize().to_pybytes(), (stage, name))
            if home != (stage, name):
                yield f"**`{name}`** has the columns of `{home[1]}` in {_link(home[0])}."
                continue
            yield f"**`{name}`**. {description(schema)}"
            yield "\n".join(["| column | type | meaning |", "|---|---|---|", *map(_row, schema)])


def _row(field: pa.Field) -> str:
    meaning = description(field).replace("|", r"\|")
    return f"| `{field.name}` | {_type_name(field.type)} | {meaning} |"


def _type_name(kind: pa.DataType) -> str:
    if pa.types.is_map(kind) or pa.types.is_struct(kind):
        return "map" if pa.types.is_map(kind) else "struct"
    return f"list of {_type_name(kind.value_type)}" if pa.types.is_list(kind) else str(kind)


def update_results(*, extended: bool) -> Iterator[Path]:
    """Fill the marked blocks of the pages from the default study's report, and name the pages."""
    if not all(page.is_file() for page in RESULT_PAGES):
        raise IstsError(f"{RESULT_PAGES[-1]} is not here. Run this in the root of a checkout.")
    experiment = ExtendedExperiment if extended else FullExperiment
    compute_missing(stage := experiment(corpus=SEMEVAL, annotator=SPACY).requires())
    report = stage.output().path
    for page in RESULT_PAGES:
        text = filled(page.read_text(encoding="utf-8"), report, extended=extended)
        page.write_text(text, encoding="utf-8", newline="\n")
        yield page
    for plot in report.glob("*.svg"):
        yield Path(shutil.copyfile(plot, Path("docs/images", plot.name.replace("_", "-"))))


def filled(page: str, report: Path, *, extended: bool) -> str:
    """A block holds one of the report's files. Only the extended report fills those so marked."""

    def block(match: re.Match[str]) -> str:
        if match["kind"] == "extended" and not extended:
            return match[0]
        content = (report / match["file"]).read_text(encoding="utf-8").strip()
        return f"<!-- {match['kind']}: {match['file']} -->\n{content}\n<!-- end -->"

    return _BLOCK.sub(block, page)
