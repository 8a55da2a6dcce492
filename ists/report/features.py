"""What a linear model has learnt."""

from collections import defaultdict

from ists.alignment import NOALI, RELATIONS
from ists.report.study import Weights

_BIAS = "bias"  # says how common a label is, and nothing of what marks it


def strongest_features(weights: Weights, how_many: int = 8) -> dict[str, list[tuple[str, float]]]:
    """For each label, the features of largest weight, for it or against it."""
    by_label = defaultdict(list)
    for label, feature, weight in weights.rows:
        if weight and feature != _BIAS:
            by_label[label].append((feature, weight))
    known = [label for label in (*RELATIONS, NOALI) if label in by_label]
    return {
        label: sorted(by_label[label], key=lambda item: (-abs(item[1]), item[0]))[:how_many]
        for label in (*known, *sorted(by_label.keys() - set(known)))
    }
