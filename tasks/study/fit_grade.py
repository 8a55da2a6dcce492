"""FitGrade: when to doubt one system's grades, by marks that the networks never learnt."""

from ists.training.grade.fitting import fit, write_weights
from tasks.cache import Stage, StageFolder
from tasks.prepare.read_judged import OnJudgements
from tasks.study.gather_evidence import GatherEvidence, read_examples
from tasks.study.measured_systems import WithSystem

GRADING_FILE = "grading.json"

# The most answers to a question, drawn by a checksum; 0 is all. SAF's are long and slow.
_PER_QUESTION = {"scientsbank": 0, "nq301": 0, "saf": 10}


class FitGrade(OnJudgements, WithSystem, Stage):
    def requires(self) -> list[Stage]:
        return [
            self.clone(GatherEvidence, marked_set=name, part="held-out", per_question=most)
            for name, most in _PER_QUESTION.items()
        ]

    def build(self, out: StageFolder) -> None:
        examples = [example for folder in self.input() for example in read_examples(folder)]
        weights = fit(examples, self.input()[0].facts["model"])
        write_weights(out.path / GRADING_FILE, weights)
