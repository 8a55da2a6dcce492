"""Calibrate: a finished `neural` or `deep` model, with its thresholds set on held-out pairs."""

import shutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ists.digest import digest_of
from ists.systems.deep.reading import SECOND_READER, TOKENIZER_FILE
from ists.systems.model_file import read_model_file
from ists.systems.neural.network import NETWORK_FILE
from ists.training.examples.judged import judged_example, scored_example
from tasks.cache.checked_parameters import OneOf
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.distil_small import DistilSmall
from tasks.neural.export_large import ExportLarge
from tasks.neural.read_scored import ReadScored
from tasks.neural.recipe import Recipe, source_commit
from tasks.neural.split_gold import SplitGold
from tasks.neural.train_large import TrainLarge
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.read_judged import ReadJudged, read_pairs

_UNRECORDED = (
    "An earlier release built this model and kept no record. The weights that those releases "
    "shipped had been trained on STS 2012's MSRpar."
)


class Calibrate(Recipe, Stage):
    """The model is the subfolder `model/`. That of `deep` holds the whole of `neural`."""

    system = OneOf(("neural", "deep"))
    is_model = True

    def requires(self) -> dict[str, Stage]:
        kinds = {"gold": SplitGold, "scored": ReadScored, "judged": ReadJudged}
        stages = {name: self.clone(kind, part="held-out") for name, kind in kinds.items()}
        if self.system == "neural":
            return stages | {"trained": self.clone(DistilSmall)}
        graphs = {"large": self.clone(ExportLarge), "small": self.clone(system="neural")}
        return stages | graphs | {"trained": self.clone(TrainLarge)}

    def build(self, out: StageFolder) -> Mapping[str, Any]:
        from ists.training.calibration import finish_model
        from ists.training.small.export import export_network

        inputs, folder = self.input(), out.path / "model"
        folder.mkdir()
        if self.system == "neural":
            trained: Any = self.requires()["trained"]
            start = self.start_models.small if self.start_models else trained.input()["begun"].path
            export_network(inputs["trained"].path, start, folder)
        else:
            shutil.copytree(inputs["small"].path / "model", folder / SECOND_READER)
            for name in (NETWORK_FILE, TOKENIZER_FILE):
                shutil.copyfile(inputs["large"].path / name, folder / name)
        scored = [x for x in read_alignments(inputs["scored"]) if x.similarity is not None]
        examples = [
            *map(judged_example, read_pairs(inputs["judged"])),
            *map(scored_example, scored),
        ]
        gold = read_alignments(inputs["gold"])
        return finish_model(folder, self.system, gold, examples, self._build_record())

    def _build_record(self) -> dict[str, Any]:
        trained, is_deep = self.requires()["trained"], self.system == "deep"
        gold = trained.input()["gold"].record()
        rounds: list[Any] = [x for x in trained.ancestors if isinstance(x, DistilSmall)]
        draws = [x.input()["examples"].record() for x in (*rounds, trained)]
        sources: Counter[str] = Counter()
        for source, count in (item for draw in draws for item in draw["facts"].items()):
            sources[source.partition("/")[0]] += count
        start: Any = self.judge if is_deep else self.encoder
        if models := self.start_models:
            start = _record_of(models.large if is_deep else models.small)
        return {
            "commit": trained.output().record()["facts"]["commit"],
            "calibration_commit": source_commit(),
            "seed": self.seed,
            "effort": self.effort,
            "epochs": self.judge_epochs if is_deep else self.epochs,
            "started_from": start,
            "corpus": self.source.label,
            "gold_pairs": gold["rows"]["pairs"],
            "examples": dict(sources),
            "data_digest": digest_of([x["files"] for x in (gold, *draws)])[:12],
        }


def _record_of(folder: Path) -> dict[str, Any]:
    model = read_model_file(folder)
    return {"name": model.name, "build": model.settings.get("build", _UNRECORDED)}
