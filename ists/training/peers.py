"""Two pretrained models, as they were published, to measure ours beside.

Neither names differences. Each is taken to find one where its score is worse than for all but one
in twenty of the `undamaged` translations that it is given, which are held-out ones.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ists.alignment import MAX_SCORE
from ists.progress import track
from ists.study.evaluation.judged_figures import Prediction
from ists.training.pretrained import load_pretrained, sentence_vectors

TextPairs = Sequence[tuple[str, str]]

_FALSE_ALARMS = 0.05
_BATCH = 32


def by_cosine(name: str, pairs: TextPairs, undamaged: TextPairs) -> list[Prediction]:
    scores = cosines(name, [*pairs, *undamaged])
    least = np.quantile(scores[len(pairs) :], _FALSE_ALARMS)
    return [
        Prediction(MAX_SCORE * x, max(x, 0), "same" if x >= least else "different", bool(x < least))
        for x in scores[: len(pairs)].tolist()
    ]


def by_entailment(name: str, pairs: TextPairs, undamaged: TextPairs) -> list[Prediction]:
    both = [*pairs, *undamaged]
    stances = _stances(name, [*both, *((b, a) for a, b in both)]).reshape(2, len(both), 3)
    contradicts, entails = stances[..., 0].max(0), stances[..., 1]
    most = np.quantile(contradicts[len(pairs) :], 1 - _FALSE_ALARMS)
    verdicts = {(1, 1): "same", (1, 2): "first_says_more", (1, 0): "first_says_more"}
    verdicts |= {(2, 1): "second_says_more", **{(0, n): "conflict" for n in range(3)}}
    return [
        Prediction(
            MAX_SCORE * float(entails[:, n].mean()),
            float(entails[:, n].min()),
            verdicts.get(tuple(stances[:, n].argmax(1).tolist()), "different"),
            bool(contradicts[n] > most),
        )
        for n in range(len(pairs))
    ]


@torch.inference_mode()
def cosines(name: str, pairs: TextPairs) -> NDArray[np.float64]:
    """The cosine of each pair's mean-pooled vectors from a sentence encoder."""
    tokenizer, encoder = load_pretrained(name)
    texts = sorted({text for pair in pairs for text in pair}, key=lambda x: (len(x), x))
    vectors: dict[str, torch.Tensor] = {}
    for first in track(range(0, len(texts), _BATCH), "Encoding"):
        batch = texts[first : first + _BATCH]
        vectors |= dict(zip(batch, sentence_vectors(tokenizer, encoder, batch), strict=True))
    return np.array([float(vectors[a] @ vectors[b]) for a, b in pairs])


@torch.inference_mode()
def _stances(name: str, pairs: TextPairs) -> NDArray[np.float32]:
    """Probabilities of contradiction, entailment and neither."""
    tokenizer, model = load_pretrained(name, "AutoModelForSequenceClassification")
    columns = np.argsort([label.lower() for _, label in sorted(model.config.id2label.items())])
    order = np.argsort([len(tokenizer(*pair)["input_ids"]) for pair in pairs], kind="stable")
    probabilities = np.zeros((len(pairs), 3), np.float32)
    for first in track(range(0, len(pairs), _BATCH), "Judging"):
        batch = order[first : first + _BATCH]
        sides = ([pairs[n][side] for n in batch] for side in (0, 1))
        logits = model(**tokenizer(*sides, padding=True, return_tensors="pt")).logits
        probabilities[batch] = logits.softmax(1).numpy()[:, columns]
    return probabilities
