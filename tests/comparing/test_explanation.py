"""Explanations of links that are given, and what holds of every explanation of real pairs."""

import json
import re
from pathlib import Path

import pytest

import ists
from ists.alignment import KINDS, Alignment, Chunk, Finding, Judgement, Link, Sentence, Stance
from ists.comparing.wording import quote, unmatched
from ists.study.corpus import read_split
from ists.study.formats.sentence_files import read_sts

SAMPLE = Path(__file__).parents[2] / "resources" / "sample"
STANCE = Stance(0.5, 0.1, 0.5, (1.0,))


class Given:
    """Links chunk n of one text to chunk n of the other. Bars divide chunks."""

    name = "given"

    def __init__(self, a, b, relations, similarity, verdict, findings):
        self.a, self.b = self._sentence(a), self._sentence(b)
        chunks = zip(self.a.chunks, self.b.chunks, relations.split(), strict=False)
        links = [
            Link(x.positions, y.positions, relation, 5 if relation == "EQUI" else 3)
            for x, y, relation in chunks
            if relation != "-"
        ]
        judgement = Judgement(verdict, 0.9 if verdict == "same" else 0.1, STANCE, STANCE)
        found = tuple(Finding(*finding) for finding in findings)
        self.alignment = Alignment("0", self.a, self.b, tuple(links), similarity, found, judgement)

    @staticmethod
    def _sentence(text):
        tokens, chunks = [], []
        for phrase in text.split("|"):
            chunks.append(Chunk(len(tokens), len(tokens) + len(phrase.split())))
            tokens += phrase.split()
        return Sentence(tuple(tokens), tuple(chunks))

    def align(self, pairs):
        for pair in pairs:
            yield self.alignment if pair.a.tokens == self.a.tokens else self.alignment.mirrored()


def compared(a, b, relations, similarity=3.5, verdict="different", findings=()):
    given = Given(a, b, relations, similarity, verdict, findings)
    return ists.Model(given).compare(given.a.text, given.b.text)


@pytest.mark.parametrize(
    ("a", "b", "relations", "verdict", "expected"),
    [
        (
            "US drone strike|kills|5 militants|in Pakistan",
            "Drone strike|kills|four militants|in Pakistan",
            "SPE1 EQUI SIMI EQUI",
            "conflict",
            "The two texts conflict. The numbers differ: “5” against “four”.",
        ),
        (
            "Quake|kills|5|, rescue teams search collapsed homes",
            "Quake|kills|9",
            "EQUI EQUI SIMI",
            "conflict",
            "The two texts conflict. The numbers differ: “5” against “9”. Only the first says "
            "“rescue teams search collapsed homes”.",
        ),
        (
            "US drone strike|kills|militants",
            "Drone strike|kills|militants|, says",
            "SPE1 EQUI EQUI",
            "first_says_more",
            "The first text says more than the second. The first is more specific: "
            "“US drone strike” rather than “Drone strike”.",
        ),
        (
            "Quake|kills|5|, minister|says",
            "Quake|kills|9|, minister",
            "EQUI EQUI SIMI EQUI",
            "conflict",
            "The two texts conflict. The numbers differ: “5” against “9”.",
        ),
        (
            "A black bull|sleeps soundly",
            "A black dog|sleeps soundly",
            "SIMI EQUI",
            "different",
            "The two texts say different things. The first has "
            "“A black bull” where the second has “A black dog”.",
        ),
        (
            "The ship|sank|in the end",
            "The vessel|sank",
            "EQUI EQUI",
            "same",
            "The two texts mean the same. The second has “The vessel” for “The ship”.",
        ),
        (
            "Ferries|left|late|and",
            "Ferries|left",
            "EQUI EQUI",
            "first_says_more",
            "The first text says more than the second. Only the first says “late”.",
        ),
        (
            "a plane|lands",
            "a small plane|lands",
            "EQUI EQUI",
            "second_says_more",
            "The second text says more than the first. The second has “a small plane” for "
            "“a plane”.",
        ),
        (
            "the boy ( 90|mins ) scored",
            "Rashford|scored",
            "SIMI EQUI",
            "different",
            "The two texts say different things. The first has “the boy ( 90 mins )” where the "
            "second has “Rashford”.",
        ),
    ],
)
def test_explanations(a, b, relations, verdict, expected):
    assert compared(a, b, relations, verdict=verdict).explanation == expected


def test_the_text_that_denies_is_named():
    denial = [("negation", (2,), (2, 3))]
    result = compared(
        "The shop|is|open", "The shop|is not|open", "EQUI OPPO EQUI", 3, "conflict", denial
    )
    assert result.explanation == (
        "The two texts conflict. The second denies what the first says: “is” against “is not”."
    )


def test_unrelated_texts_are_told_in_one_sentence():
    result = compared("Owls|hunt", "Rents|doubled", "- -", 0.1)
    assert result.explanation == "The two texts are about different things."


def test_each_kind_has_words_of_its_own_and_may_have_one_side():
    def told(kind, a, b):
        found = (Finding(kind, a, b),)
        return compared("Ann|met|Bob", "Bob|met|Ann", "SIMI EQUI SIMI", 3, "conflict", found)

    assert len({told(kind, (0,), (0,)).explanation for kind in KINDS}) == len(KINDS)
    for kind in KINDS:
        result = told(kind, (), (0,))
        (difference,) = result.differences
        assert (difference.a_text, difference.a_spans, difference.b_spans) == ("", (), ((0, 3),))
        assert re.search("Only the second [^.]* “Bob”", result.explanation)


def test_a_shortened_quotation_has_no_lone_bracket():
    assert not unmatched(quote("a (b " + "word " * 10 + "c) " + "word " * 20))


LEADS = {
    "same": ("The two texts mean the same", "The two texts probably mean", "The two texts are the"),
    "first_says_more": "The first text says more",
    "second_says_more": "The second text says more",
    "conflict": "The two texts conflict",
    "different": ("The two texts say different", "The two texts are about different"),
}


def check(result):
    told, verdict = result.explanation, result.verdict
    assert told.startswith(LEADS[verdict])
    assert not unmatched(told)
    assert (verdict == "same") <= (result.same_probability >= 0.5 and not result.differences)
    assert (" against “" in told) == any(d.a_text and d.b_text for d in result.differences)
    for name, other, phrases in (
        ("first", "second", result.only_a),
        ("second", "first", result.only_b),
    ):
        only = re.search(rf"nly the {name} says (“.*?)(, and only the|$)", told)
        if verdict in ("same", f"{other}_says_more"):
            assert not only and f"The {name} is more specific" not in told
        elif only:
            unlinked = "".join(re.findall(r"\w", " ".join(phrase.text for phrase in phrases)))
            quoted = " ".join(re.findall("“(.*?)”", re.sub(r"\w*n['’]t", "", only[1])))
            assert all(word in unlinked for word in re.findall(r"\w+", quoted)), told


@pytest.mark.slow
@pytest.mark.parametrize("name", ["baseline", "neural"])
def test_explanations_of_the_sample_agree_with_links_and_verdict(name):
    domains = ("headlines", "images", "answers-students")
    pairs = [(x.a.text, x.b.text) for own in domains for x in read_split(SAMPLE, own, "train")]
    for result in ists.load(name).compare_many(pairs):
        check(result)


@pytest.mark.slow
def test_explanations_of_real_pairs_agree_with_links_and_verdict(mirror):
    rows = json.loads((mirror / "demetr" / "critical_id6_addition.json").read_bytes())
    pairs = [(row["eng_sent"], row["pert_sent"]) for row in rows if row["id"] % 6 == 1]
    for name in ("2012/MSRpar.train.tsv", "2013/headlines.test.tsv"):
        pairs += [(x.a, x.b) for x in read_sts(mirror / "sts" / name)[::6]]
    results = list(ists.load("neural").compare_many(pairs))
    assert {result.verdict for result in results} == set(LEADS)
    for result in results:
        check(result)


def test_the_more_specific_text_covers_the_other():
    result = compared("A brown poodle|barks", "A dog|barks", "SPE1 EQUI")
    assert result.coverage_b > 0.8 > result.coverage_a


def test_a_long_text_gets_a_short_explanation():
    a = " ".join(f"Gate {n} opens at dawn for carts." for n in range(100))
    b = " ".join(f"Gate {n} closes at dawn for carts." for n in range(100))
    result = ists.compare(a, b, model="baseline")
    assert len(result.differences) == 100
    assert len(result.explanation) < 300


def test_words_that_differ_are_still_covered_by_a_text_that_says_more():
    differs = [("other", (1,), (1,))]
    result = compared("A poodle|barks", "A dog|barks", "SPE1 EQUI", 4, "first_says_more", differs)
    assert result.differences and result.coverage_b > 0.8 > result.coverage_a
