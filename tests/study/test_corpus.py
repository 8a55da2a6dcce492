import shutil

import pytest

from ists.alignment import Alignment, Sentence
from ists.errors import FormatError
from ists.study.corpus import (
    chunk_names,
    read_split,
    sentence_scores,
    tokenised,
    without_sentences_of,
)
from ists.study.fetch.corpora import CorpusSource
from ists.study.formats.sentence_files import ScoredPair

TEST = [Alignment("7", Sentence(("A", "ferry", "left", ".")), Sentence(("It", "sank")), ())]


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(CorpusSource("sample").folder, tmp_path / "corpus")


def test_without_chunk_files_the_links_give_the_chunks(corpus):
    for name in chunk_names("images", "test"):
        (corpus / name).unlink()
    for gold in read_split(corpus, "images", "test"):
        for link in gold.links:
            whole = [i for c in gold.a.chunks if c.start in link.a for i in c.positions]
            assert whole == sorted(link.a)


def test_a_chunk_file_in_another_order_is_refused(corpus):
    path = corpus / chunk_names("headlines", "test")[0]
    path.write_text("\n".join(reversed(path.read_text().splitlines())))
    with pytest.raises(FormatError, match=r"sent1.chunk.txt, line 1: this is not the sentence"):
        read_split(corpus, "headlines", "test")


@pytest.mark.slow
def test_the_public_corpus_reads_whole_despite_its_quirks(mirror):
    source = CorpusSource("semeval")
    sizes = [len(read_split(mirror, d, s)) for d in source.domains() for s in ("train", "test")]
    assert sizes == [756, 375, 750, 375, 330, 344]


def test_the_sentence_data_is_the_papers():
    source = CorpusSource("semeval")
    assert [source.sentence_file(domain) for domain in source.domains()] == [
        "sts/2013/headlines.test.tsv",
        "sts/2014/images.test.tsv",
        None,
    ]


def test_test_sentences_are_dropped_whatever_their_case_and_punctuation():
    scored = [ScoredPair("1", "x", "a Ferry left!", 1.0), ScoredPair("2", "x", "A ferry", 2.0)]
    assert [pair.id for pair in without_sentences_of(tokenised(scored), TEST)] == ["2"]


def test_sentence_scores_are_found_in_either_order():
    assert sentence_scores(TEST, [ScoredPair("1", "It sank.", "A ferry left.", 2.5)]) == {"7": 2.5}
