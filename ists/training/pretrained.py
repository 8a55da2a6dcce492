"""Pretrained models, by their name on the Hugging Face hub or from a folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ists.errors import ResourceError
from ists.systems.network.labels import STANCES
from ists.training.encoder import BUCKETS, HEAD_SIZE, EncoderShape
from ists.training.network import Network

# DeBERTa-v3's pieces are in order of frequency, and English seldom needs the later ones.
_VOCABULARY = 76_000
_PUBLISHED_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}


def load_pretrained(name: str, kind: str = "AutoModel") -> tuple[Any, Any]:
    """The tokenizer and the encoder, with a head only if transformers' `kind` asks for one."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = getattr(transformers, kind).from_pretrained(name, use_safetensors=True)
        return tokenizer, model.float()
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The model {name} can't be loaded ({str(error).splitlines()[0]}). Check its name "
            "and the connection to huggingface.co, or name a folder that holds it."
        ) from error


def sentence_vectors(
    tokenizer: Any, encoder: Any, texts: Sequence[str], max_pieces: int | None = None
) -> Tensor:
    """A sentence encoder's mean-pooled vectors, of length 1."""
    inputs = tokenizer(
        texts, padding=True, truncation=True, max_length=max_pieces, return_tensors="pt"
    )
    inputs = inputs.to(encoder.device)
    summed = (encoder(**inputs)[0].float() * inputs["attention_mask"][..., None]).sum(1)
    return nn.functional.normalize(summed)


@torch.no_grad()
def pretrained_network(name: str, tokenizer_file: Path) -> tuple[Network, Tensor]:
    """A network and its embeddings from a DeBERTa-v3 entailment model. It writes the tokenizer."""
    tokenizer, published = load_pretrained(name, "AutoModelForSequenceClassification")
    config = published.config
    labels = {label.lower(): n for n, label in config.id2label.items()}
    size, heads = config.hidden_size, config.num_attention_heads
    is_deberta = getattr(config, "position_buckets", 0) == BUCKETS and size == heads * HEAD_SIZE
    if set(labels) != set(STANCES) or not is_deberta:
        raise ResourceError(f"{name} is not a DeBERTa-v3 entailment model. Name one that is.")
    _write_tokenizer(tokenizer, tokenizer_file)

    embeddings, encoder = published.base_model.embeddings, published.base_model.encoder
    table = embeddings.word_embeddings.weight[:_VOCABULARY]
    centre = table.mean(0)
    shape = EncoderShape(size, heads, config.intermediate_size, config.num_hidden_layers)
    network = Network(shape, frozen_embedding(table - centre))
    network.centre, network.positions = centre, encoder.get_rel_embedding()
    network.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    for ours, theirs in zip(network.layers, encoder.layer, strict=True):
        for part, path in _PUBLISHED_NAMES.items():
            ours.get_submodule(part).load_state_dict(theirs.get_submodule(path).state_dict())
    network.pool.load_state_dict(published.pooler.dense.state_dict())
    order, classifier = [labels[stance] for stance in STANCES], published.classifier.state_dict()
    network.stances.load_state_dict({part: values[order] for part, values in classifier.items()})
    return network, table - centre


def frozen_embedding(table: Tensor) -> nn.Module:
    return nn.Embedding(*table.shape, _weight=table.float(), _freeze=True)  # type: ignore[misc]


def _write_tokenizer(tokenizer: Any, path: Path) -> None:
    content = json.loads(tokenizer.backend_tokenizer.to_str())
    pieces = content["model"]["vocab"][:_VOCABULARY]
    content["model"]["vocab"] = [[piece, round(score, 2)] for piece, score in pieces]
    content |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
    path.write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")), "utf-8")
