"""Finding the columns of text, and the words in exported markup."""

import pytest

from ists.errors import FormatError
from ists.tables.cells import plain_text
from ists.tables.columns import find_texts
from ists.tables.table import Table

ONE, TWO = "A man is walking his dog", "A dog runs in the park"


def text_columns(table, a=None, b=None):
    (first,), second, _ = find_texts(table, [a] if a else [], b, None)
    return first, second


def table(columns, row):
    return Table("pairs.csv", columns, iter([row]), 1, [str] * len(columns))


@pytest.mark.parametrize(
    ("columns", "row", "found"),
    [
        (["Sentence 2", "note", "SENTENCE_1"], [ONE, ONE, TWO], (2, 0)),
        (["id", "text_a", "text_b"], ["1", "cat", "dog"], (1, 2)),
        (["Student answer", "question", "Reference"], [ONE, ONE, TWO], (2, 0)),
        (["id", "mine", "label", "yours"], ["1", ONE, "same", TWO], (1, 3)),
        (["mine", "yours"], ["cat", "dog"], (0, 1)),
        (["source", "target", "mine", "yours"], ["en", "fr", ONE, TWO], (2, 3)),
        (["mine", "yours", "ists_explanation"], [ONE, TWO, ONE], (0, 1)),
    ],
)
def test_plain_columns_are_found(columns, row, found):
    assert text_columns(table(columns, row)) == found


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        (["mine", "yours", "theirs"], [ONE, TWO, ONE]),
        (["text1", "text2", "text3"], [ONE, TWO, ONE]),
        (["id", "mine"], ["x1", ONE]),
        (["mine"], [ONE]),
    ],
)
def test_otherwise_the_columns_are_listed(columns, row):
    with pytest.raises(FormatError) as raised:
        text_columns(table(columns, row))
    assert all(name in str(raised.value) for name in [*columns, ONE])


def test_a_third_column_of_mostly_short_answers_is_a_rival():
    rows = [[ONE, TWO, answer] for answer in ("6", "8", "Six", "It has six legs")]
    with pytest.raises(FormatError, match="isn't plain"):
        text_columns(Table("quiz.csv", ["why", "what", "how"], iter(rows), 4, [str] * 3))


def test_columns_are_named_in_any_case_or_by_number():
    three = table(["Mine", "Your text", "theirs"], [ONE, TWO, ONE])
    assert text_columns(three, "your_text ", "1") == (1, 0)
    with pytest.raises(FormatError, match="Did you mean 'theirs'"):
        text_columns(three, "Mine", "thiers")


def test_naming_one_column_is_enough_when_one_other_is_left():
    assert text_columns(table(["a", "b"], [ONE, TWO]), "b") == (1, 0)


@pytest.mark.parametrize(
    ("exported", "words"),
    [
        ('<p dir="ltr" style="color: red;">It <b>melts</b>.&nbsp;</p>', "It melts."),
        ("<p>One</p><p>Two<br>Three</p>", "One\nTwo\nThree"),
        ("<ul><li>light</li><li>water</li></ul>", "light\nwater"),
        ("<p>H<sub>2</sub>O and 10<sup>3</sup></p>", "H2O and 10^3"),
        ("<p>x &lt; 5 &amp; y < 3, &lt;b&gt;</p>", "x < 5 & y < 3, <b>"),
        ("<!--StartFragment--><span>It melts</span><o:p></o:p>", "It melts"),
        ("<p><br></p>", ""),
        ("It&#39;s salt &amp; water", "It's salt & water"),
    ],
)
def test_markup_gives_its_words(exported, words):
    assert plain_text(exported) == words


@pytest.mark.parametrize(
    "text",
    ["x < 5 and y > 3", "a<b and c>d", "List<int> x", "Use the <p> tag", "R&D; a&copy=2", " <3  "],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_text(text) == text


def test_a_column_of_lists_is_not_compared_as_their_json():
    with pytest.raises(FormatError, match="'b' holds lists or objects"):
        text_columns(table(["a", "b"], [ONE, TWO.split()]))
