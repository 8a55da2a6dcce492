import shutil
from functools import partial
from itertools import cycle

import numpy as np
import pytest

torch = pytest.importorskip("torch")
onnx = pytest.importorskip("onnx")

from ists.alignment import Sentence  # noqa: E402
from ists.corpus import read_split  # noqa: E402
from ists.paths import resources_folder  # noqa: E402
from ists.systems.model_file import shipped_models  # noqa: E402
from ists.systems.neural.network import NETWORK_FILE, Network, load_reader  # noqa: E402
from ists.training.examples.example import Example  # noqa: E402
from ists.training.layers.batches import collate  # noqa: E402
from ists.training.small.export import write_network  # noqa: E402
from ists.training.small.files import network_in_model  # noqa: E402


@pytest.fixture(scope="module")
def shipped():
    return shipped_models()["neural"]


@pytest.fixture(scope="module")
def network(shipped, tmp_path_factory):
    """It rounds the inputs of its linear layers to 8 bits, as the graph does."""
    network = network_in_model(shipped, tmp_path_factory.mktemp("small"))
    for name, (low, high) in network.ranges.items():
        network.get_submodule(name).register_forward_pre_hook(partial(rounded, low, high))
    return network


def rounded(low, high, _, inputs):
    step = (high - low) / 255
    return (inputs[0].clamp(low, high) / step).round() * step


def batch_of(folder, chunked, pairs):
    reader, first, last = load_reader(folder)
    return collate(
        [Example(x.a, x.b, context=pair[2]) for x, pair in zip(chunked, pairs, strict=True)],
        reader,
        ([first], [last]) * 2,
    )


def run(folder, pairs):
    return list(Network(folder).read(pairs))


@pytest.fixture(scope="module")
def pairs():
    gold = read_split(resources_folder() / "sample", "headlines", "test")
    contexts = cycle([None, "What happened today?", "World news"])
    return [(Sentence(x.a.tokens), Sentence(x.b.tokens), next(contexts)) for x in gold]


def test_the_graph_computes_what_the_torch_network_does(shipped, network, pairs):
    verdicts = run(shipped, pairs)
    with torch.no_grad():
        opinion = network(batch_of(shipped, verdicts, pairs))
    gaps, same_starts = [], []
    for n, verdict in enumerate(verdicts):
        wanted = opinion.classes[n, : len(verdict.a.chunks), : len(verdict.b.chunks)].softmax(-1)
        gaps += np.abs(wanted.flatten(0, 1).numpy() - verdict.classes).sum(axis=1).tolist()
        starts = {chunk.start for chunk in verdict.b.chunks}
        logits = opinion.starts[1][n, : len(verdict.b.tokens)].tolist()
        same_starts += [(logit > 0) == (i in starts) for i, logit in enumerate(logits) if i]
    # What is left comes from values that lie on the edge between two steps.
    assert np.mean(gaps) < 0.02 and np.mean(same_starts) > 0.97
    assert np.abs(opinion.similarity.numpy() - [v.similarity for v in verdicts]).mean() < 0.06


def test_the_graph_judges_as_the_torch_network_does(shipped, network, pairs):
    opinions = [verdict.opinion for verdict in run(shipped, pairs)]
    with torch.no_grad():
        said = network(batch_of(shipped, opinions, pairs)).meaning
    for name in ("stances", "marks"):
        found = np.array([getattr(x, name) for x in opinions])
        assert np.abs(getattr(said, name).numpy() - found).mean() < 0.1 * found.std()
    wanted = [
        row
        for x, a, b in zip(opinions, said.changes_a, said.changes_b, strict=True)
        for row in (*a[: len(x.a.tokens)].tolist(), *b[: len(x.b.tokens)].tolist())
    ]
    found = np.concatenate([x.changes for x in opinions])
    assert np.abs(found - wanted).mean() < 0.1 * found.std()


def test_a_model_read_back_and_exported_again_says_the_same(shipped, network, pairs, tmp_path):
    folder = shutil.copytree(shipped, tmp_path / "model")
    write_network(network, folder / NETWORK_FILE)
    for before, after in zip(run(shipped, pairs), run(folder, pairs), strict=True):
        assert after.similarity == pytest.approx(before.similarity, abs=0.05)


def test_no_product_can_saturate_on_processors_without_vnni(shipped):
    graph = onnx.load(shipped / NETWORK_FILE).graph
    names = {node.input[1] for node in graph.node if node.op_type == "MatMulIntegerToFloat"}
    matrices = [onnx.numpy_helper.to_array(x) for x in graph.initializer if x.name in names]
    assert len(matrices) > 20
    assert 2 * 255 * max(np.abs(matrix.astype(int)).max() for matrix in matrices) < 2**15
