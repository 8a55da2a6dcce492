"""From evidence to an expected mark and a doubt, by weights that were fitted to teachers' marks."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from math import exp, fsum, log, log1p
from pathlib import Path
from statistics import fmean

from ists.errors import ModelError
from ists.grading.evidence import Evidence
from ists.paths import data_folder

VERSION = 2  # version 1 has no `classmates`, and some weights whose features are now cautions
# The combination for a model that gives a judgement, and for one that doesn't.
JUDGED, PLAIN = "judged", "plain"
_CERTAIN = 0.995

Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Kernel:
    """How marks carry over to other answers. All but `sharpness` are variances."""

    level: float  # of the teacher's strictness on a question
    slope: float  # of how steeply their marks follow the grade, likewise
    likeness: float
    noise: float
    sharpness: float  # of exp(sharpness * (cosine - 1))


@dataclass(frozen=True, slots=True)
class Combination:
    """Logistic weights by feature, and what was fitted with them."""

    mark: Features
    doubt: Features
    taught_doubt: Features  # once a teacher has given marks
    flag_from: float  # the doubt from which an answer is flagged
    kernel: Kernel
    fitted_on: str
    classmates: float = 0.0  # the weight of an answer's likeness to the class's good ones

    def share(self, whole: Evidence, points: Sequence[Evidence] = ()) -> float:
        """The share of the marks that a teacher is expected to give."""
        return chance(self.mark, mark_features(whole, points))

    def point_share(self, point: Evidence) -> float:
        """The chance that one of several points is made.

        Teachers forgive a whole answer for being near, but a point has to be stated, by its words
        or by entailment. One that the network did not read alone goes by its words.
        """
        if "accepted" in self.mark and not point.judged:
            return probability(7 * (point.credit - 0.5))
        return min(
            self.share(point), max(point.credit, point.judged.entails if point.judged else 0)
        )

    def doubt_of(self, share: float, reference: str) -> float:
        """The chance that a teacher's mark differs from this by half the marks or more."""
        return chance(self.doubt, doubt_features(share, reference))


Combinations = Mapping[str, Combination]


def mark_features(whole: Evidence, points: Sequence[Evidence] = ()) -> Features:
    """A point that is graded alone is its own whole."""
    points = points or [whole]
    # Teachers ask for less of a long reference, which often lists more than any answer needs.
    long = min(1.0, max(0.0, (whole.words - 12) / 20))
    shortness = min(0.0, log((1 + whole.answer_words) / (1 + whole.words)))
    features = {
        "constant": 1.0,
        "credit_of_long": long * whole.credit_of_all**0.5,
        "complete": fmean(point.complete * point.credit**4 for point in points),
        "short_and_lacking": shortness * (1 - whole.credit) ** 0.5,
    }
    if not (judged := whole.judged):
        return features | {
            "credit": whole.credit,
            "on_topic": whole.on_topic,
            "similarity": whole.similarity,
        }
    # These four move too closely together to be fitted apart, and their mean beats each alone.
    clues = (
        _scaled(judged.accepted),
        -_scaled(judged.contradicts),
        2 * whole.similarity - 1,
        2 * judged.cosine - 1,
    )
    return features | {"accepted": fmean(clues)}


def doubt_features(share: float, reference: str) -> Features:
    return {
        "constant": 1.0,
        "undecided": log(max(1e-3, min(share, 1 - share))),
        "share": share,
        "length": log1p(len(reference.split())) / log(100),
    }


def taught_features(
    share: float, untaught: float, doubt: float, spread: float, left: float
) -> Features:
    """`spread` is how far the marks of the question lie apart, and `left` the variance left."""
    return {
        "constant": 1.0,
        "undecided": log(max(0.02, min(share, 1 - share))),
        "untaught_doubt": _scaled(doubt),
        "moved": abs(share - untaught),
        "spread": spread,
        "variance_left": left**0.5,
    }


def chance(weights: Mapping[str, float], features: Features) -> float:
    """A feature that is absent, such as the judgement of a pair that has none, counts as 0."""
    return probability(fsum(weight * features.get(name, 0.0) for name, weight in weights.items()))


def probability(odds: float) -> float:
    return 1 / (1 + exp(-max(-30.0, min(30.0, odds))))


def log_odds(share: float) -> float:
    share = min(_CERTAIN, max(1 - _CERTAIN, share))
    return log(share / (1 - share))


def combination_for(fitted: Combinations, judged: bool) -> Combination:
    """A judgement is left unused if nothing was fitted for it."""
    return fitted[JUDGED if judged and JUDGED in fitted else PLAIN]


def read_combinations(path: Path) -> dict[str, Combination]:
    try:
        stored = json.loads(path.read_text("utf-8"))
        if stored["version"] not in (1, VERSION):
            raise ModelError(f"{path} is of version {stored['version']}. Upgrade ists to read it.")
        return {
            name: Combination(**{**own, "kernel": Kernel(**own["kernel"])})
            for name, own in stored["combinations"].items()
        }
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is missing or damaged. Install ists again.") from error


def write_combinations(path: Path, combinations: Combinations) -> None:
    stored = {"version": VERSION, "combinations": {n: asdict(c) for n, c in combinations.items()}}
    path.write_text(json.dumps(stored, indent=1) + "\n", "utf-8", newline="\n")


@cache
def shipped() -> Combinations:
    return read_combinations(data_folder() / "grading.json")


def _scaled(share: float) -> float:
    """Log-odds of about -1 to 1, like the other features."""
    return log_odds(share) / 5
