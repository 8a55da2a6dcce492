"""A run of the joint model, which decodes the cached features and shows its candidates' scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ists.alignment import NOALI, RELATIONS, Alignment
from ists.columns import REAL, TEXT, described
from ists.study.runs import UNROUNDED, Run
from ists.systems.joint.aligner import load_model
from ists.systems.joint.decoding import predict, rounded
from ists.systems.joint.examples import JointData, gold_scores
from ists.systems.joint.inference import Floats
from ists.systems.joint.model import JointModel
from tasks.cache import Stage, StageFolder
from tasks.joint.extract_features import (
    CANDIDATE_COLUMNS,
    FEATURE_COLUMNS,
    ExtractFeatures,
    read_dataset,
)
from tasks.joint.train_alignment_model import TrainAlignmentModel
from tasks.joint.train_joint_model import TrainJointModel
from tasks.prepare.procedure import Procedure

SCORED_CANDIDATES = described(
    "For `joint`, a row for each candidate link: a chunk A of the first sentence with a chunk B of "
    "the second.",
    **CANDIDATE_COLUMNS,
    best_type=(TEXT, "The type that the model scores highest for these two chunks."),
    score=(REAL, "The model's score for that type (Equation 2), between 0 and 5 and not rounded."),
    gain=(
        REAL,
        "`score` less the scores of leaving A and B unaligned. Inference chooses the one-to-one "
        "links with the largest sum of gains.",
    ),
    predicted_type=(TEXT, "`best_type` if the model linked A with B, and otherwise `NOALI`."),
    predicted_score=(REAL, "The score of that link as it was evaluated, or 0."),
    gold_type=(
        TEXT,
        "The type of the gold link that joins tokens of A with tokens of B, or `NOALI`. Of "
        "several, it is the one with most token pairs. The model doesn't see it.",
    ),
    gold_score=(REAL, "The score of that gold link, or 0."),
    **{
        f"score_{relation.lower()}": (REAL, f"The model's score for a link of type `{relation}`.")
        for relation in RELATIONS
    },
    **FEATURE_COLUMNS,
)


def scored_candidates(
    candidates: pa.Table, data: JointData, model: JointModel, predicted: Sequence[Alignment]
) -> pa.Table:
    """`candidates` is the table that `data` was read from."""
    inputs = model.space.encode(data.features)
    scores = model.scores(inputs)
    best, (a, b) = scores.links.max(axis=1), inputs.layout.ends
    columns = {
        "best_type": np.take(RELATIONS, scores.links.argmax(axis=1)),
        "score": best,
        "gain": best - scores.alone[a] - scores.alone[b],
        **{f"score_{name.lower()}": scores.links[:, k] for k, name in enumerate(RELATIONS)},
    }
    for source, alignments in (("predicted", predicted), ("gold", data.alignments)):
        columns[f"{source}_type"], columns[f"{source}_score"] = _links_over(alignments)
    return pa.table({name: candidates[name] for name in candidates.column_names} | columns)


def _links_over(alignments: Sequence[Alignment]) -> tuple[list[str], Floats]:
    """For each candidate, the type and score of the link that covers most of it."""
    scores, token_pairs = gold_scores(alignments)
    labels = token_pairs.argmax(axis=1)
    types = np.where(token_pairs.any(axis=1), np.take(RELATIONS, labels), NOALI)
    return types.tolist(), scores[np.arange(len(labels)), labels]


class JointProcedure(Procedure):
    trains_on_sentences = True
    tables = {"candidates": SCORED_CANDIDATES}

    @classmethod
    def resolve(cls, run: Run) -> Run:
        variant = run.variant if run.variant == UNROUNDED else ""
        return replace(run, train_domain=run.train_domain or run.test_domain, variant=variant)

    def model(self) -> Stage:
        cls: type[Stage] = TrainJointModel if self.run.sentence_domain else TrainAlignmentModel
        return self.task.clone(cls, domain=self.run.train_domain)

    def test_set(self) -> list[Stage]:
        part = {"domain": self.run.test_domain, "split": "test", "chunker": self.chunker}
        return [self.task.clone(ExtractFeatures, **part)]

    def align(self, out: StageFolder) -> list[Alignment]:
        model, test = load_model(self.model().output().path / "model"), self.test_set()[0].output()
        data = read_dataset(test)
        predicted = predict(model, data.alignments, data.features, self.task.param_kwargs["solver"])
        if self.run.variant != UNROUNDED:
            predicted = list(map(rounded, predicted))
        out.write("candidates", scored_candidates(test.table("candidates"), data, model, predicted))
        return predicted


PROCEDURE = JointProcedure
