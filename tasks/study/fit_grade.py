"""FitGrade: the weights that turn one system's evidence into a mark and a doubt."""

import luigi

from ists.grading.combination import write_combinations
from ists.training.grade.fitting import fit, kind_of
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.read_judged import OnJudgements
from tasks.study.gather_evidence import GatherEvidence, read_examples
from tasks.study.made_evidence import GatherMade
from tasks.study.measured_systems import learnt_marks

GRADING_FILE = "grading.json"

# A set, its part, and the most answers to a question, drawn by a checksum. SAF's are long and slow.
_HELD_OUT = (("scientsbank", "held-out", 0), ("nq301", "held-out", 0), ("saf", "held-out", 10))
_UNLEARNT = (("scientsbank", "fit", 8),)


class FitGrade(OnJudgements, Stage):
    system = luigi.Parameter(default="deep", description="a system, or a model's folder")

    def requires(self) -> list[Stage]:
        # One that has learnt the marks of the part `fit` looks too good there.
        sources = _HELD_OUT if learnt_marks(self.system) else _HELD_OUT + _UNLEARNT
        stages = [
            self.clone(GatherEvidence, marked_set=name, part=part, per_question=most)
            for name, part, most in sources
        ]
        return [*stages, self.clone(GatherMade, part="fit", per_question=2)]

    def build(self, out: StageFolder) -> None:
        examples = [example for folder in self.input() for example in read_examples(folder)]
        combination = fit(examples, self.input()[0].record()["facts"]["model"])
        write_combinations(out.path / GRADING_FILE, {kind_of(examples): combination})
