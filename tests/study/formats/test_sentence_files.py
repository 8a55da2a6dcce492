import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.alignment import Sentence
from ists.errors import FormatError
from ists.study.formats.sentence_files import (
    ScoredPair,
    parse_chunked,
    read_lines,
    read_pairs,
    read_sts,
    with_chunks_of,
)
from tests.sentences import format_chunked


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[ the path ] [is not ] [ closed ]", "[ the path ] [ is not ] [ closed ]"),
        ("[ it ] has no gaps [ here ]", "[ it ] [ has no gaps ] [ here ]"),
        ("[ a [ b ] c ] [ d", "[ a ] [ b ] [ c ] [ d ]"),
    ],
)
def test_stray_and_missing_brackets_do_no_harm(line, expected):
    assert format_chunked(parse_chunked(line)) == expected


@given(st.text("ab[] ", max_size=30))
def test_chunks_cover_every_token_once(line):
    sentence = parse_chunked(line)
    covered = [i for chunk in sentence.chunks for i in chunk.positions]
    assert covered == list(range(len(sentence.tokens)))


def test_chunks_carry_over_to_other_tokens():
    sentence = Sentence(("the", "path", ",", "is", "closed"))
    moved = with_chunks_of(sentence, parse_chunked("[ the path, ] [ is ] [ closed ]"))
    assert format_chunked(moved) == "[ the path , ] [ is ] [ closed ]"


@pytest.mark.parametrize(
    ("second", "cause"),
    [("x\n", "1 sentences and .* has 2"), ("\ny\n", "line 1: .*empty"), ("x " * 401, "over 400")],
)
def test_sentence_files_that_do_not_pair_up_are_refused(tmp_path, second, cause):
    (tmp_path / "a.txt").write_text("one\ntwo\n")
    (tmp_path / "b.txt").write_text(second)
    with pytest.raises(FormatError, match=f"b.txt.*{cause}"):
        read_pairs(tmp_path / "a.txt", tmp_path / "b.txt", chunked=False)


def test_sts_files_keep_quotes_and_unscored_rows(tmp_path):
    path = tmp_path / "x.tsv"
    path.write_text('score\ta\tb\n4,5\t"open\tshut\n\n\tNA\tnull\n')
    assert read_sts(path) == [
        ScoredPair("2", '"open', "shut", 4.5),
        ScoredPair("4", "NA", "null", None),
    ]
    path.write_text("3\tone\ttwo\nnan\tone\ttwo\n")
    with pytest.raises(FormatError, match="line 2"):
        read_sts(path)


def test_sentence_files_are_decoded_as_tables_are(tmp_path):
    line = "Москва является столицей России и крупнейшим городом страны"
    (tmp_path / "saved.txt").write_bytes(line.encode("cp1251"))
    assert read_lines(tmp_path / "saved.txt") == [line]
