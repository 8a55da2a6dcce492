import pytest

from ists.systems.multichunk.dependencies import arcs_of, match
from ists.systems.multichunk.token_aligner import align_tokens
from tests.sentences import word, written


def links(pair):
    return {(pair.pair.a.tokens[k.a], pair.pair.b.tokens[k.b]): k for k in pair.tokens}


@pytest.mark.parametrize(
    ("a", "b", "level", "least", "most"),
    [
        ("Dog/NN", "dog./NN", "identical", 1, 1),
        ("nine/CD", "9/CD", "identical", 1, 1),
        ("batery/NN", "battery/NN", "identical", 0.9, 0.9),
        ("Syria/NNP", "Syrian/JJ", "lexical", 0.8, 0.8),
        ("cat/NN", "kitten/NN", "vectors", 0.7, 0.9),
    ],
)
def test_the_three_levels_of_word_similarity(similar, a, b, level, least, most):
    found = similar(word(a), word(b))
    assert found.level == level
    assert least <= found.value <= most


def test_equation_1_divides_by_the_shorter_chunk(similar):
    short, long = written("red/JJ bus/NN").words, written("big/JJ red/JJ toy/NN truck/NN").words
    best_for_bus = max(similar(short[1], other).value for other in long)
    assert (
        similar.of_chunks(short, long) == similar.of_chunks(long, short) == (1 + best_for_bus) / 2
    )


def test_each_step_links_its_kind_of_word_and_punctuation_stays_out(chunked):
    found = links(
        chunked(
            "The UN buys a sofa for refugees .", "United Nations purchases a couch for refugees ."
        )
    )
    assert {pair: link.step for pair, link in found.items()} == {
        ("for", "for"): "identical",
        ("refugees", "refugees"): "identical",
        ("UN", "Nations"): "named_entity",
        ("buys", "purchases"): "content",
        ("sofa", "couch"): "content",
        ("a", "a"): "stop_word",
    }
    assert "direct dobj~dobj: buys~purchases" in found["sofa", "couch"].evidence
    assert "direct det: sofa~couch" in found["a", "a"].evidence


def test_an_equivalent_dependency_chooses_between_equal_words(chunked):
    pair = chunked("Dogs chased birds", "A bird sang and a bird was chased")
    link = links(pair)["birds", "bird"]
    assert link.b == 5
    assert "equivalent dobj~nsubjpass: chased~chased" in link.evidence


@pytest.mark.parametrize(("distance", "linked"), [(3, True), (4, False)])
def test_a_stop_word_needs_an_aligned_word_within_three(similar, distance, linked):
    a = written("cats/NNS " + ",/, " * (distance - 1) + "but/CC").words
    b = written("cats/NNS ;/: but/CC").words
    assert len(align_tokens(a, b, similar)) == 1 + linked


def test_both_annotators_trees_collapse_to_the_same_dependencies():
    spacy = written("hit/VBN by/IN/0/agent rain/NN/1/pobj in/IN/0/prep May/NNP/3/pobj").words
    stanza = written("hit/VBN by/IN/2/case rain/NN/0/obl:agent in/IN/4/case May/NNP/0/obl").words
    for words in (spacy, stanza):
        assert {(2, "agent"), (4, "prep_in")} <= {(a.other, a.label) for a in arcs_of(words)[0]}


def test_dependencies_match_with_head_and_dependent_swapped():
    attributive = arcs_of(written("red/JJ/1/amod car/NN").words)[1][0]
    predicative = arcs_of(written("car/NN/2/nsubj is/VBZ/2/cop red/JJ").words)[0][0]
    subject = arcs_of(written("car/NN/1/nsubj hits/VBZ").words)[0][0]
    thing = arcs_of(written("hits/VBZ car/NN/0/dobj").words)[1][0]
    assert (match(attributive, predicative), match(subject, thing)) == ("equivalent", "")
