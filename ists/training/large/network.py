"""The large network: a pretrained entailment model, with heads for all else that it says."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from ists.errors import ResourceError
from ists.systems.deep.network import NETWORK_FILE
from ists.systems.deep.reading import SECOND_READER, TOKENIZER_FILE, load_reader
from ists.systems.neural.kinships import LEXICON_FILE, Lexicon
from ists.systems.neural.opinion import KINDS, STANCES
from ists.training.examples.example import Example
from ists.training.large.encoder import Encoder, Shape
from ists.training.layers.batches import Batch, collate
from ists.training.layers.graph import stored_weights
from ists.training.layers.heads import (
    WIDTH,
    Hints,
    LinkHead,
    StartHead,
    mean_by,
    word_likeness,
)
from ists.training.layers.pretrained import load_pretrained

# What the size limit leaves room for. Rarer words are spelt from these pieces.
VOCABULARY = 76_000
# The similarity is learnt around this middle and in this unit.
MIDDLE, UNIT = 3.0, 1.25

_WEIGHTS, _SHAPE = "network.safetensors", "shape.json"


class Outputs(NamedTuple):
    """Logits and states for a batch."""

    stances: Tensor  # of A to B
    similarity: Tensor
    mark: Tensor
    changes: Tensor  # for A's words and then B's: that the meaning changes there, and each kind
    a: Tensor
    b: Tensor
    embedded: Tensor


class LargeNetwork(nn.Module):
    def __init__(self, encoder: Encoder, folder: Path) -> None:
        """`folder` has the tokenizer and the lexicon."""
        super().__init__()
        size = encoder.shape.size
        self.reader, (first, last, _) = load_reader(folder, Lexicon.load(folder))
        self.frame = ([first], [last], (), [last])
        self.encoder = encoder
        self.pool, self.stances = nn.Linear(size, size), nn.Linear(size, len(STANCES))
        self.hints, self.starts, self.links = Hints(size), StartHead(size), LinkHead(size)
        self.whole = nn.Linear(2 * size, WIDTH)
        self.scores = nn.Linear(WIDTH + len(STANCES), 2)
        self.word, self.setting = nn.Linear(size, WIDTH), nn.Linear(size, WIDTH)
        self.changes = nn.Linear(WIDTH, 1 + len(KINDS))
        with torch.no_grad():  # at first a mark follows the entailment, and few words change
            self.scores.weight[1, WIDTH:] = torch.tensor([-0.15, 0.25, -0.1])
            self.changes.bias[0] = -4

    def batch(self, examples: Sequence[Example]) -> Batch:
        return collate(examples, self.reader, self.frame).to(self.hints.kin.device)

    def forward(self, batch: Batch) -> Outputs:
        embedded = self.encoder.embedded(batch.pieces)
        states = self.encoder(embedded, self.hints(batch), batch.present)
        first, mean = states[:, 0], mean_by(batch.present[:, None].float(), states)[:, 0]
        stances = self.stances(functional.gelu(self.pool(first)))
        whole = functional.gelu(self.whole(torch.cat([first, mean], 1)))
        similarity, mark = self.scores(torch.cat([whole, stances], 1)).unbind(1)
        a, b = mean_by(batch.words_a, states), mean_by(batch.words_b, states)
        words = functional.gelu(self.word(torch.cat([a, b], 1)) + self.setting(first)[:, None])
        return Outputs(stances, similarity, mark, self.changes(words), a, b, embedded)

    def link_logits(self, out: Outputs, batch: Batch, count: int) -> Tensor:
        """For the first `count` examples of the batch."""
        some = Batch(*(getattr(batch, field.name)[:count] for field in fields(batch)))
        likeness = word_likeness(out.embedded[:count], some)
        logits: Tensor = self.links(out.a[:count], out.b[:count], likeness, some)[0]
        return logits

    def save(self, folder: Path) -> None:
        weights = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
        save_file(weights, folder / _WEIGHTS)
        (folder / _SHAPE).write_text(json.dumps(asdict(self.encoder.shape)), encoding="utf-8")


def pretrained_network(name: str, lexicon: Lexicon, folder: Path) -> LargeNetwork:
    """From a pretrained entailment model. The files that it reads with are put into `folder`."""
    tokenizer, published = load_pretrained(name, "AutoModelForSequenceClassification")
    labels = {label.lower(): n for n, label in published.config.id2label.items()}
    if set(labels) != set(STANCES):
        raise ResourceError(f"{name} does not judge entailment. Name a model that does.")
    content = json.loads(tokenizer.backend_tokenizer.to_str())
    pieces = [[piece, round(score, 2)] for piece, score in content["model"]["vocab"][:VOCABULARY]]
    content["model"]["vocab"] = pieces
    content |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    (folder / TOKENIZER_FILE).write_text(text, encoding="utf-8")
    lexicon.save(folder)

    network = LargeNetwork(Encoder.of(published.base_model, len(pieces)), folder)
    network.pool.load_state_dict(published.pooler.dense.state_dict())
    order, last = [labels[stance] for stance in STANCES], published.classifier.state_dict()
    network.stances.load_state_dict({part: values[order] for part, values in last.items()})
    return network


def network_in_model(model: Path, folder: Path) -> LargeNetwork:
    """That of a `deep` model, read back from its 8-bit weights so that it can be trained on."""
    shutil.copyfile(model / TOKENIZER_FILE, folder / TOKENIZER_FILE)
    shutil.copyfile(model / SECOND_READER / LEXICON_FILE, folder / LEXICON_FILE)
    graph = onnx.load(model / NETWORK_FILE).graph
    stored: dict[str, Any] = stored_weights(graph)
    packed = next(x for x in stored.values() if x.dtype == np.uint8 and x.ndim == 2)
    stored["encoder.steps"] = np.stack([packed >> 4, packed & 15], 2).reshape(len(packed), -1)
    heads = [x.i for node in graph.node for x in node.attribute if x.name == "num_heads"]
    inner, buckets = (
        len(stored["encoder.layers.0.widen.bias"]),
        len(stored["encoder.positions"]) // 2,
    )
    shape = Shape(len(packed), 2 * packed.shape[1], heads[0], inner, len(heads), buckets)
    network = LargeNetwork(Encoder(shape), folder)
    network.load_state_dict({name: torch.tensor(stored[name]) for name in network.state_dict()})
    return network


def load_network(folder: Path) -> LargeNetwork:
    shape = Shape(**json.loads((folder / _SHAPE).read_text(encoding="utf-8")))
    network = LargeNetwork(Encoder(shape), folder)
    network.load_state_dict(load_file(folder / _WEIGHTS))
    return network.eval()
