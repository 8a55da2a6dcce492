import shutil

import numpy as np
import pytest

torch = pytest.importorskip("torch")
onnx = pytest.importorskip("onnx")

from ists.corpus import read_split  # noqa: E402
from ists.paths import resources_folder  # noqa: E402
from ists.systems.neural.network import NETWORK_FILE, Network, load_reader  # noqa: E402
from ists.systems.neural.training.batches import collate  # noqa: E402
from ists.systems.neural.training.examples import Example  # noqa: E402
from ists.systems.neural.training.export import write_network  # noqa: E402
from ists.systems.neural.training.student_files import student_in_model  # noqa: E402


@pytest.fixture(scope="module")
def student(shipped):
    return student_in_model(shipped)


def run(folder, pairs):
    network = Network(folder)
    prepared = [network.prepare(*pair) for pair in pairs]
    return list(network.unpack(prepared, network.run(network.pack(prepared))))


@pytest.fixture(scope="module")
def pairs():
    gold = read_split(resources_folder() / "sample", "headlines", "test")
    return [[type(side)(side.tokens) for side in (x.a, x.b)] for x in gold]


def test_the_graph_computes_what_the_torch_network_does(shipped, student, pairs):
    verdicts = run(shipped, pairs)
    reader, first, last = load_reader(shipped)
    with torch.no_grad():
        opinion = student(
            collate([Example(v.a, v.b) for v in verdicts], reader, ([first], [last]) * 2)
        )
    gaps, same_starts = [], []
    for n, verdict in enumerate(verdicts):
        wanted = opinion.classes[n, : len(verdict.a.chunks), : len(verdict.b.chunks)].softmax(-1)
        gaps += np.abs(wanted.flatten(0, 1).numpy() - verdict.classes).sum(axis=1).tolist()
        starts = {chunk.start for chunk in verdict.b.chunks}
        logits = opinion.starts[1][n, : len(verdict.b.tokens)].tolist()
        same_starts += [(logit > 0) == (i in starts) for i, logit in enumerate(logits) if i]
    # What is left is the rounding of activations to 8 bits.
    assert np.mean(gaps) < 0.02 and np.mean(same_starts) > 0.97
    assert np.abs(opinion.similarity.numpy() - [v.similarity for v in verdicts]).mean() < 0.06


def test_a_model_read_back_and_exported_again_says_the_same(shipped, student, pairs, tmp_path):
    folder = shutil.copytree(shipped, tmp_path / "model")
    write_network(student, folder / NETWORK_FILE)
    for before, after in zip(run(shipped, pairs), run(folder, pairs), strict=True):
        assert after.similarity == pytest.approx(before.similarity, abs=0.05)


def test_no_product_can_saturate_on_processors_without_vnni(shipped):
    (loop,) = (n for n in onnx.load(shipped / NETWORK_FILE).graph.node if n.op_type == "Loop")
    body = loop.attribute[0].g
    names = {node.input[1] for node in body.node if node.op_type == "DynamicQuantizeMatMul"}
    matrices = [onnx.numpy_helper.to_array(x) for x in body.initializer if x.name in names]
    assert len(matrices) > 20
    assert 2 * 255 * max(np.abs(matrix.astype(int)).max() for matrix in matrices) < 2**15
