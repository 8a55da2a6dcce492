"""PseudoLabel: step 3 of Algorithm 1, the D_A model's alignments for D_S."""

from typing import Any

from ists.columns import REAL
from ists.systems.joint.decoding import predict
from tasks.cache import Count, Stage, StageFolder
from tasks.joint.experiment import OnSentences, SentenceChunking
from tasks.joint.extract_features import read_dataset
from tasks.joint.search_alpha import SearchAlpha
from tasks.joint.train_alignment_model import TrainAlignmentModel
from tasks.joint.training import sentence_features, starting_model
from tasks.prepare.alignment_tables import (
    GOLD_SIMILARITY,
    PREDICTED_SIMILARITY,
    alignment_tables,
    write_alignments,
)

PSEUDO_LABELS = alignment_tables(
    "A row for each link that the D_A model makes in D_S. Unaligned chunks have no row.",
    "The model's own score for the link (Equation 2), anywhere between 0 and 5. It is not rounded "
    "by the guideline, because Algorithm 1 trains on these very scores. So an `EQUI` link can "
    "score 2: it only had to beat the other types and leaving both chunks unaligned.",
    similarity=(REAL, "The same as `gold_similarity`."),
    predicted_similarity=PREDICTED_SIMILARITY,
    gold_similarity=GOLD_SIMILARITY,
)


class PseudoLabel(SentenceChunking, OnSentences, Stage):
    seed = Count(default=0, minimum=0)
    tables = PSEUDO_LABELS

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"sentence_domain": values["sentence_domain"] or values["domain"]}

    def requires(self) -> dict[str, Stage]:
        return {
            "start": self.clone(TrainAlignmentModel),
            "sentences": sentence_features(self, self.sentence_domain),
            "alpha": self.clone(SearchAlpha),
        }

    def build(self, out: StageFolder) -> None:
        data = read_dataset(self.input()["sentences"])
        labelled = predict(starting_model(self), data.alignments, data.features, self.solver)
        gold = [scored.similarity for scored in data.alignments]
        write_alignments(out, labelled, similarity=gold, gold_similarity=gold)
