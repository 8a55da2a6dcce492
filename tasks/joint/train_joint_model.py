"""TrainJointModel: step 4 of Algorithm 1, on D_A and the pseudo-labelled D_S."""

from typing import Any

from ists.systems.joint.examples import JointData
from ists.systems.joint.learning import train_jointly
from tasks.cache import Count, Stage, StageFolder
from tasks.joint.experiment import Experiment, OnSentences
from tasks.joint.feature_tables import read_dataset
from tasks.joint.pseudo_label import PseudoLabel
from tasks.joint.training import (
    TRAINING_TABLES,
    alignment_lambdas,
    needless_lambdas,
    sentence_lambdas,
    starting_model,
    training_settings,
    write_training,
)
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.prepared import LexicalModel


class TrainJointModel(Experiment, OnSentences, LexicalModel):
    seed = Count(default=0, minimum=0)
    tables = TRAINING_TABLES

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        sentence_domain = values["sentence_domain"] or values["domain"]
        return {"sentence_domain": sentence_domain, **needless_lambdas(values, [sentence_domain])}

    def requires(self) -> dict[str, Stage]:
        labels = self.clone(PseudoLabel)
        return {**labels.requires()["start"].requires(), **labels.requires(), "labels": labels}

    def build(self, out: StageFolder) -> None:
        inputs = self.input()
        labelled = JointData(
            read_alignments(inputs["labels"]), read_dataset(inputs["sentences"]).features
        )
        model, curve = train_jointly(
            starting_model(self),
            (read_dataset(inputs["gold"]), alignment_lambdas(self)),
            (labelled, sentence_lambdas(self, self.sentence_domain)),
            training_settings(self),
        )
        write_training(self, out, model, curve)
