"""Annotation as one tidy table, `tokens`, and pairs put together from stages' tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ists.alignment import Alignment, Chunk, Word
from ists.columns import INTEGER, TEXT, described
from ists.text.word_classes import normal_form, words_of
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.alignment_tables import PAIR_ID, SIDE, read_alignments

TOKENS = described(
    "A row for each token of each sentence, with what the annotator says of it.",
    pair_id=PAIR_ID,
    side=SIDE,
    position=(INTEGER, "The token's position in its sentence, from 0."),
    token=(TEXT, "The token as the corpus spells it."),
    normal=(TEXT, "The token in lower case, except in named entities."),
    tag=(TEXT, "Its part of speech, as a Penn Treebank tag."),
    lemma=(TEXT, "Its lemma."),
    entity=(TEXT, "The type of the named entity that it is part of, or empty."),
    head=(INTEGER, "The position of the token that governs it, or -1 for a root."),
    dependency=(TEXT, "Its relation to that token, in the annotator's labels."),
)


def write_words(out: StageFolder, pairs: Sequence[Alignment]) -> None:
    rows = (
        (pair.id, side, i, w.text, normal_form(w), w.tag, w.lemma, w.entity, w.head, w.dependency)
        for pair in pairs
        for side, sentence in (("a", pair.a), ("b", pair.b))
        for i, w in enumerate(words_of(sentence))
    )
    out.write("tokens", TOKENS, rows)


def read_annotated(corpus: StageFolder, annotation: StageFolder) -> list[Alignment]:
    """The pairs of `ReadCorpus` with the words of `Preprocess`."""
    words = defaultdict(list)
    table = annotation.table("tokens").drop_columns(["position", "normal"])
    for pair_id, side, *fields in zip(*table.to_pydict().values(), strict=True):
        words[pair_id, side].append(Word(*fields))
    return [
        replace(
            pair,
            a=replace(pair.a, words=tuple(words[pair.id, "a"])),
            b=replace(pair.b, words=tuple(words[pair.id, "b"])),
        )
        for pair in read_alignments(corpus)
    ]


def with_chunks(
    pairs: Sequence[Alignment], chunks: Mapping[tuple[str, str], tuple[Chunk, ...]]
) -> list[Alignment]:
    """The pairs with other chunks, given by pair id and side."""
    return [
        replace(
            pair,
            a=replace(pair.a, chunks=chunks.get((pair.id, "a"), ())),
            b=replace(pair.b, chunks=chunks.get((pair.id, "b"), ())),
        )
        for pair in pairs
    ]
