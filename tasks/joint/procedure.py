"""A run of the joint model, which decodes the cached features."""

from dataclasses import replace

from ists.alignment import Alignment
from ists.systems.joint.decoding import predict, rounded
from ists.systems.joint.store import load_model
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.joint.extract_features import ExtractFeatures
from tasks.joint.feature_tables import read_dataset
from tasks.joint.scored_candidates import SCORED_CANDIDATES, scored_candidates
from tasks.joint.train_alignment_model import TrainAlignmentModel
from tasks.joint.train_joint_model import TrainJointModel
from tasks.prepare.procedure import Procedure
from tasks.prepare.runs import UNROUNDED, Run


class JointProcedure(Procedure):
    trains_on_sentences = True
    tables = {"candidates": SCORED_CANDIDATES}

    @classmethod
    def resolve(cls, run: Run) -> Run:
        variant = run.variant if run.variant == UNROUNDED else ""
        return replace(run, train_domain=run.train_domain or run.test_domain, variant=variant)

    def model(self) -> Stage:
        cls = TrainJointModel if self.run.sentence_domain else TrainAlignmentModel
        stage: Stage = self.task.clone(cls, domain=self.run.train_domain)
        return stage

    def test_set(self) -> Stage:
        stage: Stage = self.task.clone(
            ExtractFeatures, domain=self.run.test_domain, split="test", chunker=self.chunker
        )
        return stage

    def align(
        self, model: StageFolder | None, test_set: StageFolder, out: StageFolder
    ) -> list[Alignment]:
        assert model is not None
        trained, data = load_model(model.path / "model"), read_dataset(test_set)
        pairs = [gold.pair for gold in data.alignments]
        predicted = predict(trained, pairs, data.features, self.task.param_kwargs["solver"])
        if self.run.variant != UNROUNDED:
            predicted = list(map(rounded, predicted))
        table = scored_candidates(test_set.table("candidates"), data, trained, predicted)
        out.write("candidates", SCORED_CANDIDATES, table)
        return predicted


PROCEDURE = JointProcedure
