import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count, cycle, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.alignment import RELATIONS, Chunk, Pair, Sentence
from ists.errors import ModelError, PairError
from ists.paths import data_folder, resources_folder
from ists.study.corpus import read_split
from ists.systems.network.graph import OnnxNetwork
from ists.systems.network.reading import PIECES_FILE
from ists.systems.network.runtime import usable_threads
from ists.systems.neural import load

WORDS = st.sampled_from(
    ["the", "dog", "dogs", "bit", "was", "by", "not", "5", "nine", ".", "rose", "fell", "[SEP]"]
)
SENTENCES = st.lists(WORDS | st.text(min_size=1, max_size=6), min_size=1, max_size=12)


def pair(a, b, name="1"):
    return Pair(name, Sentence(tuple(a.split())), Sentence(tuple(b.split())))


@pytest.fixture(scope="module")
def gold():
    return read_split(resources_folder() / "sample", "images", "train")


@pytest.fixture(scope="module")
def unchunked(gold):
    return [pair(x.a.text, x.b.text, x.id) for x in gold]


@given(SENTENCES, SENTENCES)
def test_any_tokens_give_a_valid_alignment_that_swapping_only_mirrors(aligner, a, b):
    a, b = Sentence(tuple(a)), Sentence(tuple(b))
    forward, backward = aligner.align([Pair("1", a, b), Pair("1", b, a)])
    assert backward == forward.mirrored()
    assert 0 <= forward.similarity <= 5
    for side, linked in ((forward.a, "a"), (forward.b, "b")):
        everywhere = list(range(len(side.tokens)))
        assert [n for chunk in side.chunks for n in chunk.positions] == everywhere
        used = [n for link in forward.links for n in getattr(link, linked)]
        assert len(used) == len(set(used)) and set(used) <= set(everywhere)
    for link in forward.links:
        assert link.relation in RELATIONS and 0 <= link.confidence <= 1
        assert (link.score == 5) == (link.relation == "EQUI")


@pytest.mark.slow
@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_result_does_not_depend_on_the_batch_or_the_threads(
    aligner, unchunked, monkeypatch, threads
):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    alone = [next(aligner.align([one])) for one in unchunked]
    assert list(aligner.align(unchunked * 4)) == alone * 4
    assert list(aligner.align(unchunked[::-1])) == alone[::-1]


@pytest.mark.slow
def test_pairs_of_any_length_have_the_same_bits_in_any_company(shipped, gold):
    rng, tokens = random.Random(0), [token for x in gold for token in x.a.tokens]
    sizes = [rng.choice([1, 2, 3, 8, 9, 10, 28, 29, 30, 70]) for _ in range(240)]
    sides = [Sentence(tuple(rng.sample(tokens, size))) for size in sizes]
    pairs, network = (
        list(zip(sides[::2], sides[1::2], cycle([None, None, "Why?"]))),
        OnnxNetwork(shipped),
    )
    for both, together in zip(pairs, network.read(pairs), strict=True):
        (alone,) = network.read([both])
        np.testing.assert_equal(tuple(together), tuple(alone))


def test_two_words_that_it_cannot_read_are_not_taken_for_one(aligner):
    other, same = aligner.align([pair("Order a 🍕 now", f"Order a {x} now") for x in "🚕🍕"])
    assert other.judgement.verdict == "conflict" and other.findings[0][1:] == ((2,), (2,))
    assert same.judgement.verdict == "same"


def test_given_chunks_are_kept_and_links_are_made_of_them(aligner, gold):
    for wanted, found in zip(gold, aligner.align(x.pair for x in gold), strict=True):
        assert (found.id, found.a, found.b) == (wanted.id, wanted.a, wanted.b)
    words = Sentence(("a", "red", "bus", "stops"), tuple(Chunk(n, n + 1) for n in range(4)))
    (found,) = aligner.align([Pair("1", words, Sentence(("a", "red", "bus", "stops")))])
    assert found.a.chunks == words.chunks and len(found.b.chunks) < 4


def test_tokens_between_given_chunks_become_chunks(aligner):
    gapped = Sentence(("well", ",", "dogs", "bark", "loudly"), (Chunk(2, 3), Chunk(3, 4)))
    (found,) = aligner.align([Pair("1", gapped, Sentence(("dogs", "bark")))])
    assert [(c.start, c.end) for c in found.a.chunks] == [(0, 2), (2, 3), (3, 4), (4, 5)]


def test_it_reads_only_a_little_ahead(aligner, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    numbers = count()
    endless = (pair(f"gate {n} is open", "the gate is shut", str(n)) for n in numbers)
    assert [x.id for x in islice(aligner.align(endless), 3)] == ["0", "1", "2"]
    assert next(numbers) < 1000


@pytest.mark.slow
def test_400_tokens_a_side_are_aligned_to_the_end(aligner, gold):
    tokens = [token for x in gold for token in x.a.tokens][:396]
    a, b = (Sentence((*tokens, "near", "the", "old", last)) for last in ("lighthouse", "windmill"))
    (found,) = aligner.align([Pair("1", a, b)])
    assert any(399 in link.a and 399 in link.b for link in found.links)
    assert found.judgement.a.vector != found.judgement.b.vector and found.similarity < 5


@pytest.mark.parametrize("before", [0, 2, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("text", "code"), [("", "empty"), ("word " * 1400, "too_long")])
def test_a_refused_pair_raises_in_its_turn(aligner, monkeypatch, before, text, code):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    before = before if aligner.name.startswith("neural") else min(before, 20)  # past its window
    good = pair("a dog barks", "a dog sleeps")
    results = aligner.align([*[good] * before, pair("a dog", text), good])
    assert len(list(islice(results, before))) == before
    with pytest.raises(PairError) as refusal:
        next(results)
    assert refusal.value.code == code


def test_no_pairs_give_no_alignments(aligner):
    assert list(aligner.align([])) == []


def test_identical_sentences_score_five_with_only_equi_links(aligner):
    (found,) = aligner.align([pair(*["It is not what it is not ."] * 2)])
    assert found.similarity == 5
    assert found.links and all(k.relation == "EQUI" and k.a == k.b for k in found.links)


def test_annotation_is_passed_through(aligner):
    plain = pair("dogs bark", "cats purr")
    annotated = replace(plain, a=replace(plain.a, words=()))
    assert next(aligner.align([annotated])).a.words == ()


@pytest.mark.parametrize(("setting", "wanted"), [("1", {1}), ("6", {6}), ("4,2", {1, 2, 3, 4})])
def test_threads_follow_omp_num_threads(monkeypatch, setting, wanted):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert usable_threads() in wanted


def test_threads_keep_within_the_cores_that_joblib_counts(monkeypatch):
    """It reads a container's quota. The variable lowers the same count."""
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert usable_threads() == 1


def test_the_shipped_models_share_their_word_pieces_and_fit_in_50_megabytes():
    files = [
        x for name in ("deep", "neural", "word_pieces") for x in (data_folder() / name).iterdir()
    ]
    assert [x.parent.name for x in files if x.name == PIECES_FILE] == ["word_pieces"]
    assert sum(path.stat().st_size for path in files) <= 50_000_000


def test_a_copy_of_a_shipped_model_refuses_other_word_pieces(shipped, tmp_path):
    folder = shutil.copytree(shipped, tmp_path / "model")
    assert load(folder).name == load(shipped).name
    (folder / PIECES_FILE).write_bytes(b"other")
    with pytest.raises(ModelError, match="damaged"):
        load(folder)


def test_a_graph_of_another_version_is_refused(shipped, tmp_path):
    folder = shutil.copytree(shipped, tmp_path / "model")
    content = json.loads((folder / "model.json").read_text())
    content["settings"]["graph_version"] += 1
    (folder / "model.json").write_text(json.dumps(content))
    with pytest.raises(ModelError, match="Upgrade ists"):
        load(folder)


def test_running_it_imports_no_heavy_library():
    code = "import sys, ists; ists.compare('a dog barks', 'a cat purrs'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "transformers", "spacy", "nltk", "scipy", "pandas", "sklearn"}
