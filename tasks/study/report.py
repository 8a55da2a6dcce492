"""Report: the given runs as tidy tables, as tables for a paper, and as one page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple
from functools import cached_property
from pathlib import Path
from typing import Any

import luigi

import ists
import ists.report
from ists.alignment import Alignment
from ists.digest import file_digest
from ists.errors import IstsError
from ists.report.external import external_digests, read_external
from ists.report.schemas import TABLES
from ists.report.study import FinishedRun, RowDict, Study, published_file, result_rows
from ists.study.chunking.annotators import annotator_identity
from ists.study.corpus import SPLITS, wa_name
from ists.study.evaluation.error_analysis import split_overlap
from ists.study.fetch.corpora import manifest
from ists.study.runs import GOLD, Run
from tasks.cache import Facts, Stage, StageFolder
from tasks.joint.decode_gold_scores import DecodeGoldScores
from tasks.joint.experiment import FORWARDED, PAPER_COSINES
from tasks.joint.search_alpha import SearchAlpha
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.read_corpus import ReadCorpus, by_domain
from tasks.prepare.read_new_sentences import NEW, ReadNewSentences
from tasks.study.evaluate import Evaluate
from tasks.study.evaluate_chunks import EvaluateChunks
from tasks.study.pair_counts import read_counts
from tasks.study.run_parameters import ForwardingStage


class RunsParameter(luigi.Parameter[tuple[Run, ...]]):
    """As text, a JSON list with a list or an object of `Run`'s fields for each run."""

    def normalize(self, x: Any) -> tuple[Run, ...]:
        try:
            given = json.loads(x) if isinstance(x, str) else x
            return tuple(dict.fromkeys(map(_run, given)))
        except (TypeError, ValueError) as error:
            raise IstsError(
                f"--runs can't be {str(x)[:80]!r}. Give a JSON list with the system, chunks, "
                "train, sentence and test domain of each run, as in "
                '[["joint", "gold", "images", "", "images"]].'
            ) from error

    def serialize(self, x: tuple[Run, ...]) -> str:
        return json.dumps([astuple(run) for run in x])


class FolderParameter(luigi.Parameter[str]):
    """An absolute path, or empty for none."""

    def normalize(self, x: Any) -> str:
        return str(Path(x).expanduser().resolve()) if x else ""


def _run(given: Any) -> Run:
    listed = astuple(given) if isinstance(given, Run) else given
    run = Run(*listed) if isinstance(listed, list | tuple) else Run(**given)
    if list(map(type, astuple(run))) != [*[str] * 6, int]:
        raise TypeError("A run is six names and a seed.")
    return run


class Report(ForwardingStage):
    """`summary.txt` is what a full run prints, and `report.html` has everything."""

    runs = RunsParameter(default=(), description="by default the baseline on every test set")
    external = FolderParameter(default="", description="a folder of other systems' .wa files")
    # The upstream keys cover the runs, and `outside_inputs` the external files.
    unkeyed = (*FORWARDED, "runs", "external")
    tables = TABLES

    @cached_property
    def evaluations(self) -> dict[Run, Evaluate]:
        baseline = [Run("baseline", GOLD, "", "", d) for d in self.source.domains("test")]
        return {run: self.clone(Evaluate, **asdict(run)) for run in self.runs or baseline}

    @cached_property
    def row_evaluations(self) -> dict[Run, Evaluate]:
        return {setup: self.evaluations[setup] for setup in result_rows(self.evaluations)}

    def requires(self) -> dict[str, Any]:
        inputs: dict[str, Any] = {"runs": list(self.evaluations.values())}
        inputs |= {split: by_domain(self, split) for split in SPLITS}
        systems = {setup.system for setup in self.evaluations}
        if systems != {"baseline"}:  # alone it is a quick check, not worth training chunkers for
            inputs["chunks"] = self.clone(EvaluateChunks)
        if "joint" in systems:
            inputs |= {"alpha": self.clone(SearchAlpha), "pilot": self.clone(DecodeGoldScores)}
        return inputs

    def outside_inputs(self) -> dict[str, str]:
        templates = sorted(Path(ists.report.__file__).with_name("templates").glob("[!.]*"))
        external = external_digests(Path(self.external)) if self.external else {}
        return {
            "version": ists.__version__,
            "official_domains": ",".join(sorted(self.official_domains)),
            **{path.name: file_digest(path) for path in (published_file(), *templates)},
            **{f"external/{name}": digest for name, digest in external.items()},
        }

    @cached_property
    def official_domains(self) -> frozenset[str]:
        """The domains whose gold files are the task's own, wherever the corpus lies."""
        source, official = self.source, manifest()
        same = {x for x in source.names if x in official and source.digest(x) == official[x].sha256}
        return frozenset(d for d in source.domains() if {wa_name(d, s) for s in SPLITS} <= same)

    def build(self, out: StageFolder) -> Facts:
        from ists.report.write import write_report

        study = self.study()
        for name, table in write_report(study, out.path).items():
            out.write(name, table)
        return {"runs": len(study.outcomes), "annotator": study.annotator}

    def study(self) -> Study:
        inputs = self.input()
        train, gold = ({d: read_alignments(f) for d, f in inputs[s].items()} for s in SPLITS)
        rows = self.row_evaluations
        outcomes = [
            _read_outcome(setup, evaluate, with_predictions=setup in rows)
            for setup, evaluate in self.evaluations.items()
        ]
        if self.external:
            own_systems = {setup.system for setup in self.evaluations}
            outcomes += read_external(Path(self.external), gold, own_systems)
        tested = {outcome.setup.test_domain for outcome in outcomes}
        gold = {domain: pairs for domain, pairs in gold.items() if domain in tested}
        lexical = any("vectors" in stage.outside_inputs() for stage in self.ancestors)
        search = inputs["alpha"].facts if "alpha" in inputs else {}
        return Study(
            corpus=self.source.label,
            annotator=annotator_identity(self.annotator),
            gold=gold,
            outcomes=outcomes,
            caveat=self.source.caveat,
            official_domains=self.official_domains,
            settings=self.settings_behind | (self.lexicon_spec.identities() if lexical else {}),
            thresholds=dict(_read_thresholds(self.ancestors)),
            overlap={d: split_overlap(train[d], gold[d]) for d in gold if d in train},
            sentence_data=list(_read_sentence_data(self.ancestors, train)),
            chunk_scores=self._rows("EvaluateChunks", "chunk_scores"),
            chunk_errors=self._rows("EvaluateChunks", "rule_errors"),
            # There is no r if too few pairs had a sentence score.
            alphas=[] if search.get("pearson") is None else [search],
            pilots=self._rows("DecodeGoldScores", "scores"),
            ali_errors=self._rows("ChooseThresholds", "errors"),
            losses=_read_models(rows, "losses", "epoch"),
            weights=_read_models(rows, "weights", "label", "feature", "weight"),
        )

    def _rows(self, family: str, table: str) -> list[RowDict]:
        """From the first such stage behind the report, if there is one."""
        return next((x.output().rows(table) for x in self.ancestors if x.task_family == family), [])


def _read_outcome(setup: Run, evaluate: ForwardingStage, *, with_predictions: bool) -> FinishedRun:
    scores, predicted = evaluate.output(), evaluate.input()["predictions"]
    changed = evaluate.changed_settings
    return FinishedRun(
        setup,
        read_counts(evaluate),
        predicted.path / "predictions.wa",
        origin="|".join(f"{k}:{v}" for k, v in {**changed, "key": evaluate.key}.items()),
        pearson=scores.rows("scores")[0]["pearson"],
        predictions=read_alignments(predicted) if with_predictions else (),
        similarities=[
            (row["gold_similarity"], row["predicted_similarity"])
            for row in scores.rows("similarities")
            if row["predicted_similarity"] is not None
        ],
    )


def _read_thresholds(stages: Sequence[Stage]) -> Iterator[tuple[str, RowDict]]:
    """Each set of the multi-chunk aligner's thresholds, after where it came from."""
    for stage in (x for x in stages if x.task_family == "TrainMultichunk"):
        tuned = "tuned on {train_domain}, seed {seed}".format_map(stage.param_kwargs)
        origin = {(): tuned, PAPER_COSINES: "the paper's"}.get(stage.param_kwargs["thresholds"])
        yield origin or "given", stage.output().facts["thresholds"]


def _read_sentence_data(
    stages: Sequence[Stage], train: Mapping[str, Sequence[Alignment]]
) -> Iterator[RowDict]:
    for stage in stages:
        is_new = isinstance(stage, ReadNewSentences)
        if is_new or (isinstance(stage, ReadCorpus) and stage.split == "sentences"):
            domain, facts = stage.param_kwargs["domain"], stage.output().facts
            overlap = split_overlap(train.get(domain, ()), read_alignments(stage.output()))
            yield facts | {
                "domain": domain + NEW if is_new else domain,
                "dropped": sum(n for name, n in facts.items() if name.startswith("dropped")),
                "in_training": overlap.also_training_pairs,
            }


def _read_models(
    evaluations: Mapping[Run, Stage], table: str, *columns: str
) -> dict[str, list[RowDict]]:
    """The table, from each stage behind these runs that has it with values in these columns.

    A stage is named for the run that it serves.
    """
    behind = {
        setup: [stage for stage in evaluate.ancestors if stage.output().has(table)]
        for setup, evaluate in evaluations.items()
    }
    # The last of a run's stages is its own model. One before that may be another run's.
    named = [(run.model, stages[-1]) for run, stages in behind.items() if stages]
    named += [(f"{x.task_family} of {run.model}", x) for run in behind for x in behind[run]]
    first: dict[str, tuple[str, Stage]] = {}
    for name, stage in named:
        first.setdefault(stage.key, (name, stage))
    tables = {name: stage.output().rows(table) for name, stage in first.values()}
    return {k: rows for k, rows in tables.items() if any(all(map(x.get, columns)) for x in rows)}
