"""JudgePairs: what one system says of the pairs that people judged."""

from collections.abc import Iterator

from ists.comparison import Comparison
from ists.progress import track
from ists.study.evaluation.judged_figures import Prediction, damaged_spans
from ists.study.evaluation.judged_sets import JudgedPair
from tasks.study.judging import TABLES, JudgeStage
from tasks.study.measured_systems import OnSystem


class JudgePairs(JudgeStage, OnSystem):
    tables = TABLES

    def predictions(self, pairs: list[JudgedPair]) -> Iterator[Prediction]:
        results = self.model().compare_many((x.a, x.b, x.context) for x in pairs)
        return map(_prediction, pairs, track(results, "Comparing", len(pairs), "pair"))


def _prediction(pair: JudgedPair, result: Comparison) -> Prediction:
    spans = [span for difference in result.differences for span in difference.b_spans]
    damage = damaged_spans(pair) if pair.undamaged else []
    placed = any(i < end and start < j for i, j in spans for start, end in damage)
    judged = result.same_probability or 0.0, result.verdict or "", bool(result.differences)
    return Prediction(result.similarity, *judged, placed if damage else None)
