import random

import numpy as np
import pytest

from ists.systems.earlier.inputs import SAME, word_diff

TWIN, JOINED_LEFT, JOINED_RIGHT, CROSSED_LEFT, CROSSED_RIGHT = range(5)
REPLACED, WHOLLY = 7, 8


def diff_of(a, b):
    return word_diff((SAME * (np.array(a)[:, None] == np.array(b))).astype(np.uint8))


def having(hint, a, b):
    of_a, _, _ = diff_of(a.split(), b.split())
    return [word for word, hints in zip(a.split(), of_a, strict=True) if hints[hint]]


def test_identical_texts_are_one_run_though_words_repeat():
    words = ["the", "dog", "saw", "the", "dog", "the", "the"]
    of_a, _, (twins, replaced) = diff_of(words, words)
    assert (twins == np.eye(len(words))).all() and not replaced.any()
    assert of_a[:, :CROSSED_LEFT].all() and not of_a[:, CROSSED_LEFT:].any()


def test_the_verb_between_swapped_roles_is_crossed_from_both_sides():
    a, b = "then Ann sued Bob today", "then Bob sued Ann today"
    assert having(CROSSED_LEFT, a, b) == ["sued", "Bob"]
    assert having(CROSSED_RIGHT, a, b) == ["Ann", "sued"]


@pytest.mark.parametrize(
    ("a", "b", "replaced"),
    [
        ("she owns the red car", "she rents the car", ["owns"]),
        ("cats sleep", "dogs sleep", ["cats"]),
        ("it is not so", "it is so", []),
    ],
)
def test_a_replaced_word_is_told_from_an_added_one(a, b, replaced):
    assert having(REPLACED, a, b) == having(WHOLLY, a, b) == replaced


def test_a_diff_is_mirrored_with_its_texts():
    rng = random.Random(0)
    for _ in range(300):
        a, b = (rng.choices("abcdefg", k=rng.randint(1, 12)) for _ in "ab")
        (of_a, _, ties), (_, of_b, mirrored) = diff_of(a, b), diff_of(b, a)
        assert (of_a == of_b).all() and (ties == mirrored.swapaxes(1, 2)).all()
        assert ties[0].sum(0).max() <= 1 and ties[0].sum(1).max() <= 1
