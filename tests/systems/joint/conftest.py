from dataclasses import replace

import numpy as np
import pytest

from ists.study.corpus import read_split
from ists.study.fetch.corpora import CorpusSource
from ists.systems.joint.examples import JointData, gold_scores
from ists.systems.joint.features import FEATURES, PairFeatures


@pytest.fixture(scope="session")
def data():
    """Noise, but for six features that give the gold label away."""
    random = np.random.default_rng(0)
    pairs, features = read_split(CorpusSource("sample").folder, "headlines", "train"), []
    for gold in pairs:
        linked = gold_scores([gold])[1] > 0
        values = random.random((len(linked), len(FEATURES))) / 4
        values[:, :6] = linked
        tags = (tuple(random.choice(["NN", "VBZ"], len(s.chunks))) for s in (gold.a, gold.b))
        features.append(PairFeatures(values, *tags))
    return JointData(pairs, features)


@pytest.fixture(scope="session")
def scored(data):
    """The same pairs as a D_S, all with one similarity."""
    return lambda value: JointData(
        [replace(gold, similarity=value) for gold in data.alignments], data.features
    )
