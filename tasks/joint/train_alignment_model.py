"""TrainAlignmentModel: steps 1 and 2 of Algorithm 1, on D_A alone."""

from ists.systems.joint.learning import train_on_alignments
from tasks.cache import Count, Stage, StageFolder
from tasks.joint.experiment import AlignmentTraining, OnGold
from tasks.joint.extract_features import read_dataset
from tasks.joint.training import (
    TRAINING_TABLES,
    alignment_lambdas,
    gold_features,
    training_settings,
    write_training,
)
from tasks.prepare.prepared import LexicalModel
from tasks.prepare.train_chunker import TrainChunker


class TrainAlignmentModel(AlignmentTraining, OnGold, LexicalModel):
    seed = Count(default=0, minimum=0)

    tables = TRAINING_TABLES

    def requires(self) -> dict[str, Stage]:
        return {"gold": gold_features(self), "chunker": self.clone(TrainChunker)}

    def build(self, out: StageFolder) -> None:
        data = read_dataset(self.input()["gold"])
        model, curve = train_on_alignments(data, alignment_lambdas(self), training_settings(self))
        write_training(self, out, model, curve)
