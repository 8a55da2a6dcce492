"""What the stages that train the joint model share: its λ and settings, its data and its tables."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, ClassVar

from ists.columns import columns_of, described
from ists.study.runs import GOLD
from ists.systems.joint import settings
from ists.systems.joint.aligner import WEIGHTS, load_model, save_model, weights_table
from ists.systems.joint.examples import Weighted
from ists.systems.joint.learning import EpochLoss
from ists.systems.joint.model import JointModel
from ists.systems.joint.settings import Alphas, Lambdas, Settings
from tasks.cache import Names, Stage, StageFolder
from tasks.joint.experiment import AlignmentTraining, Experiment, OnGold, SentenceChunking
from tasks.joint.extract_features import ExtractFeatures, read_dataset
from tasks.joint.search_alpha import SearchAlpha, read_alphas
from tasks.prepare.parameters import corpus_source
from tasks.prepare.prepared import LexicalModel
from tasks.prepare.read_new_sentences import NEW, text_domain

_SENTENCE_LAMBDAS = {
    "sentence_lambda_a": "alignment",
    "sentence_lambda_c": "chunk",
    "lambda_s": "sentence",
}


def training_settings(stage: AlignmentTraining) -> Settings:
    """The settings have the names of their parameters."""
    return Settings(**{k: x for k, x in stage.param_kwargs.items() if k in asdict(Settings())})


def alignment_lambdas(stage: AlignmentTraining) -> Lambdas:
    return Lambdas(stage.lambda_a, stage.lambda_c)


def sentence_lambdas(stage: Experiment, domain: str) -> Lambdas:
    given = {loss: stage.param_kwargs[name] for name, loss in _SENTENCE_LAMBDAS.items()}
    changed = {loss: value for loss, value in given.items() if value is not None}
    return replace(settings.sentence_lambdas(text_domain(stage.source, domain)), **changed)


def needless_lambdas(values: dict[str, Any], sentence_domains: Sequence[str]) -> dict[str, Any]:
    """For `resolve`: the parameters that only repeat Table 1's λ for every one of these D_S."""
    source = corpus_source(values["corpus"])
    return {
        name: None
        for name, loss in _SENTENCE_LAMBDAS.items()
        if values[name] is not None
        and all(
            values[name] == getattr(settings.sentence_lambdas(text_domain(source, domain)), loss)
            for domain in sentence_domains
        )
    }


LOSSES = described(
    "A row for each epoch, with the losses' means over the training pairs.", **columns_of(EpochLoss)
)
TRAINING_TABLES = {"weights": WEIGHTS, "losses": LOSSES}


def write_training(
    stage: LexicalModel, out: StageFolder, model: JointModel, curve: Sequence[EpochLoss]
) -> None:
    """The tables `weights` and `losses`, and `model/`, which loads without Luigi."""
    out.write("weights", weights_table(model))
    out.write("losses", curve)
    save_model(out.path / "model", model, stage.preparation())


def starting_model(stage: Stage) -> JointModel:
    """The D_A model that the stage requires as `start`, with the α that it requires as `alpha`."""
    inputs = stage.input()
    return replace(load_model(inputs["start"].path / "model"), alphas=read_alphas(inputs["alpha"]))


def gold_features(stage: AlignmentTraining, split: str = "train") -> Stage:
    return stage.clone(ExtractFeatures, split=split, chunker=GOLD)


def sentence_features(stage: SentenceChunking, domain: str) -> Stage:
    chunker = stage.sentence_chunker
    return stage.clone(ExtractFeatures, domain=domain, split="sentences", chunker=chunker)


# The paper's D_S for these repeats their D_A, and a later file has new text.
_REPEATED = ("images",)


class OnTrainingData(Experiment, OnGold, Stage):
    """A stage that trains on D_A and on each D_S of `sentence_domains`."""

    sentence_domains: ClassVar[Any]

    def requires(self) -> dict[str, Any]:
        scored = {name: sentence_features(self, name) for name in self.sentence_domains}
        return {"gold": gold_features(self), "scored": scored, "alpha": self.clone(SearchAlpha)}

    def training_data(self) -> tuple[Weighted, dict[str, Weighted], Alphas, Settings]:
        """D_A and each D_S, with the λ of the parameters."""
        inputs = self.input()
        gold = read_dataset(inputs["gold"]), alignment_lambdas(self)
        scored = {
            k: (read_dataset(x), sentence_lambdas(self, k)) for k, x in inputs["scored"].items()
        }
        return gold, scored, read_alphas(inputs["alpha"]), training_settings(self)


class OnCurve(OnTrainingData):
    sentence_domains = Names(description="each D_S; by default those of --domain")

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        domain, source = values["domain"], corpus_source(values["corpus"])
        has_new_text = domain in _REPEATED and len(source.sts_files(domain)) > 1
        names = values["sentence_domains"] or (domain, *([domain + NEW] if has_new_text else []))
        return {"sentence_domains": names, **needless_lambdas(values, names)}
