"""The rules, given the links of an aligner that has it wrong."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ists.meaning.correction import correct
from ists.meaning.findings import differences
from tests.aligned import aligned


def relations(alignment):
    return " ".join(link.relation for link in alignment.links)


def told(alignment):
    a, b = alignment.a, alignment.b
    return [(f.kind, a.text_at(f.a), b.text_at(f.b)) for f in differences(alignment)]


@pytest.mark.parametrize(
    ("a", "b", "expected", "difference"),
    [
        ("Prices | rose", "Prices | fell", "EQUI OPPO", ("opposite", "rose", "fell")),
        (
            "It | is | open",
            "It | is not | open",
            "EQUI OPPO EQUI",
            ("negation", "is open", "is not open"),
        ),
        (
            "She | turned down | the job",
            "She | accepted | the job",
            "EQUI OPPO EQUI",
            ("opposite", "turned down", "accepted"),
        ),
        ("5 men | left", "50 men | left", "SIMI EQUI", ("number", "5", "50")),
        (
            "Ann | hit | Bob",
            "Bob | hit | Ann",
            "EQUI EQUI EQUI",
            ("role", "Ann hit Bob", "Bob hit Ann"),
        ),
        (
            "Ann and Bob | sued | Eve",
            "Eve | sued | Bob and Ann",
            "EQUI EQUI EQUI",
            ("role", "Ann and Bob sued Eve", "Eve sued Bob and Ann"),
        ),
        (
            "They | entered | without a valid warrant",
            "They | entered | with a valid warrant",
            "EQUI EQUI OPPO",
            ("negation", "without a valid warrant", "with a valid warrant"),
        ),
    ],
)
def test_a_change_of_meaning_is_labelled_and_lowers_the_score(a, b, expected, difference):
    fixed = correct(aligned(a, b, "EQUI EQUI EQUI"))
    assert relations(fixed) == expected
    assert told(fixed)[0] == difference
    assert {texts[1:] for texts in told(fixed)} == {difference[1:]}
    assert fixed.similarity < 4


def test_opposites_that_were_left_unaligned_are_linked():
    assert relations(correct(aligned("Prices | rose", "Prices | fell", "EQUI -"))) == "EQUI OPPO"


def test_a_respelt_number_is_equivalent():
    fixed = correct(aligned("nine men | left", "9 men | left", "SIMI EQUI", similarity=3))
    assert (relations(fixed), fixed.similarity) == ("EQUI EQUI", 5)
    reworded = correct(aligned("nine men | left", "9 men | departed", "SIMI EQUI", similarity=3))
    assert relations(reworded) == "EQUI EQUI"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Pets | are not allowed", "Pets | are forbidden"),
        ("Salt | is not soluble", "Salt | is insoluble"),
        ("Prices | rose", "Costs | climbed"),
        ("Theft | is | against the law", "Theft | is illegal"),
        ("Pay | before the hearing", "Pay | prior to the hearing"),
        ("Do | n't forget to water it", "Please | remember that it needs water"),
    ],
)
def test_oppo_is_taken_off_phrases_that_agree(a, b):
    fixed = correct(aligned(a, b, "EQUI OPPO"))
    assert "OPPO" not in relations(fixed)
    assert not told(fixed)


def test_an_oppo_link_that_no_rule_knows_is_kept_and_told():
    fixed = correct(aligned("The plane | took off", "The plane | touched down", "EQUI OPPO"))
    assert told(fixed) == [("opposite", "took off", "touched down")]


def test_exchanged_parties_are_told_once_as_a_swap():
    a, b = "Native crabs | eat | foreign snails", "Foreign snails | eat | native crabs"
    assert [kind for kind, _, _ in told(correct(aligned(a, b, "OPPO EQUI OPPO")))] == ["role"]


@pytest.mark.parametrize("verb", ["met", "react with"])
def test_lists_may_change_places_around_a_verb_that_holds_both_ways(verb):
    a, b = f"Salt and ice | {verb} | tin", f"Tin | {verb} | ice and salt"
    assert not told(correct(aligned(a, b, "EQUI EQUI EQUI")))


def test_unrelated_sentences_have_no_differences():
    fixed = correct(aligned("Two cats | did not sleep", "5 banks | closed | early", "- -", 0.2))
    assert (fixed.links, told(fixed)) == ((), [])


def test_a_hedge_on_one_side_is_tagged_fact():
    fixed = correct(aligned("Suspected thief | held", "Thief | held", "EQUI EQUI"))
    assert [link.tags for link in fixed.links] == [("FACT",), ()]
    month = correct(aligned("Talks end | in May", "Talks end | in June", "EQUI SIMI"))
    assert [link.tags for link in month.links] == [(), ()]


WORDS = "not no rose fell by was bit dog man 5 nine half a the and , than less from to $ % past"
PHRASES = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=3).map(" ".join)
SENTENCES = st.lists(PHRASES, min_size=1, max_size=4).map(" | ".join)
LABELS = st.lists(st.sampled_from(["EQUI", "OPPO", "SPE1", "-"]), max_size=4).map(" ".join)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(SENTENCES, SENTENCES, LABELS)
def test_any_words_give_a_well_formed_alignment(a, b, labels):
    before = aligned(a, b, labels)
    fixed = correct(before)
    assert (fixed.a, fixed.b) == (before.a, before.b)
    assert 0 <= fixed.similarity <= 5
    for side, sentence in (("a", fixed.a), ("b", fixed.b)):
        held = [i for link in fixed.links for i in getattr(link, side)]
        assert len(held) == len(set(held))
        assert all(0 <= i < len(sentence.tokens) for i in held)
    assert all(x and y for _, x, y in told(fixed))
