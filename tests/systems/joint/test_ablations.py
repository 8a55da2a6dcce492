from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from ists.errors import IstsError
from ists.systems.joint.cross_validation import Folds, Trial, best_trial, search_lambdas
from ists.systems.joint.examples import JointData
from ists.systems.joint.features import DESCRIPTIONS, FEATURES, GROUPS
from ists.systems.joint.learning import (
    EXTRA_STEPS,
    PSEUDO_LABELS,
    SENTENCE_LOSS,
    train_on_alignments,
    train_with_controls,
)
from ists.systems.joint.settings import ALIGNMENT_LAMBDAS, Alphas, Lambdas, Settings

QUICK = Settings(epochs=6)
ON_SENTENCES = Lambdas(0.5, 1, 50)


def ids(data):
    return {pair.id for pair in data.alignments}


def trained(data, **changes):
    return train_on_alignments(data, ALIGNMENT_LAMBDAS, replace(QUICK, **changes))


def test_a_seeds_draws_are_nested_and_differ_from_anothers(data):
    assert ids(data.draw(5, seed=1)) < ids(data.draw(20, seed=1)) != ids(data.draw(20, seed=2))
    assert data.draw(None, seed=1).alignments == data.alignments
    with pytest.raises(IstsError, match=r"61 gold pairs .* Ask for 60 or fewer"):
        data.draw(61, seed=0)


def test_less_gold_gets_as_many_updates_and_sees_no_other_pair(data):
    model, curve = trained(data, gold_pairs=20)
    alone, _ = trained(data.draw(20, seed=0), epochs=18)
    assert len(curve) == 18
    assert np.array_equal(model.weights, alone.weights)


def test_every_feature_is_in_one_group_and_a_dropped_one_has_no_weight(data):
    assert Counter(name for group in GROUPS.values() for name in group) == Counter(FEATURES)
    assert GROUPS.keys() == DESCRIPTIONS.keys()
    whole = trained(data, epochs=1)[0].space
    space = trained(data, epochs=1, drop_features=("lexicon", "tags"))[0].space
    assert set(whole.numeric) - set(space.numeric) == set(GROUPS["lexicon"])
    assert len(space.link_tags) == len(space.chunk_tags) == 1 < len(whole.chunk_tags)


@pytest.mark.slow
def test_each_control_ignores_its_part_of_d_s(data, scored):
    def weights(sentences):
        both = (data, ALIGNMENT_LAMBDAS), {"d": (sentences, ON_SENTENCES)}
        return {(d, c): m.weights for d, c, m in train_with_controls(*both, Alphas(), QUICK)}

    def unchanged(one, other):
        return {arm for arm in one if np.allclose(one[arm], other[arm])}

    low = scored(0.5)
    other_text = JointData(low.alignments, [replace(f, values=f.values / 2) for f in low.features])
    first, without_d_s = weights(low), {("", ""), ("", EXTRA_STEPS)}
    assert first.keys() - without_d_s == {("d", ""), ("d", PSEUDO_LABELS), ("d", SENTENCE_LOSS)}
    assert unchanged(first, weights(scored(4.5))) == without_d_s | {("d", PSEUDO_LABELS)}
    assert unchanged(first, weights(other_text)) == without_d_s
    assert not np.allclose(first["", ""], first["", EXTRA_STEPS])


def test_a_folds_d_s_has_no_held_out_sentence(data, scored):
    """Its model is the same whether or not D_S has the held-out pairs."""
    folds, settings, sentences = Folds(data, 3), Settings(epochs=2), scored(3.0)
    starts = folds.on_alignments(ALIGNMENT_LAMBDAS, Alphas(), settings)
    assert ids(folds.rest[0]) == ids(data) - ids(folds.held_out[0])

    def first_weights(pair_ids):
        part = sentences.subset([n for n, x in enumerate(sentences.alignments) if x.id in pair_ids])
        models, _ = folds.jointly(starts, ALIGNMENT_LAMBDAS, (part, Lambdas(1, 1, 50)), settings)
        return models[0].weights

    assert np.array_equal(first_weights(ids(data)), first_weights(ids(folds.rest[0])))
    assert not np.allclose(first_weights(ids(data)), first_weights(ids(folds.rest[1])))


@pytest.mark.slow
def test_the_search_turns_down_a_sentence_loss_that_misleads(data, scored):
    sentences = {"d": (scored(0.0), Lambdas(0.5, 1, 500))}
    trials = search_lambdas((data, ALIGNMENT_LAMBDAS), sentences, Alphas(), Settings(epochs=60))
    on_sentences = trials["d"]
    assert trials[""][0].lambdas == ALIGNMENT_LAMBDAS
    assert best_trial(on_sentences).lambdas.sentence == min(
        trial.lambdas.sentence for trial in on_sentences
    )
    strongest = max(on_sentences, key=lambda trial: trial.lambdas.sentence)
    assert strongest.sentence_loss == min(trial.sentence_loss for trial in on_sentences)


def test_of_equal_trials_the_given_lambdas_stay():
    given, other = Lambdas(1, 1), Lambdas(2, 2)
    assert best_trial([Trial(given, 0.5), Trial(other, 0.5)]).lambdas == given
    assert best_trial([Trial(given, 0.1), Trial(other, 0.2)]).lambdas == other
