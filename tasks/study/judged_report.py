"""JudgedReport: each system's figures on people's judgements, as a table and as a page."""

from collections.abc import Iterable
from dataclasses import astuple
from itertools import chain
from pathlib import Path
from typing import Any

import luigi
import pyarrow as pa

import ists.report
from ists.columns import TEXT, columns_of, described
from ists.digest import file_digest
from ists.paths import resources_folder
from ists.study.evaluation.judged_figures import Figure, Prediction, figures
from tasks.cache import Names, Stage, StageFolder
from tasks.prepare.read_judged import read_pairs
from tasks.study.grade_figures import CosineFigures, GradeFigures, OnMarks
from tasks.study.judge_by_peer import JudgeByPeer
from tasks.study.judge_pairs import JudgePairs
from tasks.study.judging import OnPart
from tasks.study.measured_systems import COSINE, PEERS
from tasks.study.reason_figures import ReasonFigures

FIGURES = described(
    "A row for each system, set and measure.",
    system=(TEXT, "The system, model folder or peer."),
    **columns_of(Figure, pa.int64()),
)
_SETS = ("pairs", "answers", "reasons")
# The written families, on which reasons are measured, are not in an installed package.
_SETS_AT_HAND = _SETS if (resources_folder() / "written").is_dir() else _SETS[:2]


class Measuring(OnPart, OnMarks):
    systems = Names(default=("deep", "neural", *PEERS), description="systems, folders or peers")
    sets = Names(
        _SETS, default=_SETS_AT_HAND, description="judged pairs, marked answers, or reasons"
    )
    cosine_encoder = luigi.Parameter(
        default="sentence-transformers/all-MiniLM-L6-v2", description="the peer `cosine`"
    )
    entailment_model = luigi.Parameter(
        default="cross-encoder/nli-deberta-v3-xsmall", description="the peer `entailment`"
    )


class JudgedReport(Measuring, Stage):
    tables = {"figures": FIGURES}

    def requires(self) -> dict[str, list[Stage]]:
        """For each system, the stage of each chosen set that it can be measured on."""
        stages = {system: self._stages(system).items() for system in self.systems}
        return {system: [x for name, x in stages[system] if name in self.sets] for system in stages}

    def _stages(self, system: str) -> dict[str, Stage]:
        if system not in PEERS:
            kinds: Any = {"pairs": JudgePairs, "reasons": ReasonFigures, "answers": GradeFigures}
            return {name: self.clone(kind, system=system) for name, kind in kinds.items()}
        name = self.cosine_encoder if system == COSINE else self.entailment_model
        grading = self.clone(CosineFigures, pretrained=name)
        judging = self.clone(JudgeByPeer, peer=system, pretrained=name)
        return {"pairs": judging, "answers": grading} if system == COSINE else {"pairs": judging}

    def outside_inputs(self) -> dict[str, str]:
        templates = Path(ists.report.__file__).with_name("templates")
        return {name: file_digest(templates / name) for name in ("judged.html", "report.css")}

    def build(self, out: StageFolder) -> None:
        from ists.report.judged import write_judged

        measured = ((system, folders) for system, folders in self.input().items() if folders)
        by_system = {system: list(chain(*map(_figures, folders))) for system, folders in measured}
        out.write("figures", ((s, *astuple(x)) for s, rows in by_system.items() for x in rows))
        out.frame("figures").to_csv(out.path / "figures.csv", index=False)
        write_judged(by_system, self.part, out.path)


def _figures(folder: StageFolder) -> Iterable[Figure]:
    if folder.has("figures"):
        return folder.records("figures", Figure)
    return figures(read_pairs(folder), folder.records("said", Prediction))
