"""The parameters of `BuildModel`, in mixins, so that each stage is keyed by only those it uses."""

import subprocess
from pathlib import Path
from typing import ClassVar, NamedTuple

import luigi

from ists.errors import IstsError
from ists.fetch.corpora import SAMPLE, SEMEVAL
from ists.systems.deep.reading import SECOND_READER
from ists.systems.model_file import read_model_file, shipped_models
from tasks.cache.checked_parameters import Amount, Count, Names
from tasks.cache.stage import Stage
from tasks.neural.settings import LARGE_ENCODER, SMALL_ENCODER
from tasks.prepare.parameters import Annotated
from tasks.prepare.read_judged import OnJudgements

SCRATCH, SHIPPED, AUTO = "scratch", "shipped", "auto"
# Fine-tuning on a corpus of one's own only has to keep what the networks know.
_FINE_TUNING_EFFORT = 1 / 8


class Start(NamedTuple):
    """The folders of a `deep` and of a `neural` model."""

    large: Path
    small: Path


class Drawing(Annotated, OnJudgements):
    # The last two count through the models and the files that they name.
    unkeyed: ClassVar[tuple[str, ...]] = (*Stage.unkeyed, "start", "judgements")
    effort = Amount(default=1.0, description="scales the number of examples")
    seed = Count(default=0, minimum=0)
    start = Names(
        (), default=(AUTO,), description="scratch, shipped or model folders; auto: by the corpus"
    )

    @property
    def is_own_corpus(self) -> bool:
        return self.corpus not in (SEMEVAL, SAMPLE)

    @property
    def start_models(self) -> Start | None:
        """The models that are trained on; None to start from the pretrained encoders.

        A `deep` folder gives both networks, and a `neural` one the small network alone.
        """
        if self.start == (SCRATCH,) or (self.start == (AUTO,) and not self.is_own_corpus):
            return None
        named = dict(_model_in(name) for name in self.start if name not in (SHIPPED, AUTO))
        large = named.get("deep", shipped_models()["deep"])
        return Start(large, named.get("neural", large / SECOND_READER))

    @property
    def scale(self) -> float:
        fine_tuning = self.is_own_corpus and self.start_models
        return float(self.effort) * (_FINE_TUNING_EFFORT if fine_tuning else 1)


class LargeRecipe(Drawing):
    judge = luigi.Parameter(
        default=LARGE_ENCODER, description="the DeBERTa-v3 entailment model to start from"
    )
    judge_epochs = Count(default=6, description="the large network's passes over the gold links")
    encoder = luigi.Parameter(
        default=SMALL_ENCODER, description="the BERT sentence encoder to cut the small network from"
    )


class Recipe(LargeRecipe):
    epochs = Count(default=10, description="the small network's passes over the gold links")
    heads = Count(default=6, description="attention heads kept in each of its layers")
    inner = Count(default=448, description="feed-forward units kept in each of its layers")


def _model_in(name: str) -> tuple[str, Path]:
    folder = Path(name).expanduser().resolve()
    if not folder.is_dir() or (system := read_model_file(folder).system) not in ("deep", "neural"):
        raise IstsError(
            f"--start {name} is not a deep or neural model. Give scratch, shipped, or a folder "
            "that an earlier BuildModel wrote."
        )
    return system, folder


def source_commit() -> str:
    """Of the checkout that runs, marked if it has changes. Empty for an installed package."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return ""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    return subprocess.run(
        command, cwd=root, capture_output=True, text=True, check=True
    ).stdout.strip()
