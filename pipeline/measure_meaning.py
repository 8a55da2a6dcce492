"""MeasureMeaning: how well systems agree with people, beside two pretrained models."""

from importlib.util import find_spec

from ists.errors import IstsError
from ists.paths import outputs_folder
from tasks.cache import Publisher, Stage
from tasks.cache.stage import copy_folder
from tasks.study.judged_report import JudgedReport, Measuring
from tasks.study.measured_systems import PEERS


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
