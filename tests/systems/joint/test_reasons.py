import numpy as np
import pytest

from ists.systems.joint.decoding import predict
from ists.systems.joint.learning import train_on_alignments
from ists.systems.joint.model import activation
from ists.systems.joint.reasons import JointReasoning
from ists.systems.joint.settings import ALIGNMENT_LAMBDAS, Settings


def test_the_reasons_are_those_of_the_predicted_links_and_add_up_to_their_scores(data):
    model, _ = train_on_alignments(data, ALIGNMENT_LAMBDAS, Settings(epochs=10))
    found = predict(model, [gold.pair for gold in data.alignments[:8]], data.features[:8])
    assert any(pair.links for pair in found)
    for pair, features in zip(found, data.features, strict=False):
        reasons = list(JointReasoning(model, features).reasons())
        made = [(pair.a.chunks[link.a].positions, link.label) for link, _, _ in reasons]
        assert made == [(link.a, link.relation) for link in pair.links]
        for link, rivals, margin in reasons:
            assert margin >= 0 and rivals and link not in rivals
            for decision in (link, *rivals):
                total = np.array(sum(decision.contributions.values()))
                assert activation(total) == pytest.approx(decision.score)
