"""How a run gets its model and its alignments.

A system with stages of its own says so in `tasks/<system>/procedure.py`, as `PROCEDURE`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from ists.alignment import Alignment
from ists.progress import track
from ists.study.runs import Run
from ists.systems import system_package
from tasks.cache import Stage, StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.parameters import OnCorpus
from tasks.prepare.prepared import prepared


@dataclass(frozen=True)
class Procedure:
    """Unless a subclass says otherwise, nothing is trained, and pairs are annotated and chunked."""

    task: OnCorpus  # hands its parameters on to the stages
    run: Run
    chunker: str  # of the test set

    trains_on_sentences: ClassVar[bool] = False
    # The schemas of the tables that `align` writes, which show how the system decided.
    tables: ClassVar[dict[str, Any]] = {}

    @classmethod
    def resolve(cls, run: Run) -> Run:
        """The run with its defaults filled in, and without the choices that change nothing."""
        return replace(run.row, train_domain="")

    def model(self) -> Stage | None:
        """The stage that writes the run's `model/`."""
        return None

    def test_set(self) -> list[Stage]:
        return prepared(self.task, self.run.test_domain, "test", self.chunker)

    def pairs(self) -> list[Alignment]:
        """The test set. Only the procedure's own tables may show its gold links."""
        return read_alignments(*(stage.output() for stage in self.test_set()))

    def aligner(self) -> Any:
        folder = stage.output().path / "model" if (stage := self.model()) else None
        return system_package(self.run.system).load(folder)

    def align(self, out: StageFolder) -> Iterable[Alignment]:
        """`out` is the folder of `Predict`, for the procedure's own `tables`."""
        pairs = [gold.pair for gold in self.pairs()]
        return track(self.aligner().align(pairs), "aligning", len(pairs), "pair")
