"""CrossValidate: the joint model's figures on held-out training pairs, for choosing settings."""

from typing import Any

from ists.columns import FLAG, TEXT, described
from ists.study.evaluation.figure_columns import F1_COLUMNS
from ists.systems.joint.cross_validation import Folds
from tasks.cache import Count, StageFolder
from tasks.joint.training import OnTrainingData, needless_lambdas

SCORES = described(
    "A row for each model, with its figures on the held-out training pairs of all folds.",
    data=(TEXT, "`D_A`, or `D_A + D_S`."),
    rounded=(FLAG, "Whether the links' scores were rounded by the task's guideline."),
    **F1_COLUMNS,
)


class CrossValidate(OnTrainingData):
    folds = Count(default=3, minimum=2)
    seed = Count(default=0, minimum=0)

    tables = {"scores": SCORES}

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        return needless_lambdas(values, [values["domain"]])

    @property
    def sentence_domains(self) -> list[str]:
        return [self.domain] if self.source.sentence_file(self.domain) else []

    def build(self, out: StageFolder) -> None:
        (data, lambdas), scored, alphas, settings = self.training_data()
        folds = Folds(data, self.folds)
        models = {"D_A": folds.on_alignments(lambdas, alphas, settings)}
        for sentences in scored.values():
            models["D_A + D_S"], _ = folds.jointly(models["D_A"], lambdas, sentences, settings)
        rows = (
            {"data": name, "rounded": is_rounded, **folds.scores(by_fold, is_rounded).to_dict()}
            for name, by_fold in models.items()
            for is_rounded in (True, False)
        )
        out.write("scores", rows)
