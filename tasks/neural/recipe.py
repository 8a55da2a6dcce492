"""The parameters of `BuildModel`, in mixins, so that each stage is keyed by only those it uses."""

import subprocess
from pathlib import Path
from typing import ClassVar

import luigi

from ists.errors import IstsError
from ists.fetch.corpora import SAMPLE, SEMEVAL
from ists.systems.model_file import read_model_file, shipped_models
from tasks.cache.checked_parameters import Amount, Count
from tasks.cache.stage import Stage
from tasks.neural.settings import LARGE_ENCODER, SMALL_ENCODER
from tasks.prepare.parameters import Annotated
from tasks.prepare.read_judged import OnJudgements

PRETRAINED, SHIPPED = "pretrained", "shipped"
# Keyed through the models and files that they name.
UNKEYED = (*Stage.unkeyed, "start", "judgements")
# Fine-tuning on a corpus of one's own only has to keep what the networks know.
_FINE_TUNING_EFFORT = 1 / 8


class Drawing(Annotated, OnJudgements):
    unkeyed: ClassVar[tuple[str, ...]] = UNKEYED
    effort = Amount(default=1.0, description="scales the number of examples")
    seed = Count(default=0, minimum=0)
    start = luigi.Parameter(
        default="auto",
        description="pretrained, shipped or a deep model's folder; auto: shipped for your corpus",
    )

    @property
    def is_own_corpus(self) -> bool:
        return self.corpus not in (SEMEVAL, SAMPLE)

    @property
    def start_model(self) -> Path | None:
        """The `deep` model whose networks are trained on; None for the pretrained encoders."""
        if self.start == PRETRAINED or (self.start == "auto" and not self.is_own_corpus):
            return None
        if self.start in (SHIPPED, "auto"):
            return shipped_models()["deep"]
        folder = Path(self.start).expanduser().resolve()
        if not folder.is_dir() or read_model_file(folder).system != "deep":
            raise IstsError(
                f"--start {self.start} is not a deep model. Give pretrained, shipped, or the "
                "folder deep-trained that an earlier BuildModel wrote."
            )
        return folder

    @property
    def start_name(self) -> str:
        return read_model_file(self.start_model).name if self.start_model else PRETRAINED

    @property
    def scale(self) -> float:
        fine_tuning = self.is_own_corpus and self.start_model
        return float(self.effort) * (_FINE_TUNING_EFFORT if fine_tuning else 1)


class LargeRecipe(Drawing):
    large_encoder = luigi.Parameter(
        default=LARGE_ENCODER, description="the DeBERTa-v3 entailment model to start from"
    )
    encoder = luigi.Parameter(
        default=SMALL_ENCODER, description="the BERT sentence encoder to cut the small network from"
    )
    epochs = Count(default=6, description="passes over the gold alignments")


def source_commit() -> str:
    """Of the checkout that runs, marked if it has changes. Empty for an installed package."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return ""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    return subprocess.run(
        command, cwd=root, capture_output=True, text=True, check=True
    ).stdout.strip()
