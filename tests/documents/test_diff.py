import json
import random
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ists
from ists.documents.source import MAX_WORDS

LEASE = [
    "The tenant shall pay the rent on the first day of each month.",
    "A deposit of 900 pounds is held until the keys are returned.",
    'Pets (the "Animals") may not be kept without written consent.',
    "The landlord repairs the roof, the drains and the well-kept boiler.",
    "Either party may end this agreement by giving notice under Section 1.",
    "Disputes go to the county court.",
]
TEXT = "\n\n".join(LEASE)
CLAUSES = (
    "If the goods arrive damaged or incomplete, and the buyer reports this in writing before the "
    "end of the following week, the seller shall collect them from the place of delivery at its "
    "own expense, replace them with goods of equal quality within 30 days, refund any charges for "
    "carriage, storage and insurance that the buyer has reasonably paid in the meantime, and "
    "inform the carrier of the outcome, unless the damage was caused by the buyer, by its agents "
    "or by an event that neither party could have foreseen when the order was placed and accepted."
)
PAIRS = Path(__file__).parents[1] / "behaviour" / "pairs.tsv"
HEADLINES = Path(__file__).parents[2] / "resources/sample/sts/2013/headlines.test.tsv"
LICENCES = Path("/usr/share/common-licenses")


def numbered(sentences, start=1, gap="\n\n"):
    return gap.join(f"{n}. {sentence}" for n, sentence in enumerate(sentences, start))


@pytest.mark.parametrize(
    "new",
    [
        TEXT.replace("\n", "\r\n"),
        " ".join(LEASE),
        f"\x1b[32m{TEXT}\x1b[0m",
        textwrap.fill(" ".join(LEASE), 23),
        TEXT.replace('"Animals"', "‘Animals’"),
        TEXT.replace('"Animals"', "**Animals**"),
        TEXT.replace("deposit", "de-\nposit").replace("well-", "well-\n"),
        numbered(LEASE, 7),
        "\n".join(f"4.{n} {line}" for n, line in enumerate(LEASE, 2)),
        numbered(LEASE, gap="\n"),
        "\n".join(f"({letter}) {line}" for letter, line in zip("abcdef", LEASE, strict=True)),
        "\n".join(f"- {line}" for line in LEASE),
        TEXT.replace("rent on", "rent\n\non"),
    ],
    ids=range(13),
)
def test_layout_is_no_change(changes, new):
    assert changes(TEXT, new) == changes(new, TEXT) == ()


@given(st.integers(12, 120), st.integers(12, 120))
def test_wrapping_is_no_change_whatever_it_brings_to_the_start_of_a_line(model, x, y):
    parts = ["Fees rise: (1) in May; (2) by 5. Then two (2) more - or 2.5 GB - fall due.", *LEASE]
    old, new = ("\n\n".join(textwrap.fill(part, width) for part in parts) for width in (x, y))
    assert ists.diff(old, new, model).changes == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee in pounds is:\n5. Pay it soon.", "The fee in pounds is:\n7. Pay it soon."),
        ("2.5 GB is the limit.", "3.5 GB is the limit."),
        ("1.5 Million people came.", "2.5 Million people came."),
        ("1999. The firm is founded.", "2001. The firm is founded."),
        ("The beam is 5' long.", 'The beam is 5" long.'),
        ("The balance is 500.", "The balance is (500)."),
        ("No, dogs are allowed.", "No dogs are allowed."),
        ("It draws 5 mW.", "It draws 5 MW."),
        ("It is 5 degrees.", "It is -5 degrees."),
        ("The tenant shall pay.", "The tenant may pay."),
        ("Bring a passport and a visa.", "Bring a passport or a visa."),
        ("Interest is paid monthly.", "Interest is paid annually."),
        ("Send it to Leeds.", "Send it to York."),
        ("Then run rm *.log there.", "Then run rm .log there."),
        (f"The key is {'a' * 600}.", f"The key is {'b' * 600}."),
    ],
    ids=range(15),
)
def test_what_looks_slight_is_a_change(model, old, new):
    assert ists.diff(old, new, model).meaning_changed


def test_each_kind_comes_with_its_lines_in_the_new_order(model):
    new = [LEASE[5], LEASE[0], LEASE[1].replace("900", "950"), LEASE[3].replace(",", ";")]
    result = ists.diff(TEXT, "\n\n".join([*new, LEASE[4], "Smoking is forbidden."]), model)
    found = json.loads(json.dumps(result.to_dict()))["changes"]
    assert [(each["kind"], each["a_line"], each["b_line"]) for each in found] == [
        ("moved", 11, 1),
        ("changed", 3, 5),
        ("removed", 5, None),
        ("reworded", 7, 7),
        ("added", None, 11),
    ]
    assert found[1]["explanation"] == "The numbers differ: “900 pounds” became “950 pounds”."
    (difference,) = found[1]["differences"]
    assert found[1]["b_text"][slice(*difference["b_spans"][0])] == difference["b_text"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30", "60"),
        ("shall", "may"),
        ("reasonably ", ""),
        ("storage and", "storage or"),
    ],
)
def test_one_word_in_a_hundred_is_found_and_named(changes, old, new):
    text = textwrap.fill(f"{LEASE[0]} {CLAUSES} {LEASE[5]}", 500)
    (change,) = changes(text, text.replace(CLAUSES[:400], CLAUSES[:400].replace(old, new)))
    assert (change.kind, change.a_text) == ("changed", CLAUSES)
    assert old.split()[-1] in change.explanation


def test_a_widened_scope_in_a_long_sentence_is_a_change(changes):
    text = (
        "This License Agreement applies to any software library{} which contains a notice placed "
        "by the copyright holder or other authorized party saying it may be distributed under the "
        'terms of this Lesser General Public License (also called "this License").'
    )
    (change,) = changes(text.format(""), text.format(" or other program"))
    assert change.kind == "changed"


def test_a_split_and_a_merge_are_one_change_each(changes):
    one = "The landlord repairs the roof, and the tenant mows the lawn."
    two = "The landlord repairs the roof. The tenant mows the lawn."
    for old, new in ((one, two), (two, one)):
        (change,) = changes(f"{LEASE[1]} {old} {LEASE[5]}", f"{LEASE[1]} {new} {LEASE[5]}")
        assert (change.a_text, change.b_text) == (old, new)


def test_a_moved_paragraph_changes_no_meaning(model):
    result = ists.diff(TEXT, "\n\n".join(LEASE[2:] + LEASE[:2]), model)
    assert [(c.kind, c.a_text) for c in result.changes] == [("moved", s) for s in LEASE[:2]]
    assert not result.meaning_changed


def test_prices_that_change_places_have_changed(changes):
    plans = "Basic plan\n\nThe fee is {} a month.\n\nFull plan\n\nThe fee is {} a month."
    assert [each.kind for each in changes(plans.format(5, 9), plans.format(9, 5))] == [
        "changed"
    ] * 2


def test_an_unrelated_sentence_in_the_same_place_is_not_an_edit(changes):
    found = changes(TEXT, TEXT.replace(LEASE[1], "Owls hunt mice at night."))
    assert [change.kind for change in found] == ["removed", "added"]


def test_a_term_is_told_once_and_hides_no_other_edit(changes):
    old = "\n".join(f"The Supplier packs crate {n} within {n + 10} days." for n in range(6))
    term, other = changes(old, old.replace("Supplier", "Main Carrier").replace("14", "40"))
    assert (term.count, term.term.a_text, term.term.b_text) == (6, "Supplier", "Main Carrier")
    assert [line for line, _ in term.term.lines] == [1, 2, 3, 4, 5, 6]
    assert [(d.a_text, d.b_text) for d in other.differences] == [("14 days", "40 days")]


def test_a_term_is_told_apart_from_an_edit_right_beside_it(changes):
    old = "\n".join(f"The Supplier shall pack crate {n}." for n in range(3))
    found = changes(old, old.replace("Supplier", "Carrier").replace("shall", "may", 1))
    other, term = sorted(found, key=lambda change: change.count)
    assert term.explanation == "“Supplier” became “Carrier” in 3 places."
    assert other.kind == "changed" and re.fullmatch(
        "[^“]*“shall” became “may”[^“]*", other.explanation
    )


def test_a_word_replaced_here_and_there_is_told_at_each_place(changes):
    old = "\n".join(f"The clerk shall pack crate {n}." for n in range(9))
    assert [change.count for change in changes(old, old.replace("shall", "may", 3))] == [1, 1, 1]


def test_a_reference_may_follow_its_section_but_not_go_elsewhere(changes):
    old, new = numbered(LEASE), numbered(["Words have their usual sense.", *LEASE])
    assert [c.kind for c in changes(old, new.replace("Section 1", "Section 2"))] == ["added"]
    found = changes(old, new.replace("Section 1", "Section 3"))
    assert [change.kind for change in found] == ["added", "changed"]


@pytest.mark.slow
def test_edits_are_found_in_place_among_repeated_sentences(changes):
    old = LEASE * 200
    lines = sorted(random.Random(0).sample(range(1, len(old), 6), 20))
    new = [s.replace("900", str(n)) if n in lines else s for n, s in enumerate(old)]
    found = changes("\n".join(old), "\n".join(new))
    assert [(c.kind, c.a_line, c.b_line) for c in found] == [
        ("changed", n + 1, n + 1) for n in lines
    ]


PARTS = st.sampled_from([*LEASE, "\n", "\n\n", "1.", "(a)", '"', "-", "not", "é", "\0", "*", "."])


@pytest.mark.slow
@given(st.lists(PARTS, max_size=12), st.lists(PARTS, max_size=12))
def test_every_sentence_is_shown_once_whatever_the_texts(model, first, second):
    old, new = " ".join(first), " ".join(second)
    passages = ists.diff(old, new, model).passages
    for word in ("deposit", "Disputes", "not"):
        assert sum(each.a_text.count(word) for each in passages) == old.count(word)
        assert sum(each.b_text.count(word) for each in passages) == new.count(word)


def test_an_empty_version_has_everything_added(changes):
    assert [change.b_text for change in changes("", TEXT)] == LEASE


@pytest.mark.parametrize(
    ("text", "message"),
    [("a " * (MAX_WORDS + 1), "limit of 500,000 words"), (b"a", "not text")],
    ids=["long", "bytes"],
)
def test_what_cannot_be_compared_is_refused(changes, text, message):
    with pytest.raises(ists.IstsError, match=f"new text.*{message}"):
        changes("Fine.", text)


def test_another_language_gets_a_warning(model):
    (warning,) = ists.diff(TEXT, "Le chat dort sur le canapé.", model).warnings
    assert "new text does not look like English" in warning


def test_a_new_name_is_told_once_although_the_old_one_stays_on_a_product(changes):
    jobs = ["keeps the backups", "sends the invoices", "owns the logo", "answers the phone"]
    old = " ".join(f"Trailhead {job}." for job in jobs)
    product = "\n\nYou may use Trailhead Classic. Trailhead Mail is free."
    (change,) = changes(old + product, old.replace("Trailhead", "42lanterns") + product)
    assert change.explanation == "“Trailhead” became “42lanterns” in 4 places."


@pytest.mark.parametrize(
    "definition",
    [
        "These goods are sold by Acme Tools Ltd (the “Seller”).",
        '"Seller" means Acme Tools Ltd.',
    ],
)
def test_a_defined_term_stands_for_its_definition_and_for_no_other(changes, definition):
    text = f"{definition} Bolt Hire Ltd (the “Buyer”) buys them.\n\nRisk stays with {{}} until May."
    old = text.format("Acme Tools Ltd")
    assert [change.kind for change in changes(old, text.format("the Seller"))] == ["reworded"]
    assert [change.kind for change in changes(old, text.format("the Buyer"))] == ["changed"]


def test_clauses_may_change_places_if_their_references_follow(changes):
    clauses = [LEASE[0], LEASE[1], "The owner may end the lease if Clause {} is broken."]
    old, new = numbered(clauses).format(1), numbered([clauses[n] for n in (1, 0, 2)])
    assert [change.kind for change in changes(old, new.format(2))] == ["moved"]
    assert "still refers to “1”" in changes(old, new.format(1))[-1].explanation


@pytest.mark.parametrize("cited", ["Article {} of the Convention", "GDPR Article {}"])
def test_a_reference_to_another_document_is_a_figure(changes, cited):
    clauses = [LEASE[0], f"Notice is served under {cited}."]
    old, new = numbered(clauses).format(1), numbered(clauses, 2)
    assert changes(old, new.format(1)) == ()
    assert [change.kind for change in changes(old, new.format(2))] == ["changed"]


def test_the_edit_that_matters_is_named_first(changes):
    old = (
        "By uploading or sharing Content, you grant us a licence to copy and publish it solely "
        "for the purpose of promoting your website."
    )
    new = "You grant us a licence to copy and publish it for the purpose of promoting your site."
    assert "“solely” was dropped" in changes(old, new)[0].explanation.split(";")[0]


def test_steps_in_prose_that_change_places_have_changed(changes):
    steps = "First, {}.\n\nThen {}."
    old = steps.format("back up the disk", "delete the files")
    found = changes(old, steps.format("delete the files", "back up the disk"))
    assert [one.kind for change in found for one in change.differences] == ["order"]


def test_a_glossary_decides_and_says_so(tmp_path):
    (tmp_path / "g.toml").write_text("same = [['van', 'bike']]\nignore = ['T-\\d+']")
    text = "The {0} is free.\n\n|Job|Id|\n|-|-|\n|Wash|T-{1}|\n\n```\nid = T-{1}\n```"
    glossed = ists.load("baseline", glossary=tmp_path / "g.toml")
    found = ists.diff(text.format("van", 1), text.format("bike", 2) + "\n\nT-7", glossed).changes
    assert [(c.kind, "glossary" in c.explanation) for c in found] == [("reworded", True)] * 4


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Bring a passport {} a visa.", "and", "and/or"),
        ("Pay at {} today.", "https://pay.example.com/a", "https://pay.example.net/a"),
        ("The day is {}.Then pay.", "Monday", "Friday"),
        ("Run `make {}` now.", "-d", "-D"),
    ],
)
def test_whole_words_are_quoted(changes, text, old, new):
    (change,) = changes(text.format(old), text.format(new))
    assert f"“{old}” became “{new}”" in change.explanation


def test_words_that_only_moved_are_not_told_as_added_and_dropped(changes):
    old = "Within 90 days the seller must send the refund to the buyer by cheque."
    (change,) = changes(old, "The seller must send the refund to the buyer by post within 90 days.")
    assert "“cheque” became" in change.explanation
    assert "was dropped" not in change.explanation


def test_what_is_owed_ranks_above_the_date_and_each_change_has_its_section(model):
    text = "# Terms\n\nLast updated: {} 2024\n\n## Cars\n\n{}\n\n## Fees\n\nYou must pay {} a day."
    result = ists.diff(text.format("May", "", 5), text.format("June", "The van is red.", 9), model)
    assert [(change.section, change.importance) for change in result.changes] == [
        (("Terms",), "low"),
        (("Terms", "Cars"), "medium"),
        (("Terms", "Fees"), "high"),
    ]
    assert result.highlights == (2, 1)


@pytest.mark.slow
def test_what_compare_calls_a_change_never_passes(model):
    suite = [line.split("\t")[2:] for line in PAIRS.read_text("utf-8").splitlines()[1:]]
    scored = [line.split("\t")[1:] for line in HEADLINES.read_text("utf-8").splitlines()]
    pairs = [*random.Random(0).sample(suite, 20), *random.Random(0).sample(scored, 15)]
    verdicts = [result.verdict for result in model.compare_many(pairs)]
    changed = [pair for pair, verdict in zip(pairs, verdicts, strict=True) if verdict != "same"]
    assert 5 < len(changed) < len(pairs)
    assert [pair for pair in changed if not ists.diff(*pair, model).meaning_changed] == []


def test_the_fields_of_version_1_keep_their_names_and_meaning(model):
    stored = json.loads(Path(__file__).with_name("diff-version-1.json").read_text("utf-8"))
    then, now = stored["result"], ists.diff(stored["old"], stored["new"], model).to_dict()
    assert now.keys() >= then.keys()
    for name in ("counts", "meaning_changed", "warnings", "schema_version"):
        assert now[name] == then[name]
    judged = {"explanation", "differences", "same_probability"}
    for old, new in zip(then["changes"], now["changes"], strict=True):
        assert new.keys() >= old.keys()
        assert {name: new[name] for name in old.keys() - judged} == {
            name: old[name] for name in old.keys() - judged
        }
    assert now["changes"][1]["differences"] == then["changes"][1]["differences"] != []


@pytest.mark.slow
@pytest.mark.skipif(not (LICENCES / "GFDL-1.2").exists(), reason="needs Debian's licences")
def test_the_gnu_licences(changes):
    def between(*names):
        return changes(*[(LICENCES / name).read_text() for name in names])

    added = [c.b_text for c in between("GFDL-1.2", "GFDL-1.3") if c.kind == "added"]
    assert len(added[added.index("11. RELICENSING") :]) == 8
    found = between("LGPL-2", "LGPL-2.1")
    assert [c.kind for c in found if c.b_text.startswith("b) Use a suitable")] == ["added"]
    assert [(c.term.a_text, c.term.b_text) for c in found if c.term] == [("Library", "Lesser")]
    assert sum("Lesser”" in change.explanation for change in found) == 1
