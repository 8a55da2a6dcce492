"""The vectors of a pretrained sentence encoder, and their cosines on the scale of 0 to 5."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ists.alignment import MAX_SCORE, Sentence
from ists.progress import track
from ists.systems.neural.opinion import Floats
from ists.training.layers.arithmetic import best_device, fast_arithmetic
from ists.training.layers.batches import padded
from ists.training.layers.pretrained import load_pretrained, splitter

# Cosines, and the scores that they stand for. Between them the scale is straight.
_COSINES, _SCORES = (0.12, 0.45, 0.98, 1.0), (0.0, 1.3, 4.8, MAX_SCORE)


@torch.inference_mode()
def encode(name: str, sentences: Sequence[Sentence]) -> Floats:
    """Mean-pooled vectors of length one."""
    tokenizer, encoder = load_pretrained(name)
    device, split = best_device(), splitter(tokenizer)
    encoder.to(device).eval()
    longest = encoder.config.max_position_embeddings - 4
    pieces = {
        tokens: [piece for token in tokens for piece in split(token)][:longest]
        for tokens in dict.fromkeys(sentence.tokens for sentence in sentences)
    }
    by_length = sorted(pieces, key=lambda tokens: len(pieces[tokens]))
    vectors: dict[tuple[str, ...], Floats] = {}
    with fast_arithmetic(device):
        for first in track(range(0, len(by_length), 64), "Encoding"):
            group = by_length[first : first + 64]
            rows = [
                np.array([tokenizer.cls_token_id, *pieces[t], tokenizer.sep_token_id])
                for t in group
            ]
            mask = padded([np.ones_like(row) for row in rows]).to(device)
            states = encoder(
                input_ids=padded(rows).to(device), attention_mask=mask
            ).last_hidden_state
            pooled = torch.nn.functional.normalize((states * mask[..., None]).sum(1), dim=-1)
            vectors.update(zip(group, pooled.cpu().numpy(), strict=True))
    found = [vectors[sentence.tokens] for sentence in sentences]
    return np.array(found, np.float32).reshape(len(found), encoder.config.hidden_size)


def scores_of(cosines: Floats) -> NDArray[np.float64]:
    scores: NDArray[np.float64] = np.interp(cosines, _COSINES, _SCORES)
    return scores
