"""`compare` and `diff` read one structure, and so agree on whether the meaning changed."""

import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ists
from ists.comparing.glossary import Glossary

SENTENCES = [
    "The tenant shall pay {} pounds on the first day of each month.",
    "A deposit is held for {} weeks after the keys are returned.",
    "The landlord repairs the roof within {} days.",
    "Guests may park {} cars behind the well-kept garden.",
]
SELLER = "Acme Ltd (the “Seller”) sells it. Risk stays with {}."
CITING = "{}. Rent is due.\n{}. Clause {} applies to guests."
FIGURES = st.lists(st.integers(2, 4), min_size=4, max_size=4)


def prose(figures, order, style):
    sentences = [SENTENCES[n].format(figures[n]) for n in order]
    return textwrap.fill(" ".join(sentences), 40) if style else "\n\n".join(sentences)


def bullets(figures, order, style):
    items = [f"{'*-'[style]} {SENTENCES[n].format(figures[n])}" for n in order]
    return "\n".join(["Indoors:", *items[:2], "", "Outdoors:", *items[2:]])


def steps(figures, order, style):
    labelled = enumerate(order, 1)
    return "\n".join(f"{i}{'.)'[style]} {SENTENCES[n].format(figures[n])}" for i, n in labelled)


def table(figures, order, style):
    rows = [("Plan", "Fee", "Seats"), *[("ABCD"[n], f"${figures[n]}", f"{n + 5}") for n in order]]
    lines = ["| " + " | ".join(row) + " |" for row in (zip(*rows, strict=True) if style else rows)]
    return "\n".join([lines[0], "|-|-|-|", *lines[1:]])


def members(figures, order, style):
    values = {f"é.{n}": [{"fee": float(figures[n]) if style else figures[n]}] for n in order}
    return json.dumps(values, indent=style or None, ensure_ascii=bool(style))


def elements(figures, order, style):
    return json.dumps([{"id": n, "fee": figures[n]} for n in order], indent=style or None)


def code(figures, order, style):
    lines = [f"x{n} = f({figures[n]}, y)" for n in order]
    return "```python\n" + "\n".join(lines).replace(" ", " " * style) + "\n```"


FORMS = [prose, bullets, steps, table, members, elements, code]
EDITS = st.sampled_from(["none", "figure", "order", "drop"])


@pytest.mark.slow
@settings(max_examples=100)
@given(st.sampled_from(FORMS), FIGURES, st.permutations(range(4)), EDITS, st.integers(0, 1))
def test_they_agree_on_any_edit_of_any_structure(model, form, figures, order, edit, style):
    old = form(figures, range(4), 0)
    figures = [figure + (edit == "figure" and n == order[0]) for n, figure in enumerate(figures)]
    kept = order if edit == "order" else [n for n in range(4) if edit != "drop" or n != order[0]]
    new = form(figures, kept, style)
    for a, b in ((old, new), (new, old)):
        changed = ists.diff(a, b, model).meaning_changed
        assert changed == (model.compare(a, b).verdict != "same")
        assert edit == "order" or changed == (edit != "none")


@pytest.mark.slow
@given(st.permutations(FORMS[:4] + FORMS[-1:]), st.permutations(range(5)), FIGURES, st.booleans())
def test_they_agree_on_any_order_of_blocks_and_in_either_direction(
    model, forms, order, figures, has_headings
):
    blocks = [form(figures, range(4), 0) for form in forms]
    headings = [f"## Part {name}\n\n" * has_headings for name in "ABCDE"]
    old = "\n\n".join(heading + block for heading, block in zip(headings, blocks, strict=True))
    new = "\n\n".join(heading + blocks[n] for heading, n in zip(headings, order, strict=True))
    changed = model.compare(old, new).verdict != "same"
    assert ists.diff(old, new, model).meaning_changed == changed
    assert ists.diff(new, old, model).meaning_changed == changed


@pytest.mark.parametrize(
    ("a", "b", "changed"),
    [
        ('{"a": 1}', '{"a": 1.0}', False),
        ('{"a": 1}', '{"a": "1"}', True),
        ('{"a": 1}', '{"b": 1}', True),
        ('[{"a": 1, "c": 2}]', '[{"b": 1, "c": 2}]', True),
        ('{"a": "It’s/ü"}', '{"a": "It\\u2019s\\/\\u00fc"}', False),
        ('{"a.b": 1}', '{"a": {"b": 1}}', True),
        ('{"a": [[1], [2]]}', '{"a": [[1, 2]]}', True),
        ('{"a": []}', '{"a": {}}', True),
        ('{"at": "0 3 1 * *"}', '{"at": "0 3 * * 1"}', True),
        ('{"a": 1}', '{"a": 1, // one\n}', False),
        ("```python\nif a:\n  f(1,2)\n```", "```python\nif a:\n    f(1, 2)\n```", False),
        ("```python\nf('a b')\n```", "```python\nf('a  b')\n```", True),
        ("```c\nx = a - -b;\n```", "```c\nx = a--b;\n```", True),
        ("```sh\nrm -r /tmp\n```", "```sh\nrm -r / tmp\n```", True),
        ("A\tIn\tOut\nRent\t5\t", "A\tIn\tOut\nRent\t\t5", True),
        ("It passed.", "It \x1b[32mpassed\x1b[0m.", False),
        ("| a | b |\n|-|-|\n\n```\nx\n```", "```\nx\n```", True),
        ("The deposit is held.", "The de-\nposit is held.", False),
        ("Hi Ann,\n\nIt was sent.\n\nBest regards", "It was sent. Hope this helps!", False),
        ("Hi Ann,\n\nIt was sent.", "Hi Bob,\n\nIt was sent.", True),
        ("1. a bill\n2. a passport", "- a passport\n- a bill", False),
        ("1. Unplug it.\n1. Open the case.", "1. Open the case.\n1. Unplug it.", True),
        ("- Open the valve\n- Remove the hose", "1. Remove the hose\n2. Open the valve", True),
        ("Step 1: Wash it.\nStep 2: Dry it.", "1. Wash it.\n2. Dry it.", False),
        ("It rained. The shop was shut.", "The shop was shut. It rained.", False),
        (SELLER.format("Acme Ltd"), SELLER.format("the Seller"), False),
        (SELLER.format("Acme Ltd"), SELLER.format("the Buyer"), True),
        (CITING.format(1, 2, 1), CITING.format(2, 3, 2), False),
        (CITING.format(1, 2, 1), CITING.format(2, 3, 1), True),
    ],
)
def test_they_agree_on_what_is_a_change(model, a, b, changed):
    assert (model.compare(a, b).verdict != "same") == changed
    assert ists.diff(a, b, model).meaning_changed == changed


@pytest.mark.parametrize(
    ("pattern", "a", "b", "changed"),
    [
        ("^Id: .*$", "Id: 8f3a\nPaid: 500", "Id: 77b2\nPaid: 900", True),
        ("^Id: .*$", "Id: 8f3a\nPaid: 500", "Id: 77b2\nPaid: 500", False),
        ("^DEBUG .*$", "DEBUG warm\nINFO ok", "DEBUG warm\nINFO ok\nERROR disk failed", True),
        ("^DEBUG .*$", "INFO up\nINFO ok", "INFO up\nDEBUG It is warm.\nINFO ok", False),
        ('"at": ?"[^"]*"', '{"at": "1:00", "n": 1}', '{"at":"2:00","n":1}', False),
        ('"at": ?"[^"]*"', '{"at": "1:00", "n": 1}', '{"n": 1}', False),
        ('"at": ?"[^"]*"', '[{"at": "1:00", "n": 1}]', '[{"n": 1}]', False),
        ('"at": ?"[^"]*"', '[{"at": "1:00", "n": 1}]', '[{"at": "2:00", "n": 2}]', True),
        (r"T-\d+", '{"job": "T-1/a"}', '{"job": "T-22/a"}', False),
        (r"T-\d+", '{"job": "T-1/a"}', '{"job": "T-22/b"}', True),
        (r"T-\d+", '{"who": "Acme"}', '{"who": "the Supplier"}', False),
        (r"T-\d+", '{"Acme": {"fee": 1}}', '{"the Supplier": {"fee": 1}}', False),
        (r"T-\d+", '[{"Acme": 1, "n": 2}]', '[{"the Supplier": 1, "n": 2}]', False),
        (r"T-\d+", '{"Acme": 1}', '{"the Supplier": 2}', True),
    ],
)
def test_they_agree_on_a_glossary(model, pattern, a, b, changed):
    glossed = model.with_glossary(Glossary(same=(("Acme", "the Supplier"),), ignore=(pattern,)))
    assert (glossed.compare(a, b).verdict != "same") == changed
    assert ists.diff(a, b, glossed).meaning_changed == changed
