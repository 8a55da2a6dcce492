"""The few numbers that say when to doubt a grade, and how far a teacher's marks carry."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import log, log1p
from pathlib import Path

from ists.errors import ModelError
from ists.paths import data_folder
from ists.systems.network.verdicts import probability

VERSION = 3


@dataclass(frozen=True, slots=True)
class Kernel:
    """How marks carry over to other answers. All but `sharpness` are variances, of shares."""

    level: float  # of the teacher's strictness on a question
    slope: float  # of how steeply their marks follow the grade, likewise
    likeness: float  # of what answers that are alike have in common
    noise: float
    sharpness: float  # of exp(sharpness * (cosine - 1))


@dataclass(frozen=True, slots=True)
class Weights:
    doubt: Mapping[str, float]  # logistic, by feature
    flag_from: float  # the doubt from which an answer is flagged
    kernel: Kernel
    fitted_on: str

    def doubt_of(self, share: float, reference: str) -> float:
        """The chance that a teacher's mark differs from this share by half the marks or more."""
        features = doubt_features(share, reference)
        return probability(sum(self.doubt.get(name, 0) * x for name, x in features.items()))


def doubt_features(share: float, reference: str) -> dict[str, float]:
    return {
        "constant": 1.0,
        "undecided": log(max(0.05, min(share, 1 - share))),
        "share": share,
        "length": log1p(len(reference.split())) / log(100),
    }


def read_weights(path: Path) -> Weights:
    """Read any version of the file. Of versions 1 and 2, only what still applies is used."""
    try:
        stored = json.loads(path.read_text("utf-8"))
        if stored["version"] in (1, 2):
            stored = stored["combinations"].get("judged") or stored["combinations"]["plain"]
        elif stored["version"] != VERSION:
            raise ModelError(f"{path} is of version {stored['version']}. Upgrade ists to read it.")
        kernel = Kernel(**stored["kernel"])
        return Weights(stored["doubt"], stored["flag_from"], kernel, stored["fitted_on"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is missing or damaged. Install ists again.") from error


@cache
def shipped() -> Weights:
    return read_weights(data_folder() / "grading.json")
