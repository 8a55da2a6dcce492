"""The whole study, with its report in a place that never changes, and its extended version."""

from itertools import product
from pathlib import Path

from ists.errors import IstsError
from ists.paths import outputs_folder
from ists.study.corpus import SPLITS
from ists.study.formats.wa import read_wa
from ists.study.runs import PAPER_FEATURES, PAPER_THRESHOLDS, Run
from pipeline.grid import SYSTEMS, study
from tasks.cache import Alias, Counts, Names, Publisher
from tasks.cache.stage import copy_folder
from tasks.joint.experiment import FORWARDED, PAPER_COSINES, AllSystems
from tasks.study.extended_report import ExtendedReport
from tasks.study.report import FolderParameter, Report
from tasks.study.run_parameters import refuse_ignored

_AMOUNTS = (15, 60, 240)
_FEWEST_SEEDS = 3


class FullExperiment(AllSystems, Publisher):
    """Publishes `outputs/<corpus>/report/` and `models/` on every run, cached or not."""

    systems = Names(tuple(SYSTEMS), default=tuple(SYSTEMS), description="the systems to run")
    domains = Names(description="the test domains; by default all")
    domain = Alias("domains")
    seeds = Counts(0, default=(1,), description="how many seeds (3), or which (0,7,42)")
    external = FolderParameter(default="", description="a folder of another system's .wa files")

    def runs(self) -> list[Run]:
        named = self.domains or (*self.source.domains(), *self.source.domains("test"))
        for domain in named:
            for split in SPLITS:
                self.source.alignment_files(domain, split)  # refuses a domain that lacks either
        defaults = [f"{self.chunker}-chunker", *self.literal]
        defaults += [PAPER_THRESHOLDS] if self.thresholds == PAPER_COSINES else []
        seeds = {"": self._seed_values(), PAPER_FEATURES: self._papers_seeds()}
        runs = study(self.source, self.systems, seeds, defaults)
        return [run for run in runs if run.test_domain in named]

    def requires(self) -> Report:
        report = self.report()
        ignored = report.ignored({name: self.param_kwargs[name] for name in FORWARDED})
        refuse_ignored(ignored, ", ".join(self.systems))
        return report

    def report(self) -> Report:
        return self.clone(Report, runs=tuple(self.runs()))

    def publish(self) -> None:
        area = outputs_folder() / self.source.label
        for system, folder in self._models().items():
            copy_folder(folder, area / "models" / system)
        copy_folder(self.input().path, area / "report")
        print((self.input().path / "summary.txt").read_text(encoding="utf-8").rstrip())
        print(f"\nReport: {area / 'report' / 'report.html'}", flush=True)

    def _seed_values(self) -> list[int]:
        if self.seeds in ((), (0,)):
            raise IstsError(
                "--seeds needs how many (3), or two or more seeds with commas (0,7,42)."
            )
        return list(self.seeds if self.seeds[1:] else range(self.seeds[0]))

    def _papers_seeds(self) -> list[int]:
        """The seeds of the first paper's own model."""
        return self._seed_values()

    def _models(self) -> dict[str, Path]:
        """What `--model SYSTEM` loads: the system's first model, with D_S where there is one."""
        folders: dict[str, Path] = {}
        runs = self.requires().evaluations
        for run in sorted(runs, key=lambda run: (bool(run.variant), not run.sentence_domain)):
            if stage := runs[run].procedure.model():
                folders.setdefault(run.system, stage.output().path / "model")
        return folders


class ExtendedExperiment(FullExperiment):
    """Publishes the same report, with the learning curve, the λ search and the ablations."""

    curve_pairs = Counts(1, description="amounts of gold besides all (15,60,240)")

    def report(self) -> ExtendedReport:
        if "joint" not in self.systems:
            raise IstsError(
                "ExtendedExperiment studies the joint model. Add joint to --systems, or run "
                "FullExperiment."
            )
        runs, seeds = tuple(self.runs()), self._papers_seeds()
        curve = [
            {"domain": domain, "gold_pairs": amount, "seed": seed}
            for domain in dict.fromkeys(run.test_domain for run in runs)
            if self.source.sentence_file(domain)
            for amount, seed in product((*self._amounts(domain), None), seeds)
        ]
        return self.clone(ExtendedReport, runs=runs, curve=curve)

    def _papers_seeds(self) -> list[int]:
        """The given ones, and the lowest others that make them enough. The curve has them too."""
        given = self._seed_values()
        others = [seed for seed in range(_FEWEST_SEEDS) if seed not in given]
        return sorted([*given, *others][: max(_FEWEST_SEEDS, len(given))])

    def _amounts(self, domain: str) -> list[int]:
        """Each below the number of training pairs. A small corpus gets smaller ones."""
        amounts = list(self.curve_pairs)
        if self.source.folder is None and not amounts:
            return list(_AMOUNTS)
        files = self.source.alignment_files(domain, "train")
        size = len(read_wa(self.source.path(files[0])))
        if amounts and amounts[-1] >= size:
            raise IstsError(
                f"--curve-pairs has {amounts[-1]}, but {domain} has {size} training pairs. Give "
                f"amounts below {size}: the curve always ends with all."
            )
        smaller = {size // 12, size // 4, size // 2} - {0}
        return amounts or sorted(_AMOUNTS if size > _AMOUNTS[-1] else smaller)
