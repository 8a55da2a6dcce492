import pytest

from ists.alignment import Link
from ists.systems.multichunk.aligner import link_score, link_tags, sentence_similarity
from ists.systems.multichunk.chunk_aligner import Thresholds
from ists.systems.multichunk.classifier import fit_classifier, load_classifier
from ists.systems.multichunk.features import link_features, mirrored
from tests.sentences import annotated, written

STRICT = Thresholds(pair=0.99, low=1.01, high=1.01)


def texts(pair, thresholds):
    links = thresholds.passing(pair.propose())
    joins = thresholds.joining(pair.joins(links))
    spans = (pair.span(link, joins) for link in links)
    return [(pair.pair.a.text_at(a), pair.pair.b.text_at(b)) for a, b in spans]


def test_token_links_into_one_chunk_make_a_link_of_several(chunked):
    pair = chunked("[ Fire ] [ in Ohio school gym ]", "[ Ohio ] [ : ] [ fire ] [ in school gym ]")
    assert texts(pair, STRICT) == [("Fire", "fire"), ("in Ohio school gym", "Ohio in school gym")]


def test_a_verb_split_by_an_adverb_is_linked_whole(chunked):
    pair = chunked("[ Lamps ] [ are ] [ still ] [ connected ]", "[ Lamps ] [ stay connected ]")
    assert texts(pair, STRICT)[1] == ("are connected", "stay connected")


def test_a_leftover_joins_only_between_the_thresholds(chunked):
    pair = chunked("[ A bowl ] [ of soup ]", "[ A bowl ]")
    (join,) = pair.joins(pair.propose())
    below, above = join.cosine - 0.01, join.cosine + 0.01
    assert texts(pair, Thresholds(0, below, above)) == [("A bowl of soup", "A bowl")]
    for window in ((above, 1), (0, below)):
        assert texts(pair, Thresholds(0, *window)) == [("A bowl", "A bowl")]


def test_two_leftovers_pair_by_cosine(chunked):
    pair = chunked("[ Storm ] [ hits ] [ harbour ]", "[ Storm ] [ hits ] [ orchard ]")
    assert texts(pair, Thresholds(0.1, 2, 2))[2:] == [("harbour", "orchard")]
    assert texts(pair, STRICT)[2:] == []


def test_features_name_the_side_and_mirror_with_the_sentences(chunked):
    one, other = "[ two small poodles ]", "[ three animals ]"
    features = link_features(chunked(one, other), (0, 1, 2), (0, 1))
    assert {"different numbers", "a:longer", "b:head is a hypernym"} <= set(features)
    assert "a:head is a hypernym" not in features
    assert mirrored(features) == link_features(chunked(other, one), (0, 1), (0, 1, 2))


@pytest.mark.parametrize("labels", [["EQUI", "SPE1", "NOALI"], ["EQUI", "NOALI"], ["EQUI"]])
def test_the_stored_classifier_tells_its_labels_apart(tmp_path, labels):
    cues = {"EQUI": {"same": 1.0}, "SPE1": {"a:longer": 1.0}, "NOALI": {"far": 1.0}}
    fit_classifier([cues[label] for label in labels] * 9, labels * 9).save(tmp_path / "c.json")
    classifier = load_classifier(tmp_path / "c.json")
    assert classifier.relation({"same": 1.0, "unseen": 1.0})[0] == "EQUI"
    assert classifier.accepts(cues["NOALI"]) == ("NOALI" not in labels)
    assert (classifier.relation({"b:longer": 1.0})[0] == "SPE2") == ("SPE1" in labels)


def test_scores_keep_the_guideline():
    cases = [("EQUI", 0.2), ("SIMI", 1.0), ("SIMI", 0.62), ("REL", 0.0)]
    assert [link_score(*case) for case in cases] == [5, 4, 3, 1]


@pytest.mark.parametrize(
    ("a", "b", "tags"),
    [
        ("two suspected thieves", "two thieves", ("FACT",)),
        ("the alleged thief", "the suspected thief", ()),
        ("the government", "the regime", ("POL",)),
        ("in May 2020", "in June 2020", ()),
    ],
)
def test_fact_and_pol(a, b, tags):
    assert link_tags(annotated(a).words, annotated(b).words) == tags


def test_an_opposite_counts_nothing_towards_the_sentence_similarity():
    a, b = written("prices/NNS rose/VBD").words, written("prices/NNS fell/VBD").words
    assert (
        sentence_similarity(a, b, [Link((0,), (0,), "EQUI", 5), Link((1,), (1,), "OPPO", 4)]) == 2.5
    )
