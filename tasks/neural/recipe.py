"""The parameters of `BuildModel`, and what its stages share."""

import subprocess
import sys
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar

import luigi

from ists.columns import INTEGER, REAL, TEXT, described
from ists.errors import IstsError
from ists.study.fetch.corpora import SAMPLE, SEMEVAL
from ists.systems.model_file import read_model_file, shipped_models
from ists.systems.networks import GRAPH_VERSION
from ists.training.gathering import git
from tasks.cache import Amount, Count, Names, OneOf, Stage
from tasks.prepare.parameters import WithAnnotator
from tasks.prepare.read_judged import PUBLIC, OnJudgements

SYSTEMS = ("neural", "deep")
SCRATCH, DISTILLED, SHIPPED, AUTO = "scratch", "distilled", "shipped", "auto"
WEIGHTS_FILE = "network.safetensors"
LOSSES = described(
    "A row for each loss, at twenty points of a network's training.",
    step=(INTEGER, "The number of steps taken."),
    loss=(TEXT, "The name of the loss."),
    value=(REAL, "Its mean over the steps since the last row."),
)


class Recipe(WithAnnotator, OnJudgements):
    start = Names(
        default=(AUTO,), description="scratch, distilled, shipped, model folders, or auto"
    )
    gold = OneOf(("fit", "all"), description="the training pairs that the networks finish on")
    judge_epochs = Count(default=4, description="deep's finishing passes over the gold")
    epochs = Count(default=4, description="neural's finishing passes over the gold")
    effort = Amount(default=1.0, description="scales the number of examples")
    seed = Count(default=0, minimum=0)

    texts = luigi.Parameter(default=PUBLIC, description="public, or a folder of git clones")
    rewriter = luigi.Parameter(default="google/flan-t5-base", description="a T5 model")
    filler = luigi.Parameter(default="FacebookAI/roberta-base", description="a RoBERTa model")
    teacher = luigi.Parameter(
        default="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        description="the DeBERTa-v3 entailment model that the teacher starts from",
    )
    judge = luigi.Parameter(
        default="cross-encoder/nli-deberta-v3-xsmall",
        description="the DeBERTa-v3 entailment model that deep starts from",
    )
    encoder = luigi.Parameter(
        default="sentence-transformers/all-MiniLM-L6-v2",
        description="the sentence encoder whose vectors both networks imitate",
    )
    heads = Count(default=3, description="attention heads kept in each of neural's layers")
    inner = Count(default=448, description="feed-forward units kept in each of neural's layers")

    @property
    def is_own_corpus(self) -> bool:
        return self.corpus not in (SEMEVAL, SAMPLE)

    def start_of(self, system: str) -> str | Path:
        """`scratch`, `distilled`, or the folder of the model to go on from."""
        if self.start == (AUTO,) and not self.is_own_corpus:
            return SCRATCH if _has_gpu() else DISTILLED
        if self.start in ((SCRATCH,), (DISTILLED,)):
            return self.start[0]
        named = dict(_model_in(name) for name in self.start if name not in (SHIPPED, AUTO))
        return named.get(system) or shipped_models()[system]


class RecipeStage(Recipe, Stage):
    """It has all of the parameters, to hand them on, and is keyed by those that it `uses`."""

    uses: ClassVar[tuple[str, ...]] = ()

    @cached_property
    def keyed_parameters(self) -> dict[str, str]:
        unused = set(Recipe.get_param_names()).difference(self.uses)
        parameters = self.to_str_params(only_significant=True)
        return {name: value for name, value in parameters.items() if name not in unused}


def source_commit() -> str:
    """The checkout's commit, marked if it has changes. It is empty for an installed package."""
    root = Path(__file__).parents[2]
    options = "--always", "--dirty", "--abbrev=12", "--exclude=*"
    return git("-C", root, "describe", *options).strip() if (root / ".git").exists() else ""


@cache
def _has_gpu() -> bool:
    """Asked in another process, as Luigi's forked workers can't use a GPU that this one has."""
    question = "import torch; raise SystemExit(not torch.cuda.is_available())"
    return not subprocess.run([sys.executable, "-c", question], check=False).returncode


def _model_in(name: str) -> tuple[str, Path]:
    folder = Path(name).expanduser().resolve()
    if not folder.is_dir() or (model := read_model_file(folder)).system not in SYSTEMS:
        raise IstsError(
            f"--start {name} is not a deep or neural model. Give scratch, distilled, shipped, or a "
            "folder that an earlier BuildModel wrote."
        )
    if model.settings.get("graph_version") != GRAPH_VERSION:
        raise IstsError(
            f"--start {name} has a network of another release's design, which can't be trained on. "
            "Leave --start out, to fine-tune the shipped model on your corpus."
        )
    return model.system, folder
