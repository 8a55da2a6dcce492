"""TrainJointModel: step 4 of Algorithm 1, on D_A and the pseudo-labelled D_S."""

from typing import Any

from ists.systems.joint.examples import JointData
from ists.systems.joint.learning import train_jointly
from tasks.cache import Count, StageFolder
from tasks.joint.experiment import OnSentences
from tasks.joint.pseudo_label import PseudoLabel
from tasks.joint.train_alignment_model import TrainAlignmentModel
from tasks.joint.training import (
    TRAINING_TABLES,
    OnTrainingData,
    needless_lambdas,
    starting_model,
    write_training,
)
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.prepared import LexicalModel


class TrainJointModel(OnTrainingData, OnSentences, LexicalModel):
    seed = Count(default=0, minimum=0)
    tables = TRAINING_TABLES

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        sentence_domain = values["sentence_domain"] or values["domain"]
        return {"sentence_domain": sentence_domain, **needless_lambdas(values, [sentence_domain])}

    @property
    def sentence_domains(self) -> list[str]:
        return [self.sentence_domain]

    def requires(self) -> dict[str, Any]:
        start, labels = self.clone(TrainAlignmentModel), self.clone(PseudoLabel)
        return start.requires() | {"start": start} | super().requires() | {"labels": labels}

    def build(self, out: StageFolder) -> None:
        gold, scored, _, settings = self.training_data()
        sentences, lambdas = scored[self.sentence_domain]
        labelled = JointData(read_alignments(self.input()["labels"]), sentences.features)
        model, curve = train_jointly(starting_model(self), gold, (labelled, lambdas), settings)
        write_training(self, out, model, curve)
