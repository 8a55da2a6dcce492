"""The commands that build the networks, fit the grade's weights, and measure systems on meaning."""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ists.errors import IstsError
from ists.paths import outputs_folder
from tasks.cache import OneOf, Publisher, Stage
from tasks.cache.stage import copy_folder
from tasks.neural.calibrate import Calibrate
from tasks.neural.measure_model import MeasureModel
from tasks.neural.recipe import SYSTEMS, Recipe
from tasks.prepare.read_judged import OnJudgements
from tasks.study.fit_grade import GRADING_FILE, FitGrade
from tasks.study.judged_report import JudgedReport, Measuring
from tasks.study.measured_systems import PEERS, WithSystem

_EXTRA = ("torch", "transformers", "onnx", "safetensors", "lemminflect")
_SHOWN = ("type_score_f1", "pearson")


class BuildModel(Recipe, Publisher):
    """Publishes both models under `outputs/<corpus>/models/` on every run, cached or not."""

    measure = OneOf(("held-out", "test"), description="the data for the closing figures")

    def requires(self) -> dict[str, dict[str, Stage]]:
        if missing := [name for name in _EXTRA if find_spec(name) is None]:
            raise IstsError(
                f"BuildModel needs {', '.join(missing)}. Install the extra with "
                "`pip install -e '.[train]'` in a checkout."
            )
        return {
            "models": {x: self.clone(Calibrate, system=x) for x in SYSTEMS},
            "figures": {x: self.clone(MeasureModel, system=x, part=self.measure) for x in SYSTEMS},
        }

    def run(self) -> Iterator[Any]:  # type: ignore[override]
        """The grade's stages are keyed by the models' weights, so they are asked for only now."""
        if not self.is_own_corpus:
            refit = self.clone(RefitGrading, system=str(self._built("deep")))
            yield [refit.requires()]
            refit.publish()
        super().run()

    def publish(self) -> None:
        for system in SYSTEMS:
            # Not the system's own name, which `--model` would then load in place of the shipped.
            folder = outputs_folder() / self.source.label / "models" / f"{system}-trained"
            copy_folder(self._built(system), folder)
            print(f"\n{self._figures(system)}\n\nModel: {folder}")
            print(f"Use it with: ists compare --model {folder} A B", flush=True)

    def _built(self, system: str) -> Path:
        folder: Path = self.input()["models"][system].path / "model"
        return folder

    def _figures(self, system: str) -> str:
        figures = self.input()["figures"][system].frame("figures")
        shown = figures[figures["measure"].str.startswith(_SHOWN)]
        if shown.empty:
            return f"The corpus has no {self.measure} pairs to measure {system} on."
        table = shown.pivot(index=["measure", "domain", "pairs"], columns="model", values="value")
        title = f"{system} on the {self.measure} data. {self.source.caveat}"
        return f"{title.rstrip()}\n{table.round(4).to_string()}"


class RefitGrading(OnJudgements, WithSystem, Publisher):
    """Publishes `outputs/common/grading.json`."""

    def requires(self) -> Stage:
        return self.clone(FitGrade)

    def publish(self) -> None:
        path = outputs_folder() / "common" / GRADING_FILE
        shutil.copyfile(self.input().path / GRADING_FILE, path)
        print(f"Weights: {path}. To ship them, copy that over ists/data/{GRADING_FILE}.")


class MeasureMeaning(Measuring, Publisher):
    """Publishes `outputs/<corpus>/meaning/` on every run, cached or not."""

    def requires(self) -> Stage:
        if set(self.systems) & set(PEERS) and not all(map(find_spec, ("torch", "transformers"))):
            raise IstsError(
                f"The peers {' and '.join(PEERS)} need torch and transformers. Install them with "
                "`pip install '.[train]'`, or leave the peers out: --systems deep,neural."
            )
        return self.clone(JudgedReport)

    def publish(self) -> None:
        folder = outputs_folder() / self.source.label / "meaning"
        copy_folder(self.input().path, folder)
        print((folder / "figures.md").read_text(encoding="utf-8"))
        print(f"Report: {folder / 'report.html'}", flush=True)
