"""FinishStudent: a student learns links and chunks from the gold, and gets its decoder."""

import json
import random
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ists.digest import digest_of, file_digest
from ists.errors import ResourceError
from ists.paths import resources_folder
from ists.study.evaluation.written import written_digest
from ists.systems.model_file import read_model_file, shipped_word_pieces
from ists.systems.network.decoding import Decoder
from ists.systems.network.reading import TOKENIZER_FILE, Reader, word_pieces_of
from ists.training.examples import sample
from ists.training.gathering import REPOSITORIES
from tasks.cache import Facts, OneOf, Stage, StageFolder
from tasks.neural.distil import DistilStudent
from tasks.neural.make_examples import MakeExamples
from tasks.neural.make_pairs import GatherText
from tasks.neural.recipe import (
    DISTILLED,
    LOSSES,
    SCRATCH,
    SYSTEMS,
    WEIGHTS_FILE,
    RecipeStage,
    source_commit,
)
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments

_DISTILLED_FOLDER = resources_folder() / "distilled"
_PARTS = ("fit", "held-out")


class FinishStudent(RecipeStage):
    """The round of `fit` sets the decoder on the held-out pairs. That of `all` then learns those.

    It is a short round that goes on from the first, with as many of the other pairs mixed in.
    The facts in its `stage.json` are the `decoder` and the record of the `build`.
    """

    tables = {"losses": LOSSES}
    system = OneOf(SYSTEMS)
    uses = ("gold", "effort", "seed")
    is_model = True

    @property
    def passes(self) -> int:
        return int(self.judge_epochs if self.system == "deep" else self.epochs)

    def requires(self) -> dict[str, Stage]:
        stages: dict[str, Stage] = {part: self.clone(SplitGold, part=part) for part in _PARTS}
        if self.start_of(self.system) == SCRATCH:
            stages["student"] = self.clone(DistilStudent)
        return stages | ({"first round": self.clone(gold="fit")} if self.gold == "all" else {})

    def outside_inputs(self) -> dict[str, str]:
        start = self.start_of(self.system)
        if start == DISTILLED:
            start = digest_of(_distilled_origin())
        elif isinstance(start, Path):
            start = read_model_file(start).name
        return {"start": start, "epochs": str(self.passes), **written_digest()}

    def build(self, out: StageFolder) -> Facts:
        import torch

        from ists.training.finishing import finish, held_out_decoder
        from ists.training.network import save_network

        torch.manual_seed(self.seed)
        inputs, commit = self.input(), source_commit()
        network, decoder, origin = self._start(out.path)
        reader = Reader(out.path / TOKENIZER_FILE)
        fit, held_out = (read_alignments(inputs[part]) for part in _PARTS)
        if self.gold == "all":
            gold = held_out + sample(fit, len(held_out), random.Random(self.seed))
            effort = self.effort * len(gold) / len(fit)
            history = finish(network, reader, gold or fit, self.passes, effort, self.seed)
        else:
            history = finish(network, reader, fit, self.passes, self.effort, self.seed)
            decoder = held_out_decoder(network, reader, held_out, decoder)
        out.write("losses", history)
        save_network(network, out.path / WEIGHTS_FILE)
        build = {
            "commit": commit,
            "seed": self.seed,
            "effort": self.effort,
            "epochs": self.passes,
            "corpus": self.source.label,
            "gold_pairs": len(fit) + len(held_out) * (self.gold == "all"),
            "data_digest": digest_of([inputs[part].record()["files"] for part in _PARTS])[:12],
            "started_from": origin,
        }
        return {"decoder": asdict(decoder), "build": build}

    def _start(self, folder: Path) -> tuple[Any, Decoder, dict[str, Any]]:
        """The network, its decoder so far, and where it comes from. `folder` gets its pieces."""
        from ists.training.export import network_in_model
        from ists.training.network import copy_word_pieces, load_student

        start = self.start_of(self.system)
        if self.gold == "all":
            first = self.input()["first round"]
            copy_word_pieces(first.path, folder)
            facts, network = first.facts, load_student(first.path / WEIGHTS_FILE, folder)
            return network, Decoder(**facts["decoder"]), facts["build"]["started_from"]
        if isinstance(start, Path):
            copy_word_pieces(word_pieces_of(start), folder)
            model = read_model_file(start)
            origin = {"name": model.name, "build": model.settings["build"]}
            return network_in_model(start), Decoder(**model.settings["decoder"]), origin
        if start == SCRATCH:
            distilled = self.input()["student"].path
            copy_word_pieces(distilled, folder)
            return load_student(distilled / WEIGHTS_FILE, folder), Decoder(), self._scratch_origin()
        copy_word_pieces(shipped_word_pieces(), folder)
        weights, origin = _DISTILLED_FOLDER / f"{self.system}.safetensors", _distilled_origin()
        for path in (weights, *sorted(shipped_word_pieces().iterdir())):
            if not path.is_file() or file_digest(path) != origin["sha256"].get(path.name):
                raise ResourceError(
                    f"{path} is not the file that was distilled. Restore it with git, or give "
                    "--start shipped to go on from the shipped model."
                )
        return load_student(weights, folder), Decoder(), origin

    def _scratch_origin(self) -> dict[str, Any]:
        commits = self.clone(GatherText).output().record()["outside_inputs"]
        models = ("teacher", "judge", "encoder", "rewriter", "filler")
        return {
            "commit": self.input()["student"].facts["commit"],
            "models": {name: getattr(self, name) for name in models},
            "examples": self.clone(MakeExamples).output().facts,
            "texts": {
                x.name: {"commit": commits[x.name], "terms": x.terms}
                for x in REPOSITORIES
                if x.name in commits
            },
        }


def _distilled_origin() -> dict[str, Any]:
    if not (path := _DISTILLED_FOLDER / "origin.json").is_file():
        raise ResourceError(
            f"{path.parent} has no distilled weights, as they are not part of the installed "
            "package. Install it from a checkout with `pip install -e '.[train]'`."
        )
    origin: dict[str, Any] = json.loads(path.read_bytes())
    return origin
