import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.comparing.structure.inline import HIDDEN, without_markup


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is **very** _cold_, `-5`.", "It is very cold, -5."),
        ("Paris[1] is big.[2][3] It grew [4, 5].", "Paris is big. It grew ."),
        ("1. Mix\n2. Bake\n- Eat\n- Nap\n## Done", " Mix\n Bake\n Eat\n Nap\n Done"),
        ("Do this: (1) mix, (2) bake.", "Do this:  mix,  bake."),
        ("It is _**very**_ *__cold__*.", "It is very cold."),
        ("It may ~~not~~ go.", "It may  go."),
    ],
)
def test_markup_is_hidden(text, expected):
    assert without_markup(text).replace(HIDDEN, "") == expected


@pytest.mark.parametrize(
    "text",
    [
        "2 * 3 * 4",
        "x[1] is [1, 2]",
        "a_b_c",
        "Fees (*) and taxes (*) apply.",
        "6. I counted.",
        "He was 12. She was 15. So",
        "[3]",
        "3) Bake",
        "+ 5 V\n- 3 V",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert without_markup(text) == text


@given(st.text(alphabet="*_[]1. \n)a-"))
def test_offsets_hold(text):
    assert all(new in (old, HIDDEN) for old, new in zip(text, without_markup(text), strict=True))
