"""`luigi --module pipeline ExplainCorpus --input FILE_OR_FOLDER`, and what names its results."""

import logging
from dataclasses import replace
from pathlib import Path

import luigi

from ists.comparing.glossary import read_glossary
from ists.digest import digest_of
from ists.errors import IstsError
from ists.paths import outputs_folder
from ists.study.chunking.annotators import annotator_libraries
from ists.systems.loading import load_aligner, locate_model
from ists.systems.model_file import model_digest, read_model_file, shipped_models
from ists.tables.bulk.dataset import TABLES, Dataset
from ists.tables.bulk.run import Request, explain_corpus
from ists.tables.bulk.sources import Sharding
from ists.tables.bulk.worker import ModelSpec
from ists.tables.table import ReadOptions
from tasks.cache.checked_parameters import Count
from tasks.cache.footprint import Footprint, footprint

logger = logging.getLogger("ists")
# Unlike a stage's tables, a bulk run's hold the wording of errors.
_ERRORS = "ists.errors"


class ExplainCorpus(luigi.Task):
    """Explain every pair in a table, or a folder of tables, into two Parquet data sets.

    It is one task whatever the corpus's size. Shards are cached and scheduled inside it, since
    Luigi slows down with every task and would load the model for each.
    """

    tables = TABLES

    input = luigi.Parameter(default="", description="a table, or a folder of them")  # type: ignore[assignment]
    pattern = luigi.Parameter(default="*", description="which files of a folder, as in '*.csv'")
    a_column = luigi.Parameter(default="", description="the first text, where it isn't plain")
    b_column = luigi.Parameter(default="", description="the second text")
    context_column = luigi.Parameter(default="", description="the question or heading of both")
    id_column = luigi.Parameter(default="", description="your own id, copied to pairs.id")
    model = luigi.Parameter(default="neural", description="a system, or a trained model's folder")
    glossary = luigi.Parameter(default="", description="a TOML file of terms and patterns")
    destination = luigi.Parameter(default="", description="default: outputs/bulk/<input's name>")
    shard_size = Count(default=5000, description="pairs in a shard")
    encoding = luigi.Parameter(default="", description="of text files, where it isn't plain")
    separator = luigi.Parameter(default="", description="of CSV files, where it isn't plain")
    sheet = luigi.Parameter(default="", description="of workbooks, where it isn't plain")
    header_row = luigi.Parameter(default="", description="from 1; 0 for no header")
    keep_markup = luigi.BoolParameter(description="compare HTML tags as text")
    processes = Count(default=0, minimum=0, description="local workers; default: one for each core")
    cluster = luigi.Parameter(
        default="", significant=False, description="a Dask scheduler, as in tcp://127.0.0.1:8786"
    )

    def output(self) -> luigi.LocalTarget:
        """The folder that holds `pairs` and `links`."""
        return luigi.LocalTarget(self._destination())

    def complete(self) -> bool:
        try:
            return Dataset(self._destination()).is_finished(self.request().key())
        except (IstsError, OSError):
            return False  # `run` meets the same problem, and reports it as a failure

    def run(self) -> None:
        dataset = explain_corpus(self.request(), processes=self.processes, cluster=self.cluster)
        _announce(dataset)
        if dataset.errors.total() == dataset.pairs > 0:
            logger.warning("No row could be compared. Check --a-column and --b-column.")

    def _destination(self) -> Path:
        name = Path(self.input).expanduser().resolve().name
        chosen = Path(self.destination) if self.destination else outputs_folder() / "bulk" / name
        return chosen.expanduser().resolve()

    def request(self) -> Request:
        if not self.input:
            raise IstsError("ExplainCorpus needs --input: a table of pairs, or a folder of them.")
        columns = (self.a_column, self.b_column, self.id_column, self.context_column)
        a, b, key, context = (name or None for name in columns)
        given = ReadOptions.parse(self.encoding, self.separator, self.sheet, self.header_row)
        reading = replace(given.expecting(*columns), keep_bad_rows=True)
        return Request(
            input=Path(self.input).expanduser().absolute(),
            pattern=self.pattern,
            sharding=Sharding(a, b, key, self.shard_size, reading, self.keep_markup, context),
            model=model_spec(self.model, self.glossary),
            code=layout_footprint().digest,
            destination=self._destination(),
            cache=outputs_folder() / "bulk-cache",
        )


@ExplainCorpus.event_handler(luigi.Event.DEPENDENCY_PRESENT)  # type: ignore[untyped-decorator]
def _announce_cached(task: ExplainCorpus) -> None:
    """A run with nothing to do still says where the results are."""
    _announce(Dataset(Path(task.output().path)))


def _announce(dataset: Dataset) -> None:
    lines = [
        f"{dataset.pairs:,} pairs and {dataset.links:,} links. "
        f"Shards computed now: {dataset.computed:,} of {len(dataset.parts):,}."
    ]
    if errors := dataset.errors:
        reasons = ", ".join(f"{code} {count:,}" for code, count in errors.most_common())
        lines.append(f"Pairs with a reason in place of a result: {errors.total():,} ({reasons}).")
    logger.info("\n".join([*lines, *(f"  {dataset.folder / table}" for table in TABLES)]))


def model_spec(model: str, glossary: str = "") -> ModelSpec:
    """The spec for a `--model` value. No model is loaded, since Luigi may be about to fork."""
    system, folder = locate_model(model)
    location = str(folder.resolve()) if folder else system
    entries = read_glossary(Path(glossary)) if glossary else None
    return ModelSpec(location, identify(location), identify, entries)


def identify(location: str) -> str:
    """A name that is the same on every machine where the model gives the same results."""
    folder = shipped_models().get(location, Path(location))
    if folder.is_absolute() and folder.is_dir():
        model = read_model_file(folder)
        name = model.name
        used = results_footprint(model.system, model.resources.get("annotator", ""))
        weights = used.weights() | {model.system: model_digest(folder)}
    else:  # a system without weights; for anything else, the loader knows what to say
        name = load_aligner(location).name
        used = results_footprint(location)
        weights = used.weights()
    return f"{name}-{digest_of([used.digest, weights])[:8]}"


def results_footprint(system: str, annotator: str = "") -> Footprint:
    """What turns two texts into a result."""
    modules = ("ists.tables.bulk.worker", f"ists.systems.{system}", _ERRORS)
    return footprint(modules + annotator_libraries(annotator))


def layout_footprint() -> Footprint:
    """What reads the input and lays out the tables. A change here needs no model."""
    return footprint(("ists.tables.bulk.sources", _ERRORS))
