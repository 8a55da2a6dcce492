"""The exported graph against torch, on small networks with random weights and the shipped ones."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import onnx  # noqa: E402
from safetensors.torch import load_file  # noqa: E402

from ists.alignment import Chunk, Sentence  # noqa: E402
from ists.systems.model_file import shipped_models, shipped_word_pieces  # noqa: E402
from ists.systems.network import graph as runtime  # noqa: E402
from ists.systems.network.inputs import encode  # noqa: E402
from ists.systems.network.reading import PIECES_FILE, TOKENIZER_FILE, Reader  # noqa: E402
from ists.training.encoder import EncoderShape, FourBitEmbedding  # noqa: E402
from ists.training.export import _in_8_bits, export_network, network_in_model  # noqa: E402
from ists.training.network import Batch, Network  # noqa: E402
from tests.jitter import unjittered_read  # noqa: E402

pytestmark = pytest.mark.slow

PIECES = shipped_word_pieces()
TEXTS = [
    ("Rain", "Snow", None),
    ("The tenant pays the rent weekly .", "Rent is paid by the landlord .", None),
    # As many pieces as the last, in other numbers of words, so the two share a padded call.
    ("The tenant pays .", "Rent is paid by the landlord in the spring .", None),
    ("Photosynthesis", "Plants make sugar from sunlight", "How do plants get their food?"),
    ("a dog barks at the old gate and " * 20, "the old dog sleeps", None),
]


def chunked(text):
    """In twos, so that a doubtful boundary can't change the shape of what is compared."""
    tokens = tuple(text.split())
    starts = range(0, len(tokens), 2)
    return Sentence(tokens, tuple(Chunk(n, min(n + 2, len(tokens))) for n in starts))


def in_torch(network, a, b, context):
    """The network's own `forward`, in floats."""
    pair = encode(Reader(PIECES / TOKENIZER_FILE), a, b, context)
    pieces, rows = torch.tensor([pair.pieces]), [torch.tensor(x).view(-1, 4) for x in pair.rows]
    places = torch.arange(pieces.shape[1])
    words = [((x[:, :1] <= places) & (places < x[:, 1:2])).float()[None] for x in rows]
    same = (rows[0][:, 2:3] == rows[1][:, 2]).float()[None]
    batch = Batch(pieces, torch.ones_like(pieces), *words, same)
    chunks = [
        torch.tensor([[[n in c.positions for n in range(len(x.tokens))] for c in x.chunks]]).float()
        for x in (a, b)
    ]
    with torch.no_grad():
        logits = network(batch)
        return logits, network.links(logits, batch, *chunks).softmax(-1).flatten(0, 2)


def assert_alike(network, folder, tolerance):
    """Each output's mean error is within a share of its own spread over the pairs."""
    pairs = [(chunked(a), chunked(b), context) for a, b, context in TEXTS]
    graph = runtime.OnnxNetwork(folder)
    found = list(unjittered_read(graph, pairs))
    logits, classes = zip(*(in_torch(network, *pair) for pair in pairs), strict=True)
    wanted = {
        name: [getattr(x, name)[0] for x in logits]
        for name in ("similarity", "stances", "marks", "changes")
    }
    wanted["vectors"] = [torch.nn.functional.normalize(x.vectors[0], dim=-1) for x in logits]
    for name, values in (wanted | {"classes": classes}).items():
        ours = np.concatenate([np.ravel(getattr(x, name)) for x in found])
        theirs = np.concatenate([x.numpy().ravel() for x in values])
        assert np.abs(ours - theirs).mean() < tolerance * theirs.std(), name

    unchunked = unjittered_read(
        graph, [(Sentence(a.tokens), Sentence(b.tokens), x) for a, b, x in pairs]
    )
    for outputs, one in zip(unchunked, logits, strict=True):
        middle, odds = len(outputs.a.tokens), one.starts[0].numpy()
        starts = {x.start for x in outputs.a.chunks} | {middle + x.start for x in outputs.b.chunks}
        sure = {*np.flatnonzero(abs(odds) > odds.std() / 2)} - {0, middle}
        assert sure & starts == {n for n in sure if odds[n] > 0}


@pytest.mark.parametrize("plain", [False, True])
def test_every_output_is_that_of_torch_and_the_weights_come_back(plain, tmp_path):
    torch.manual_seed(0)
    network = Network(
        EncoderShape(384, 2, 64, 3, plain), FourBitEmbedding(load_file(PIECES / PIECES_FILE))
    )
    with torch.no_grad():  # these start at or near zero, where no fault would show
        for weights in (network.positions, network.hints.weight, network.scores.weight):
            weights.normal_(std=0.5)
    export_network(network.eval(), PIECES, tmp_path)
    rounded = network_in_model(tmp_path)
    assert_alike(rounded, tmp_path, 0.1)
    restored = rounded.state_dict()
    for name, weights in network.state_dict().items():
        if not (plain and name == "positions"):  # which plain layers never read
            assert (restored[name] - weights).abs().max() <= weights.abs().max() / 127, name


KNOWN_FAILURE = pytest.mark.xfail(
    raises=AssertionError,
    reason="8-bit activations move deep's similarity and marks too far, most on photosynthesis",
)


@pytest.mark.parametrize("system", [pytest.param("deep", marks=KNOWN_FAILURE), "neural"])
def test_a_shipped_graph_computes_what_its_weights_do_in_torch(system):
    folder = shipped_models()[system]
    assert_alike(network_in_model(folder), folder, 0.1)


def test_deep_s_graph_differs_from_torch_only_by_rounding_its_activations():
    folder = shipped_models()["deep"]
    assert_alike(_in_8_bits(network_in_model(folder), PIECES).network, folder, 0.1)


@pytest.mark.parametrize("system", ["deep", "neural"])
def test_no_product_can_saturate_on_processors_without_vnni(system):
    graph = onnx.load(shipped_models()[system] / runtime.NETWORK_FILE).graph
    stored = [onnx.numpy_helper.to_array(x) for x in graph.initializer]
    matrices = [x.astype(int) for x in stored if x.dtype == np.int8]
    assert len(matrices) > 40
    assert 2 * 255 * max(abs(matrix).max() for matrix in matrices) < 2**15
