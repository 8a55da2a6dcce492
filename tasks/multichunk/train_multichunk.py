"""TrainMultichunk: the multi-chunk aligner, as a model that loads without Luigi."""

from dataclasses import asdict, astuple
from typing import Any

from ists.alignment import NOALI
from ists.columns import REAL, TEXT, described
from ists.errors import IstsError
from ists.study.chunking.chunkers import TASK
from ists.systems.multichunk.aligner import save_model
from ists.systems.multichunk.chunk_aligner import PAPER_THRESHOLDS, Thresholds
from ists.systems.multichunk.classifier import fit_classifier
from tasks.cache import Cosines, Count, Facts, StageFolder
from tasks.multichunk.choose_thresholds import ChooseThresholds
from tasks.multichunk.propose_links import ProposeLinks, read_examples
from tasks.prepare.parameters import OnTrainDomain
from tasks.prepare.prepared import LexicalModel
from tasks.prepare.train_chunker import TrainChunker

WEIGHTS = described(
    "A row for each weight of the relation classifier, a logistic regression.",
    label=(TEXT, "The type that the weight speaks for. `NOALI` turns a proposed link down."),
    feature=(TEXT, "A name in the `features` of `ProposeLinks`, or `bias`."),
    weight=(REAL, "It multiplies the feature's value."),
)


class TrainMultichunk(OnTrainDomain, LexicalModel):
    """The seed only draws the folds that choose the thresholds: the classifier's fit is convex."""

    seed = Count(default=0, minimum=0)
    thresholds = Cosines(astuple(PAPER_THRESHOLDS))
    tables = {"weights": WEIGHTS}

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"seed": 0} if values["thresholds"] else {}

    def requires(self) -> dict[str, Any]:
        return {
            "examples": self.clone(ProposeLinks),
            "chunker": self.clone(TrainChunker, chunker=TASK),
            "thresholds": [] if self.thresholds else self.clone(ChooseThresholds),
        }

    def build(self, out: StageFolder) -> Facts:
        inputs = self.input()
        examples = [x for of_pair in read_examples(inputs["examples"]).values() for x in of_pair]
        if all(x.label == NOALI for x in examples):
            raise IstsError(
                f"The training pairs of {self.corpus} have no links to learn from. "
                "Give .wa files whose <alignment> sections are filled in."
            )
        classifier = fit_classifier([x.features for x in examples], [x.label for x in examples])
        if self.thresholds:
            thresholds = Thresholds(*self.thresholds)
        else:
            row = next(row for row in inputs["thresholds"].rows("thresholds") if row["chosen"])
            thresholds = Thresholds(row["pair"], row["low"], row["high"])
        save_model(out.path / "model", classifier, thresholds, self.preparation())
        rows = (
            (label, feature, weights[k])
            for k, label in enumerate(classifier.labels)
            for feature, weights in sorted(classifier.weights.items(), key=lambda x: -x[1][k])
        )
        out.write("weights", rows)
        return {"examples": len(examples), "thresholds": asdict(thresholds)}
