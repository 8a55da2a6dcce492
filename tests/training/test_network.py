import numpy as np
import pytest

from ists.errors import ResourceError
from ists.paths import resources_folder
from ists.study.corpus import read_split
from ists.systems.model_file import shipped_word_pieces
from ists.systems.network.reading import TOKENIZER_FILE, Reader
from ists.training.examples import Example, gold_example, sentence_of
from tests.judgements import SENTENCES, write_deberta

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.slow

from ists.training import teacher  # noqa: E402
from ists.training.batches import EncodedPairs, chunk_members, gold_targets  # noqa: E402
from ists.training.distilling import pruned  # noqa: E402
from ists.training.encoder import FourBitEmbedding, in_four_bits  # noqa: E402
from ists.training.finishing import finish  # noqa: E402
from ists.training.fitting import link_loss  # noqa: E402
from ists.training.network import load_student  # noqa: E402
from ists.training.pretrained import pretrained_network  # noqa: E402

GOLD = read_split(resources_folder() / "sample", "images", "train")
TEXTS = [
    Example(sentence_of(a), sentence_of(b), context=context).texts
    for a, b, context in [
        (SENTENCES[0], "The nurse found boxes", "Who sold the boats?"),
        ("A dog", " ".join(SENTENCES[:22]), None),  # far enough for DeBERTa's wider buckets
        (SENTENCES[3], SENTENCES[4], None),
    ]
]
ALL = np.arange(len(TEXTS))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_deberta(tmp_path_factory.mktemp("deberta"), layers=4, heads=1, buckets=256)


@pytest.fixture
def tiny(folder, tmp_path):
    torch.manual_seed(0)
    network = pretrained_network(str(folder), tmp_path / TOKENIZER_FILE)[0]
    return network, Reader(tmp_path / TOKENIZER_FILE)


@torch.no_grad()
def test_our_encoder_computes_what_the_published_one_does(folder, tiny):
    network, reader = tiny
    published = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    for rows in (ALL, ALL[:1]):
        batch = EncodedPairs(TEXTS, reader).batch(rows)
        wanted = published(batch.pieces, batch.present.long(), output_hidden_states=True)
        error = network.encode(batch)[-1] - wanted.hidden_states[-1]
        assert error[batch.present].abs().max() < 1e-4
        assert (network(batch).stances[:, 0] - wanted.logits[:, [2, 0, 1]]).abs().max() < 0.1


def test_a_model_of_another_design_is_refused(tmp_path):
    with pytest.raises(ResourceError, match="not a DeBERTa-v3 entailment model"):
        pretrained_network(str(write_deberta(tmp_path)), tmp_path / "pieces.json")


@torch.no_grad()
def test_padding_changes_no_output(tiny):
    pairs = EncodedPairs(TEXTS, tiny[1])
    for network in (tiny[0], pruned(tiny[0], 1, 32)):
        alone, together = network(pairs.batch(ALL[2:])), network(pairs.batch(ALL))
        for name in ("stances", "marks", "similarity", "vectors"):
            assert torch.allclose(getattr(alone, name)[0], getattr(together, name)[2], atol=1e-4)


def test_four_bits_keep_a_table_and_its_special_pieces_exactly():
    table = torch.randn(300, 64, generator=torch.Generator().manual_seed(0))
    restored = FourBitEmbedding(in_four_bits(table))(torch.arange(300))
    assert (restored - table).norm() < 0.12 * table.norm()
    assert torch.allclose(restored[:4], table[:4], atol=1e-5)


@torch.no_grad()
def test_the_labels_of_swapped_pairs_are_the_swapped_labels(tiny):
    network, reader = tiny
    texts, rows, vectors = [TEXTS[0], TEXTS[2]], np.arange(2), torch.zeros(2, 2, 1)
    pairs, others = (
        EncodedPairs(texts, reader),
        EncodedPairs([(b, a, x) for a, b, x in texts], reader),
    )
    ahead, back = (teacher._read_both_ways(network, x, rows, vectors) for x in (pairs, others))
    for ours, theirs in zip(ahead.swapped(pairs.words[:, 0].max()), back, strict=True):
        assert torch.allclose(ours.float(), theirs.float(), atol=1e-2)


@torch.no_grad()
def gold_loss(network, reader):
    examples = list(map(gold_example, GOLD))
    batch = EncodedPairs([x.texts for x in examples], reader).batch(np.arange(len(GOLD)))
    starts, classes, _ = gold_targets(examples, batch)
    links = network.links(network(batch), batch, *chunk_members(starts, batch))
    return float(link_loss(links, classes).mean())


def test_the_teacher_learns_links_and_marks(tiny):
    network, reader = tiny
    reference, right, wrong = map(sentence_of, (SENTENCES[0], SENTENCES[0], "The nurse found it"))
    answers = [Example(right, reference, mark=1.0), Example(wrong, reference, mark=0.0)]
    before, gold = gold_loss(network, reader), list(map(gold_example, GOLD))
    teacher.train_teacher(network, reader, 10 * gold, 200 * answers, 0.001, 0)
    assert gold_loss(network, reader) < 0.5 * before
    marks = network(EncodedPairs([x.texts for x in answers], reader).batch(np.arange(2))).marks[
        :, 0
    ]
    assert marks[0] > 0 > marks[1]


def test_finishing_learns_the_links_and_holds_the_rest():
    weights = resources_folder() / "distilled" / "neural.safetensors"
    network = load_student(weights, shipped_word_pieces())
    reader = Reader(shipped_word_pieces() / TOKENIZER_FILE)
    batch = EncodedPairs(TEXTS, reader).batch(ALL[::2])
    start, before = network(batch), gold_loss(network, reader)
    torch.manual_seed(0)
    finish(network, reader, GOLD, 12, 0.02, 0)
    finished = network(batch)
    assert gold_loss(network, reader) < 0.8 * before
    assert torch.equal(finished.vectors, start.vectors)
    assert (finished.stances - start.stances).abs().max() < 0.5
    assert (finished.similarity - start.similarity).abs().max() < 0.15
