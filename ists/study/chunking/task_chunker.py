"""A chunker trained on the task's own gold chunks: a CRF that marks where chunks start."""

import re
import zlib
from collections.abc import Sequence

from ists.alignment import Chunk, Sentence, Word
from ists.study.chunking.crf import Crf, TokenFeatures, train_crf
from ists.study.chunking.rule_chunker import chunk_by_rules, phrase_types
from ists.study.formats.sentence_files import chunks_from_starts
from ists.text.word_classes import lower_form, words_of

RULE = "task_chunker"
FOLDS = 4


def train_task_chunker(sentences: Sequence[Sentence]) -> Crf:
    """The sentences are annotated, and have gold chunks."""
    return _train([(_features(sentence), _labels(sentence)) for sentence in sentences])


def chunk_by_model(crf: Crf, sentence: Sentence) -> tuple[Chunk, ...]:
    return _chunks(sentence, crf.tag(_features(sentence)))


def chunk_out_of_fold(sentences: Sequence[Sentence]) -> list[tuple[Chunk, ...]]:
    """Each training sentence's chunks, from a model that has seen no copy of that sentence."""
    examples = [(_features(sentence), _labels(sentence)) for sentence in sentences]
    folds = [_fold(sentence) for sentence in sentences]
    models = {
        held_out: _train([e for e, fold in zip(examples, folds, strict=True) if fold != held_out])
        for held_out in set(folds)
        if len(set(folds)) > 1
    }
    return [
        _chunks(sentence, models[fold].tag(features)) if models else chunk_by_rules(sentence)
        for sentence, (features, _), fold in zip(sentences, examples, folds, strict=True)
    ]


def _train(examples: Sequence[tuple[TokenFeatures, list[str]]]) -> Crf:
    return train_crf(examples, l1=0.1, l2=1.0, iterations=40)


def _fold(sentence: Sentence) -> int:
    return zlib.crc32("".join(filter(str.isalnum, sentence.text.lower())).encode()) % FOLDS


def _labels(sentence: Sentence) -> list[str]:
    starts = {chunk.start for chunk in sentence.chunks or ()}
    return ["B" if i in starts else "I" for i in range(len(sentence.tokens))]


def _chunks(sentence: Sentence, labels: list[str]) -> tuple[Chunk, ...]:
    phrases = phrase_types(words_of(sentence))
    starts = {i for i, label in enumerate(labels) if label == "B"}
    spans = chunks_from_starts(starts, len(labels))
    return tuple(Chunk(span.start, span.end, phrases[span.start], RULE) for span in spans)


def _features(sentence: Sentence) -> TokenFeatures:
    """The features of the gap before each token. The rule chunker's decision is one."""
    words = words_of(sentence)
    rules = {chunk.start: chunk.rule for chunk in chunk_by_rules(sentence)}
    views = {
        "w": [lower_form(word) for word in words],
        "t": [word.tag for word in words],
        "d": [word.dependency for word in words],
        "p": phrase_types(words),
        "s": [_shape(word.text) for word in words],
        "e": [word.entity for word in words],
        "h": [_attachment(word, i) for i, word in enumerate(words)],
        "x": [lower_form(word)[-2:] for word in words],
        "r": [rules.get(i, "") for i in range(len(words))],
    }
    padded = {name: ["^", "^", *values, "$", "$"] for name, values in views.items()}
    w, t, d, h, r = (padded[name] for name in "wtdhr")
    rows = []
    for i in range(2, len(words) + 2):
        row = ["bias"]
        for name, v in padded.items():
            row += [f"{name}={v[i]}", f"{name}-1={v[i - 1]}", f"{name}+1={v[i + 1]}"]
            row += [f"{name}-2={v[i - 2]}", f"{name}-1,0={v[i - 1]} {v[i]}"]
        row += [
            f"t-2,-1,0={t[i - 2]} {t[i - 1]} {t[i]}",
            f"t-1,0,1={t[i - 1]} {t[i]} {t[i + 1]}",
            f"t0,1,2={t[i]} {t[i + 1]} {t[i + 2]}",
            f"w0,1={w[i]} {w[i + 1]}",
            f"w-2,-1={w[i - 2]} {w[i - 1]}",
            f"w-1,t={w[i - 1]} {t[i]}",
            f"t-1,w={t[i - 1]} {w[i]}",
            f"r,t-1,t={r[i]} {t[i - 1]} {t[i]}",
            f"d,h={d[i]} {h[i]}",
            f"d-1,h-1={d[i - 1]} {h[i - 1]}",
        ]
        rows.append(row)
    return rows


def _shape(token: str) -> str:
    classes = re.sub(r"\d", "0", re.sub(r"[a-z]", "a", re.sub(r"[A-Z]", "A", token)))
    return re.sub(r"(.)\1+", r"\1\1", classes)[:8]


def _attachment(word: Word, position: int) -> str:
    return "root" if word.head < 0 else str(max(-3, min(3, word.head - position)))
