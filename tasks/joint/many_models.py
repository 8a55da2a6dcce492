"""For the stages that train many models on one amount of gold: their parameters and data."""

from dataclasses import dataclass
from typing import Any

import luigi

from ists.systems.joint.examples import Dataset
from ists.systems.joint.settings import Alphas
from tasks.cache.checked_parameters import Names
from tasks.cache.stage import Stage
from tasks.joint.experiment import Experiment
from tasks.joint.extract_features import ExtractFeatures
from tasks.joint.feature_tables import read_dataset
from tasks.joint.hyperparameters import needless_lambdas
from tasks.joint.search_alpha import SearchAlpha
from tasks.prepare.parameters import corpus_source
from tasks.prepare.read_new_sentences import NEW
from tasks.prepare.runs import GOLD

# The paper's D_S for these repeats their D_A, and a later file has new text.
_REPEATED = ("images",)


@dataclass(frozen=True)
class TrainingData:
    gold: Dataset
    scored: dict[str, Dataset]  # each D_S by name
    alphas: Alphas


class ManyModels(Experiment, Stage):
    domain = luigi.Parameter(default="headlines", description="of D_A")
    sentence_domains = Names((), default=(), description="each D_S; by default those of --domain")

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        domain, source = values["domain"], corpus_source(values["corpus"])
        has_new_text = domain in _REPEATED and len(source.sts_files(domain)) > 1
        names = values["sentence_domains"] or (domain, *([domain + NEW] if has_new_text else []))
        return {"sentence_domains": names, **needless_lambdas(values, names)}

    def requires(self) -> dict[str, Any]:
        scored = {"split": "sentences", "chunker": self.sentence_chunker}
        return {
            "gold": self.clone(ExtractFeatures, split="train", chunker=GOLD),
            "scored": {
                name: self.clone(ExtractFeatures, domain=name, **scored)
                for name in self.sentence_domains
            },
            "alpha": self.clone(SearchAlpha),
        }

    def training_data(self) -> TrainingData:
        inputs = self.input()
        return TrainingData(
            read_dataset(inputs["gold"]),
            {name: read_dataset(folder) for name, folder in inputs["scored"].items()},
            Alphas(**inputs["alpha"].record()["facts"]["alphas"]),
        )
