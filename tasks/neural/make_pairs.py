"""The unlabelled pairs: text is gathered, two models add to it, and pairs are drawn from it."""

import random
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from ists.columns import FLAG, INTEGER, TEXT, TEXTS, columns_of, described
from ists.errors import ResourceError
from ists.paths import cache_folder
from ists.study.fetch.download import fill_once
from ists.training.examples import sentence_of
from ists.training.gathering import REPOSITORIES, Clone, TextFamily, git
from ists.training.sampling import DrawnPair, corpus_pairs, drawn_pairs, gold_pairs
from tasks.cache import Facts, StageFolder
from tasks.neural.make_examples import MakeExamples, OnCorpora, read_examples
from tasks.neural.recipe import LOSSES, RecipeStage
from tasks.prepare.read_judged import PUBLIC

FAMILIES = described(
    "A row for each family of texts that are near in meaning, in reading order. None has a label.",
    source=(TEXT, "The kind of text."),
    texts=(TEXTS, "Texts that are likely to mean the same; in a quiz, the reference answer."),
    context=(TEXT, "The question or heading that they stand under."),
    answers=(TEXTS, "In a quiz, right and wrong answers."),
    marked=(FLAG, "Whether it is a quiz with many answers, like a class's."),
    changed=(TEXTS, "Texts that are likely to mean something else."),
    refilled=(
        pa.list_(pa.struct([("number", INTEGER), ("text", TEXT)])),
        "Texts with another word put in, each with its original's position in `texts`.",
    ),
)
PAIRS = described("A row for each pair that the teacher is to label.", **columns_of(DrawnPair))


class GatherText(RecipeStage):
    """The public repositories are cloned once, into the cache, and read at fixed commits."""

    tables = {"families": FAMILIES}
    uses = ("seed",)

    def area(self) -> str:
        return "common"

    def outside_inputs(self) -> dict[str, str]:
        """Each repository's commit. A folder holds any of them as `owner/name`."""
        if self.texts == PUBLIC:
            return {x.name: x.commit for x in REPOSITORIES}
        names = [x.name for x in REPOSITORIES if self._folder(x.name).is_dir()]
        if not names:
            raise ResourceError(
                f"--texts {self.texts} holds none of the repositories. Clone some into it, as "
                f"{REPOSITORIES[0].name}, or leave the flag out to download them all."
            )
        return {name: git("-C", self._folder(name), "rev-parse", "HEAD").strip() for name in names}

    def build(self, out: StageFolder) -> Facts:
        rng, commits, families = random.Random(self.seed), self.outside_inputs(), list[TextFamily]()
        for x in (x for x in REPOSITORIES if x.name in commits):
            folder = self._folder(x.name)
            if self.texts == PUBLIC:
                clone = partial(git, "clone", "--bare", f"https://github.com/{x.name}")
                fill_once(folder, Path.is_dir, clone)
            families += x.read(Clone(folder, commits[x.name]), x.most, rng)
        return _write_families(out, families)

    def _folder(self, name: str) -> Path:
        root = cache_folder() / "texts" if self.texts == PUBLIC else Path(self.texts).expanduser()
        return root / name


class GenerateText(OnCorpora):
    """The gathered families and the corpora's texts, with what the two models wrote for them."""

    tables = {"families": FAMILIES, "losses": LOSSES}
    uses = ("rewriter", "filler", "effort", "seed")

    def requires(self) -> dict[str, Any]:
        stages = {"text": self.clone(GatherText), "examples": self.clone(MakeExamples)}
        return super().requires() | stages

    def build(self, out: StageFolder) -> Facts:
        import torch

        from ists.training.generating import Rewriter, corpus_families, refill, rewriter_examples

        torch.manual_seed(self.seed)
        rng, corpora, is_allowed = random.Random(self.seed), self.corpora(), self.training_filter()
        families = [*read_families(self.input()["text"]), *corpus_families(corpora)]
        families = [family for family in families if all(map(is_allowed, family.texts))]
        edits = read_examples(self.input()["examples"])
        rewriter = Rewriter(self.rewriter, self.effort, rng)
        out.write("losses", rewriter.learn(list(rewriter_examples(families, corpora, edits, rng))))
        rewriter.add_to(families)
        del rewriter
        refill(families, self.filler, self.effort, rng)
        return _write_families(out, families)


class DrawPairs(OnCorpora):
    """Only the gold's own pairs may share a text with a test pair, as the official split has it."""

    tables = {"pairs": PAIRS}
    uses = ("effort", "seed")

    def requires(self) -> dict[str, Any]:
        stages = {"text": self.clone(GenerateText), "examples": self.clone(MakeExamples)}
        return super().requires() | stages

    def build(self, out: StageFolder) -> None:
        rng, corpora, is_allowed = random.Random(self.seed), self.corpora(), self.training_filter()
        pairs = drawn_pairs(read_families(self.input()["text"]), self.effort, rng)
        pairs += corpus_pairs(corpora, read_examples(self.input()["examples"]), self.effort, rng)
        pairs = [
            pair._replace(a=sentence_of(pair.a).text, b=sentence_of(pair.b).text)
            for pair in pairs
            if is_allowed(pair.a) and is_allowed(pair.b)
        ]
        out.write("pairs", pairs + gold_pairs(corpora, self.effort))


def read_families(folder: StageFolder) -> list[TextFamily]:
    rows = folder.rows("families")
    for row in rows:
        row["refilled"] = [(x["number"], x["text"]) for x in row["refilled"]]
    return [TextFamily(**row) for row in rows]


def _write_families(out: StageFolder, families: list[TextFamily]) -> Facts:
    out.write("families", families)
    return Counter(family.source for family in families)
