"""All that a report is made from: the runs, the side studies, and the papers' own figures."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ists.alignment import Alignment
from ists.paths import resources_folder
from ists.study.evaluation.error_analysis import SplitOverlap
from ists.study.evaluation.metric import PairCounts
from ists.study.runs import PAPER_FEATURES, Run

MAIN_METRIC = "type_score_f1"

RowDict = dict[str, Any]


@dataclass(frozen=True)
class FinishedRun:
    """Only the runs that are rows of the results need their `predictions`."""

    setup: Run
    counts: Sequence[PairCounts]
    wa_file: Path
    origin: str  # for the signature: what pins down the code and inputs behind the run
    pearson: float | None = None
    predictions: Sequence[Alignment] = ()
    is_external: bool = False
    remarks: tuple[str, ...] = ()
    similarities: Sequence[tuple[float, float]] = ()  # gold and predicted, behind `pearson`


@dataclass(frozen=True)
class Arm:
    """One way to train the joint model, on the curve over the amount of gold."""

    test_domain: str
    gold_pairs: int
    sentence_domain: str = ""
    control: str = ""  # or PAPER_FEATURES, for the paper's own model, which has no controls

    @property
    def alone(self) -> "Arm":
        """The D_A model that this one starts from."""
        model = PAPER_FEATURES if self.control == PAPER_FEATURES else ""
        return Arm(self.test_domain, self.gold_pairs, "", model)


@dataclass(frozen=True)
class Study:
    corpus: str
    annotator: str
    gold: Mapping[str, Sequence[Alignment]]  # the test sets by domain, in the order to show them
    outcomes: Sequence[FinishedRun]
    caveat: str = ""  # it stands wherever the figures show
    # The domains whose files are the task's own. Published figures say nothing of any others.
    official_domains: frozenset[str] = frozenset()
    settings: Mapping[str, str] = field(default_factory=dict)
    overlap: Mapping[str, SplitOverlap] = field(default_factory=dict)
    # Rows as the stages have them, in their tables or among their facts.
    sentence_data: Sequence[RowDict] = ()  # ReadCorpus, with `dropped` and `in_training` counted
    chunk_scores: Sequence[RowDict] = ()  # EvaluateChunks
    chunk_errors: Sequence[RowDict] = ()
    alphas: Sequence[RowDict] = ()  # SearchAlpha
    pilots: Sequence[RowDict] = ()  # DecodeGoldScores
    ali_errors: Sequence[RowDict] = ()  # ChooseThresholds
    lambda_trials: Sequence[RowDict] = ()  # SearchLambdas, with `domain` and `gold_pairs`
    thresholds: Mapping[str, RowDict] = field(default_factory=dict)  # by where they came from
    losses: Mapping[str, Sequence[RowDict]] = field(default_factory=dict)  # by model
    weights: Mapping[str, Sequence[RowDict]] = field(default_factory=dict)
    # By arm and seed; and by test domain and the group of features that was dropped, or "".
    curve: Mapping[tuple[Arm, int], Sequence[PairCounts]] = field(default_factory=dict)
    ablations: Mapping[tuple[str, str], Sequence[PairCounts]] = field(default_factory=dict)


def result_rows(setups: Iterable[Run]) -> list[Run]:
    """The runs that are rows of the results: the default configuration, with its lowest seed."""
    rows: dict[Run, Run] = {}
    for setup in setups:
        if not setup.variant and setup.seed <= rows.get(setup.row, setup).seed:
            rows[setup.row] = setup
    return list(rows.values())


def published_file() -> Path:
    return resources_folder() / "published.tsv"


def read_published(official_domains: frozenset[str]) -> dict[Run | None, dict[str, float]]:
    """Each run's figures on these domains; under None, the pilot, the chunk F1 and the like."""
    figures: dict[Run | None, dict[str, float]] = defaultdict(dict)
    with published_file().open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            train, sentences, test = (row[f"{use}_domain"] for use in ("train", "sentence", "test"))
            if official_domains and {train, sentences, test} <= {"", *official_domains}:
                setup = Run(row["system"], row["chunks"], train, sentences, test)
                figures[setup if setup.system else None][row["figure"]] = float(row["value"])
    return dict(figures)
