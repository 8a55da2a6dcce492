"""Fitting the doubt, and the doubt from which an answer is flagged, to teachers' marks."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from ists.grading.scoring import suggested
from ists.grading.weights import VERSION, Weights, doubt_features, shipped
from ists.training.grade.examples import MarkedExample

FLAGGED = 0.45  # of the largest marked set, so that a new class has some room below a half
_RIDGE = 0.3


def fit(examples: Sequence[MarkedExample], fitted_on: str) -> Weights:
    """The kernel stays as it is shipped: it is a prior on teachers, whatever the model."""
    judged = [example for example in examples if not example.evidence.is_settled] or examples
    features = [doubt_features(x.evidence.share, x.answer.reference) for x in judged]
    doubt = logistic(features, [abs(x.evidence.share - x.answer.mark) >= 0.5 for x in judged])
    unflagging = Weights(doubt, 1.0, shipped().kernel, fitted_on)
    # Some answers are flagged whatever their doubt, and take up some of the allowance.
    doubts = defaultdict(list)
    for answer, evidence in examples:
        grade = suggested(evidence, unflagging)
        doubts[answer.corpus].append(1.0 if grade.needs_review else grade.doubt or 0.0)
    flag_from = np.quantile(max(doubts.values(), key=len), 1 - FLAGGED)
    return replace(unflagging, flag_from=round(float(flag_from), 4))


def write_weights(path: Path, weights: Weights) -> None:
    stored = {"version": VERSION, **asdict(weights)}
    path.write_text(json.dumps(stored, indent=1) + "\n", "utf-8", newline="\n")


def logistic(features: Sequence[Mapping[str, float]], targets: Sequence[float]) -> dict[str, float]:
    """Newton's method, for targets from 0 to 1."""
    names = list(features[0])
    x, y = np.array([[row[name] for name in names] for row in features]), np.array(targets, float)
    weights = np.zeros(len(names))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (p * (1 - p))) @ x + _RIDGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, x.T @ (y - p) - _RIDGE * weights)
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
