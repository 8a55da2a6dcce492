"""Predict: one run's alignments of a test set, as tables and as `predictions.wa`."""

from ists.columns import REAL
from ists.study.formats.wa import write_wa
from ists.systems import system_names
from tasks.cache import Stage, StageFolder
from tasks.prepare.alignment_tables import PREDICTED_SIMILARITY, alignment_tables, write_alignments
from tasks.study.run_parameters import RunStage, procedure_of

PREDICTIONS = alignment_tables(
    "A row for each predicted link, and for each chunk that the system left unaligned.",
    "The link's score, rounded by the task's guideline: 5 for `EQUI`, 0 for `NOALI`, and 1 to 4 "
    "for the other types. The variant `unrounded` has the joint model's own score instead.",
    similarity=(REAL, "The same as `predicted_similarity`."),
    predicted_similarity=PREDICTED_SIMILARITY,
)


class Predict(RunStage):
    """A system never sees the gold links, nor the gold chunks on the system track."""

    tables = PREDICTIONS | {
        name: schema for x in system_names() for name, schema in procedure_of(x).tables.items()
    }

    def requires(self) -> list[Stage]:
        return list(filter(None, (self.procedure.model(), *self.procedure.test_set())))

    def extra_modules(self) -> tuple[str, ...]:
        return (type(self.procedure).__module__, f"ists.systems.{self.system}")

    def outside_inputs(self) -> dict[str, str]:
        return self.footprint.weights()

    def build(self, out: StageFolder) -> None:
        alignments = list(self.procedure.align(out))
        write_alignments(out, [alignment.with_unaligned() for alignment in alignments])
        write_wa(out.path / "predictions.wa", alignments)
