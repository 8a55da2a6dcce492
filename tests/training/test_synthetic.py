import random

import numpy as np
import pytest

from ists.alignment import Word
from ists.fetch.language import wordnet_reader
from ists.formats.sentence_files import parse_chunked
from ists.systems.neural.labels import LABELS
from ists.training.examples.example import Example
from ists.training.synthetic import answers, moves, negation, structure, terms, wording
from ists.training.synthetic.changes import Stock
from ists.training.synthetic.edits import Parse
from ists.training.synthetic.labelling import with_known_links
from ists.training.synthetic.opposites import opposed
from ists.training.synthetic.pairs import written

pytest.importorskip("lemminflect")

BIT = "The/DT/the/1/det dogs/NNS/dog/2/nsubj bit/VBD/bite/-1/root him/PRP/he/2/dobj ./././2/punct"
ROSE = "Prices/NNS/price/1/nsubj rose/VBD/rise/-1/root 9/CD/9/3/nummod cents/NNS/cent/1/npadvmod"
ASKED = (
    "She/PRP/she/1/nsubj asked/VBD/ask/-1/root him/PRP/he/1/dobj to/TO/to/4/aux "
    "leave/VB/leave/1/xcomp"
)
UNABLE = "We/PRP/we/3/nsubj ca/MD/can/3/aux n't/RB/not/3/neg stay/VB/stay/-1/root"


def parses_of(annotated, wordnet=None):
    fields = (word.split("/") for word in annotated.split())
    words = tuple(
        Word(text, tag, lemma, "", int(head), role) for text, tag, lemma, head, role in fields
    )
    return [Parse(words, "", wordnet, random.Random(seed)) for seed in range(150)]


def versions(rule, annotated, wordnet=None):
    """All that a rule makes of a sentence, over many draws."""
    parses = parses_of(annotated, wordnet)
    return {written(parse, [edit])[0].text for parse in parses if (edit := rule(parse))}


def test_a_negation_moves_from_one_verb_to_another():
    parse = parses_of(ASKED)[0]
    assert {written(parse, side)[0].text for side in moves.moved_negation(parse)} == {
        "She did not ask him to leave",
        "She asked him not to leave",
    }


def test_a_sibling_is_another_thing_and_never_a_synonym():
    wordnet = wordnet_reader()
    assert "The cats bit him ." in versions(terms.sibling, BIT, wordnet)
    assert not terms.are_unrelated(wordnet, "car", "automobile")
    assert not terms.are_unrelated(wordnet, "dog", "canine")


def test_the_ends_of_a_scale_are_opposed_and_only_synonyms_are_harmless():
    made = {
        (sides[1][0].relation, *(" ".join(written(parse, side)[0].tokens[1:-2]) for side in sides))
        for parse in parses_of(ROSE, wordnet_reader())
        if (sides := opposed(parse))
    }
    opposite = {(a, b) for relation, a, b in made if relation == "OPPO"}
    first, second = map(set, zip(*opposite, strict=True))
    assert {"rose", "soared"} <= first and "fell" in second and len(second) > 10
    harmless = {word for relation, *both in made if relation == "EQUI" for word in both}
    assert harmless and second.isdisjoint(first | harmless)


def test_a_sentence_becomes_a_question_with_a_bare_and_a_whole_answer():
    parses = parses_of(BIT, wordnet_reader())[:40]
    examples = filter(None, (answers.asked(parse, Stock(parses[:1])) for parse in parses))
    marked = {(x.context, x.a.text, x.b.text): x.mark_a for x in examples}
    assert marked["What bit him?", "The dogs bit him .", "The dogs"] == 1
    assert all("dogs" in answer for (_, answer, _), mark in marked.items() if mark)


def test_negation_takes_many_forms():
    assert versions(negation.negate, BIT) >= {
        "The dogs did not bite him .",
        "The dogs did n't bite him .",
        "The dogs never bit him .",
        "The dogs failed to bite him .",
        "No dogs bit him .",
    }


def test_a_negated_sentence_is_affirmed_not_negated_again():
    assert versions(negation.negate, UNABLE) == {"We can stay"}


def test_passives_and_swaps_keep_case_and_agreement():
    assert versions(structure.passive, BIT) == {"He was bitten by the dogs ."}
    assert versions(structure.swap_roles, BIT) == {
        "He bit the dogs .",
        "The dogs were bitten by him .",
    }
    assert versions(structure.question, BIT) == {"Did the dogs bite him ?"}


def test_an_antonym_is_inflected_like_the_word_it_replaces():
    assert "Prices fell 9 cents" in versions(wording.antonym, ROSE, wordnet_reader())


def test_a_changed_number_never_keeps_its_value():
    assert versions(wording.respell_number, ROSE) == {"Prices rose nine cents"}
    changed = {text.split()[2] for text in versions(wording.change_number, ROSE)}
    assert "90" in changed and not changed & {"9", "nine"}


def labelled(a, b, **origins):
    a, b = parse_chunked(a), parse_chunked(b)
    undecided = np.full((len(a.chunks), len(b.chunks), len(LABELS)), 1 / len(LABELS), np.float32)
    classes = with_known_links(Example(a, b, classes=undecided, **origins)).classes
    assert classes.sum(axis=2) == pytest.approx(1)
    return [[LABELS[n][0] for n in row] for row in classes.argmax(axis=2)]


def test_links_follow_origins_and_the_edited_one_takes_the_rules_relation():
    origins = {"origins_a": (0, 1, 2), "origins_b": (0, 1, 1, 2)}
    origins |= {"edited": (1,), "relations": ("OPPO",)}
    assert labelled("[ It ] [ is ] [ open ]", "[ It ] [ is not open ]", **origins) == [
        ["EQUI", "NOALI"],
        ["NOALI", "OPPO"],
        ["NOALI", "OPPO"],
    ]
