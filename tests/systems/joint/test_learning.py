from dataclasses import replace

import numpy as np
import pytest

from ists.alignment import Alignment, Link
from ists.study.corpus import read_split
from ists.study.evaluation.metric import score
from ists.study.fetch.corpora import CorpusSource
from ists.study.formats.sentence_files import parse_chunked
from ists.systems.joint.alpha import search_alphas
from ists.systems.joint.decoding import decode_gold_scores, predict, pseudo_label
from ists.systems.joint.examples import Examples, layout_of, project
from ists.systems.joint.features import FEATURES
from ists.systems.joint.inference import Variables, decisions, solve_assignment
from ists.systems.joint.learning import (
    alignment_loss,
    chunk_loss,
    objective,
    sentence_loss,
    train_jointly,
    train_on_alignments,
)
from ists.systems.joint.model import FeatureSpace, JointModel
from ists.systems.joint.settings import ALIGNMENT_LAMBDAS, Alphas, Lambdas, Settings

GOLD = read_split(CorpusSource("sample").folder, "headlines", "train")
ABDUCTION = Alignment(
    "1",
    parse_chunked("[ Gunmen ] [ abduct ] [ seven workers ]"),
    parse_chunked("[ Seven foreign workers ] [ kidnapped ]"),
    (Link((1,), (3,), "EQUI", 5.0), Link((2, 3), (0, 1, 2), "SPE2", 4.0)),
)


def test_the_three_losses_on_a_worked_example():
    layout = layout_of([ABDUCTION])
    gold, wanted = project([ABDUCTION], np.zeros(6))
    scores = Variables(np.zeros((6, 6)), np.ones(5))
    scores.links[3, 0] = 4.5  # abduct, kidnapped as EQUI: right
    scores.links[4, 0] = 3.0  # the workers as EQUI: gold has SPE2
    chosen = decisions(layout, np.array([3, 4]), np.array([0, 0]), 6)
    # The worst rival keeps the wrong EQUI (3, 2 variables off) and unlinks the verbs (2, 3 off).
    hinge = alignment_loss(layout, scores, gold, solve_assignment)
    assert hinge.values == pytest.approx([(3 + 2 + 1) + (2 + 3) - (4.5 + 0 + 1)])
    sizes = np.array([3.0, 1, 3, 1, 6, 2])
    chunk = chunk_loss(layout, scores, chosen, wanted, sizes)
    assert chunk.values == pytest.approx([0.5**2 + 6 * (3 / 6) ** 2 + 6 * (4 / 6) ** 2])
    sentence = sentence_loss(layout, scores, chosen, np.array([4.0]), Alphas())
    assert sentence.values == pytest.approx([((4.5 + 3) / 3 - 4) ** 2])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lambdas", "literal"),
    [
        (Lambdas(1, 0, 0), ()),
        (Lambdas(0, 1, 0), ()),
        (Lambdas(0, 0, 1), ()),
        (Lambdas(0.5, 1, 50), ("raw-hinge",)),
    ],
)
def test_gradients_agree_with_finite_differences(data, scored, lambdas, literal):
    random = np.random.default_rng(1)
    space = FeatureSpace.fit(data.features, FEATURES, scaled=True)
    batch = Examples.of(space, [(scored(3.0), lambdas)]).select(np.array([9, 2, 30]))
    weights = random.normal(0, 3, len(space.names))
    weights[-len(space.chunk_tags) :] -= 8  # so that links are made, and all losses are at work

    def at(point):
        return objective(JointModel(space, point, Alphas()), batch, Settings(literal=literal))

    steps = np.eye(len(weights)) * 1e-6
    numeric = [(at(weights + step).total - at(weights - step).total) / 2e-6 for step in steps]
    assert at(weights).gradient == pytest.approx(numeric, rel=1e-4, abs=1e-6)
    assert np.abs(at(weights).gradient - Settings().l2 * weights).max() > 0.01


@pytest.mark.slow
def test_training_learns_and_sentence_scores_pull_the_similarity(data, scored):
    settings = Settings(epochs=40)
    model, curve = train_on_alignments(data, ALIGNMENT_LAMBDAS, settings)
    pairs = [gold.pair for gold in GOLD]
    before = predict(model, pairs, data.features)
    assert curve[-1].total < curve[0].total / 3
    assert score(GOLD, before).type_f1 > 0.85

    low = scored(0.5)
    labelled = pseudo_label(model, low, "ilp")
    joint, _ = train_jointly(model, (data, Lambdas(1, 0)), (labelled, Lambdas(1, 1, 50)), settings)
    after = predict(joint, pairs, data.features)
    assert np.mean([x.similarity for x in after]) < np.mean([x.similarity for x in before]) - 0.5


def test_a_many_to_many_link_is_projected_on_its_closest_chunks():
    gold = replace(ABDUCTION, links=(Link((0, 1), (3,), "SPE1", 4.0),))
    chosen, scores = project([gold], np.array([0, 0.1, 0, 0.9, 0, 0]))
    assert np.argwhere(chosen.links).tolist() == [[3, 2]]
    assert scores.sum() == 4.0
    assert chosen.alone.tolist() == [1, 0, 1, 1, 0]


def test_decoding_gold_scores_gives_one_to_one_gold_back():
    assert decode_gold_scores([ABDUCTION], "ilp")[0].links == ABDUCTION.links


def test_the_search_finds_the_alphas_that_made_the_scores():
    made = Alphas(-0.4, 0.3)

    def similarity(gold):
        links = gold.with_unaligned().links
        return sum(made.of(link.relation) * link.score for link in links) / len(links)

    best, correlation = search_alphas([replace(x, similarity=similarity(x)) for x in GOLD])[0]
    assert (best, correlation) == (made, pytest.approx(1))
