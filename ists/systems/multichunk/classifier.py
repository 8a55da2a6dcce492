"""The relation classifier: scikit-learn's logistic regression, stored as its weights in JSON."""

import json
import math
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ists.alignment import NOALI, Link
from ists.errors import ModelError
from ists.systems.multichunk.features import Features, mirrored

FORMAT_VERSION = 1
BIAS = "bias"

_INVERSE_PENALTY = 0.7
_LEAST_COUNT = 3


@dataclass(frozen=True)
class Classifier:
    """Its labels are the relations and NOALI, which turns a proposed link down."""

    labels: tuple[str, ...]
    weights: Mapping[str, Sequence[float]]  # of a feature, for each label

    def probabilities(self, features: Features) -> dict[str, float]:
        known = {BIAS: 1.0} | {k: value for k, value in features.items() if k in self.weights}
        scores = np.array(list(known.values())) @ np.array([self.weights[k] for k in known])
        odds = [math.exp(score) for score in scores - scores.max()]
        return {label: x / sum(odds) for label, x in zip(self.labels, odds, strict=True)}

    def accepts(self, features: Features) -> bool:
        """A link is likelier than none."""
        return self.probabilities(features).get(NOALI, 0.0) < 0.5

    def relation(self, features: Features) -> tuple[str, float]:
        """The likeliest relation, and its probability."""
        probabilities = self.probabilities(features)
        probabilities.pop(NOALI, None)
        return max(probabilities.items(), key=lambda item: item[1])

    def contributions(self, features: Features, label: str, rival: str) -> dict[str, float]:
        """What each feature adds to the log-odds of `label` against `rival`."""
        first, second = map(self.labels.index, (label, rival))
        return {
            name: value * (weights[first] - weights[second])
            for name, value in ({BIAS: 1.0} | features).items()
            if (weights := self.weights.get(name))
        }

    def save(self, path: Path) -> None:
        content = {"format_version": FORMAT_VERSION, "labels": self.labels, "weights": self.weights}
        path.write_text(json.dumps(content) + "\n", encoding="utf-8")


def load_classifier(path: Path) -> Classifier:
    content = json.loads(path.read_text(encoding="utf-8"))
    if content["format_version"] > FORMAT_VERSION:
        raise ModelError(f"{path} is from a later release. Upgrade ists.")
    return Classifier(tuple(content["labels"]), content["weights"])


def fit_classifier(features: Sequence[Features], labels: Sequence[str]) -> Classifier:
    """Each example also counts mirrored, so the order of the sentences does not matter."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    rows = [*features, *map(mirrored, features)]
    targets = [*labels, *(Link((), (), label, 0).mirrored().relation for label in labels)]
    if len(set(targets)) < 2:
        return Classifier((targets[0] if targets else NOALI,), {BIAS: [0.0]})
    counts = Counter(name for row in rows for name in row)
    vectorizer = DictVectorizer().fit(
        [{k: 1 for k, n in counts.items() if n >= _LEAST_COUNT} | {BIAS: 1}]
    )
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300, tol=3e-4)
    # One thread: sums then come out the same on any machine, and forked workers don't hang.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(vectorizer.transform(rows), targets)
    matrix = np.vstack([model.coef_.T, model.intercept_])
    if len(model.classes_) == 2:  # scikit-learn then gives the second label's weights alone
        matrix = np.hstack([-matrix / 2, matrix / 2])
    names = [*vectorizer.feature_names_, BIAS]
    weights = dict(zip(names, matrix.round(5).tolist(), strict=True))
    return Classifier(tuple(map(str, model.classes_)), weights)
