"""CurvePoint: one amount of gold and one seed, with and without D_S, and with the controls."""

from typing import Any

from ists.columns import described
from ists.study.evaluation.figure_columns import CONTROL, F1_COLUMNS, ROW_NAMES
from ists.study.evaluation.metric import count_pairs, pool
from ists.systems.joint.decoding import predict, rounded
from ists.systems.joint.learning import train_with_controls
from ists.systems.joint.settings import Lambdas
from tasks.cache import Count, Facts, StageFolder
from tasks.joint.extract_features import read_dataset
from tasks.joint.search_lambdas import SearchLambdas
from tasks.joint.training import OnCurve, gold_features
from tasks.study.pair_counts import COUNT_COLUMNS, as_row

_ARM = {"sentence_domain": ROW_NAMES["sentence_domain"], "control": CONTROL}
SCORES = described(
    "A row for the D_A model, for each D_S, and for each control.", **_ARM, **F1_COLUMNS
)
ARM_COUNTS = described(
    "A row for each of those models and each test pair.", **_ARM, **COUNT_COLUMNS
)


class CurvePoint(OnCurve):
    """It trains with the λ that `SearchLambdas` chose, and tests on the domain's gold chunks.

    `Evaluate` gives the same figures for those λ.
    """

    seed = Count(default=0, minimum=0)
    tables = {"scores": SCORES, "pair_counts": ARM_COUNTS}

    def requires(self) -> dict[str, Any]:
        more = {"lambdas": self.clone(SearchLambdas), "test": gold_features(self, "test")}
        return super().requires() | more

    def build(self, out: StageFolder) -> Facts:
        (gold, _), scored, alphas, settings = self.training_data()
        chosen = {
            row["sentence_domain"]: Lambdas(row["lambda_a"], row["lambda_c"], row["lambda_s"])
            for row in self.input()["lambdas"].rows("trials")
            if row["chosen"]
        }
        scored = {name: (data, chosen[name]) for name, (data, _) in scored.items()}
        test, counts = read_dataset(self.input()["test"]), {}
        for name, control, model in train_with_controls(
            (gold, chosen[""]), scored, alphas, settings
        ):
            predicted = predict(model, test.alignments, test.features, self.solver)
            counts[name, control] = count_pairs(test.alignments, list(map(rounded, predicted)))
        out.write("scores", ((*arm, *pool(x).to_dict().values()) for arm, x in counts.items()))
        out.write("pair_counts", ((*arm, *as_row(x)) for arm in counts for x in counts[arm]))
        return {"gold_pairs": self.gold_pairs or len(gold.alignments)}
