import random

import pytest

from ists.study.chunking.annotators import load_annotator
from ists.study.evaluation.judged_sets import GradedAnswer, JudgedPair
from ists.study.fetch.language import wordnet_reader
from ists.training.examples import sentence_of
from ists.training.judged import (
    graded_example,
    judged_example,
    substitution_example,
    summary_examples,
    written_examples,
)
from ists.training.sampling import perturbed


def test_a_damaged_translation_teaches_the_place_on_both_sides():
    texts = "Ada quit on Monday", "Bo resigned on Monday"
    example = judged_example(JudgedPair("demetr", "1", *texts, "name", "Ada resigned on Monday"))
    assert (example.kind, example.places) == ("name", ("x?..", "x..."))
    assert example.changed and example.forward == example.backward == "c"


def test_an_addition_entails_its_reference_and_not_the_reverse():
    example = judged_example(JudgedPair("demetr", "1", "A cat", "A big cat", "addition", "A cat"))
    assert (example.a.text, example.forward, example.changed) == ("A big cat", "e", False)
    assert (example.mirrored().a.text, example.mirrored().forward) == ("A cat", "n")


def test_only_the_edited_sentence_of_a_summary_is_learnt_from():
    before = "The agent calls. She offers two plans. The customer agrees."
    pair = JudgedPair("summedits", "1", before, before.replace("two", "six"), "changed")
    (example,) = summary_examples([pair], random.Random(0))
    assert (example.a.text, example.b.text) == ("She offers two plans .", "She offers six plans .")
    assert example.changed and example.places[1] == "..?.."


@pytest.mark.slow
def test_a_substitute_is_inflected_and_a_refused_synonym_is_no_change():
    pytest.importorskip("lemminflect")
    text = "The cook bought two boats."
    (sentence,) = load_annotator("spacy").annotate([sentence_of(text)])
    hidden, purchased = (
        substitution_example(
            JudgedPair("swords", "1", text, text.replace("bought", word), "changed"),
            sentence.words,
            wordnet_reader(),
        )
        for word in ("hide", "purchase")
    )
    assert (hidden.b.text, hidden.kind) == ("The cook hid two boats .", "term")
    assert hidden.places[1] == "..x..."
    assert purchased is None


def test_a_right_answer_that_only_knowledge_can_tell_is_left_out():
    def example(answer, mark):
        label = "correct" if mark else "incorrect"
        return graded_example(GradedAnswer("nq301", "1", "Who?", "the Bard", answer, mark, label))

    assert example("the poet Shakespeare", 1.0) is None
    assert (example("a bard", 1.0).forward, example("Marlowe", 0.0).forward) == ("e", "cn")


@pytest.mark.slow
def test_every_written_change_has_a_place_for_each_word():
    changes = [x for x in written_examples(0.05, random.Random(0)) if x.changed]
    assert sum("x" in x.places[1] for x in changes) > 0.8 * len(changes) > 100
    for x in changes:
        assert [*map(len, x.places)] == [len(x.a.tokens), len(x.b.tokens)]


@pytest.mark.parametrize(
    "text", ["4", "?", "Oslo", "a b c", "If it rains, the farmer must sell 4 boats to Ada."]
)
def test_any_text_can_be_disturbed(text):
    rng = random.Random(0)
    results = [perturbed(text, rng) for _ in range(300)]
    assert all(map(str.strip, results)) and len(set(results) - {text}) > 2
