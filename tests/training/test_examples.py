import random

import pytest

from ists.evaluation.judged_sets import JudgedPair
from ists.fetch.language import wordnet_reader
from ists.text.annotators import load_annotator
from ists.training.examples.example import Example
from ists.training.examples.judged import judged_example
from ists.training.examples.text import sentence_of
from ists.training.real_edits import substitution_example, summary_examples
from ists.training.small.renaming import Renamer
from ists.training.synthetic import changes
from ists.training.synthetic.edits import Parse
from ists.training.synthetic.pairs import written


def test_a_damaged_translation_teaches_the_place_on_both_sides():
    texts = "Ada quit on Monday", "Bo resigned on Monday"
    example = judged_example(JudgedPair("demetr", "1", *texts, "name", "Ada resigned on Monday"))
    assert (example.kind, example.places_a, example.places_b) == ("name", "x?..", "x...")
    assert example.changed and example.forward == example.backward == "c"


def test_an_addition_entails_its_reference_and_not_the_reverse():
    example = judged_example(JudgedPair("demetr", "1", "A cat", "A big cat", "addition", "A cat"))
    assert (example.a.text, example.forward, example.changed) == ("A big cat", "e", False)
    assert (example.mirrored().a.text, example.mirrored().forward) == ("A cat", "n")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("They sold the farm", {"They sell the farm", "They will sell the farm"}),
        ("The bill has been paid", {"The bill will be paid"}),
        ("The trains will leave", {"The trains left"}),
        ("The doors are open", {"The doors were open", "The doors will be open"}),
    ],
)
def test_a_tense_changes_and_the_verb_still_agrees(text, wanted):
    pytest.importorskip("lemminflect")
    (sentence,) = load_annotator("spacy").annotate([sentence_of(text)])
    parse = Parse(sentence.words, "", None, random.Random(0))
    assert {written(parse, [changes.tense(parse)])[0].text for _ in range(30)} == wanted


def test_only_the_edited_sentence_of_a_summary_is_learnt_from():
    before = "The agent calls. She offers two plans. The customer agrees."
    pair = JudgedPair("summedits", "1", before, before.replace("two", "six"), "changed")
    (example,) = summary_examples([pair], random.Random(0))
    assert (example.a.text, example.b.text) == ("She offers two plans .", "She offers six plans .")
    assert example.changed and example.places_b == "..?.."


def test_a_substitute_is_inflected_and_a_refused_synonym_is_no_change():
    pytest.importorskip("lemminflect")
    text = "The cook bought two boats."
    (sentence,) = load_annotator("spacy").annotate([sentence_of(text)])
    parse = Parse(sentence.words, "", wordnet_reader(), random.Random(0))
    hidden, purchased = (
        substitution_example(JudgedPair("swords", "1", text, other, "changed"), parse)
        for other in (text.replace("bought", word) for word in ("hide", "purchase"))
    )
    assert (hidden.b.text, hidden.kind, hidden.places_b) == (
        "The cook hid two boats .",
        "term",
        "..x...",
    )
    assert purchased is None


def test_renaming_changes_only_shared_words_and_both_sides_alike():
    texts = [
        ("Farmers sold the wheat in Leeds", "Farmers sold the wheat in Oslo"),
        ("Miners found a boat near Perth", "Miners found a boat near Perth today"),
    ]
    examples = [Example(*map(sentence_of, both)) for both in texts]
    renamer = Renamer(examples, random.Random(0))
    renamed = [renamer.renamed(examples[0]) for _ in range(50)]
    assert len({x.a.tokens for x in renamed}) > 2
    for x in renamed:
        assert x.a.tokens[:-1] == x.b.tokens[:-1]
        assert (x.a.tokens[-1], x.b.tokens[-1]) == ("Leeds", "Oslo")
