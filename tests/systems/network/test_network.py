"""What each shipped network says by itself, before any rule corrects it."""

import pytest

from ists.alignment import Sentence
from ists.systems.network.decoding import Decoder
from ists.systems.network.graph import OnnxNetwork

NOT_OPPOSED = {
    ("deep", "She never signed the letter ."),
    ("neural", "She never signed the letter ."),
    ("neural", "The shop is not open today ."),
}


@pytest.fixture(scope="module")
def say(shipped):
    network = OnnxNetwork(shipped)

    def said(a, b):
        (outputs,) = network.read([(Sentence(tuple(a.split())), Sentence(tuple(b.split())), None)])
        links = Decoder().links(outputs.classes, outputs.a.chunks, outputs.b.chunks)
        return {link.relation for link in links}, outputs.similarity

    return said


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Prices rose in March .", "Prices fell in March ."),
        ("The shop is open today .", "The shop is not open today ."),
        ("She signed the letter .", "She never signed the letter ."),
    ],
)
def test_a_contradiction_is_opposed_and_scores_low(say, shipped, a, b):
    relations, similarity = say(a, b)
    assert similarity < 3.5
    if "OPPO" not in relations and (shipped.name, b) in NOT_OPPOSED:
        pytest.xfail("A known failure of the links alone. The judge makes this one OPPO.")
    assert "OPPO" in relations


def test_swapped_roles_lower_the_score(say):
    assert say("The dog bit the man .", "The man bit the dog .")[1] < 3.5


def test_a_passive_does_not_lower_the_score(say, shipped, request):
    if shipped.name == "neural":
        reason = "A known failure: neural takes this short passive for an exchange of roles."
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    assert say("The dog bit the man .", "The man was bitten by the dog .")[1] > 4.3


def test_a_respelt_number_is_the_same_and_a_changed_one_is_not(say):
    assert say("Nine boats left the bay .", "9 boats left the bay .")[0] == {"EQUI"}
    assert "SIMI" in say("5 boats left the bay .", "50 boats left the bay .")[0]


def test_unrelated_sentences_score_under_one(say):
    assert say("The violin needs new strings .", "Heavy snow closed the airport .")[1] < 1
