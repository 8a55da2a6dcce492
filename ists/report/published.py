"""The figures that the two papers print."""

import csv
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ists.paths import resources_folder
from ists.report.study import Setup


@dataclass(frozen=True)
class Published:
    runs: Mapping[Setup, Mapping[str, float]]  # by row, then by metric
    others: Mapping[str, float]  # chunk F1, the pilot and the like, by name

    def of(self, setup: Setup) -> Mapping[str, float]:
        return self.runs.get(setup.row, {})


def published_file() -> Path:
    return resources_folder() / "published.tsv"


def read_published(official_domains: frozenset[str]) -> Published:
    """Only the figures that were measured on these domains of the task's own data."""
    runs: dict[Setup, dict[str, float]] = defaultdict(dict)
    others = {}
    with published_file().open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            domains = [row[f"{use}_domain"] for use in ("train", "sentence", "test")]
            if not official_domains or not set(domains) <= {"", *official_domains}:
                continue
            if row["system"]:
                setup = Setup(row["system"], row["chunks"], domains[0], domains[1], domains[2])
                runs[setup][row["figure"]] = float(row["value"])
            else:
                others[row["figure"]] = float(row["value"])
    return Published(dict(runs), others)
