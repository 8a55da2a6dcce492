"""Alignments as tidy tables: `pairs`, `links`, `chunks` and `tokens`. Positions count from 0."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pyarrow as pa

from ists.alignment import Alignment, Chunk, Link, Sentence, Word
from ists.columns import INTEGER, INTEGERS, REAL, TEXT, TEXTS, Column, described
from tasks.cache import StageFolder

PAIR_ID = TEXT, "The sentence pair's id, which is unique within one domain and split."
DOMAIN = TEXT, "The domain of the sentence pair."
SIDE = TEXT, "`a` for the first sentence and `b` for the second."
SENTENCES = {
    "a": (TEXT, "The first sentence, with spaces between its tokens."),
    "b": (TEXT, "The second sentence, with spaces between its tokens."),
}
GOLD_SIMILARITY = REAL, "The similarity that people gave the two sentences, from 0 to 5."
PREDICTED_SIMILARITY = (
    REAL,
    "The system's similarity for the two sentences, from 0 to 5. For `joint` it is Equation 3.",
)
CHUNK_EXTENT = {
    "start": (INTEGER, "The position of the chunk's first token, from 0."),
    "end": (INTEGER, "The position after its last token."),
    "text": (TEXT, "Its words."),
    "label": (TEXT, "Its kind of phrase, such as `NP`, where the chunker gives one."),
    "rule": (TEXT, "The rule or chunker that made it. Gold chunks have none."),
}
LINK_POSITIONS = {
    "a_positions": (INTEGERS, "The positions of the link's tokens in the first sentence, from 0."),
    "b_positions": (INTEGERS, "The positions of its tokens in the second sentence."),
}
LINK_TEXTS = {
    "a_text": (TEXT, "The link's words in the first sentence."),
    "b_text": (TEXT, "Its words in the second sentence."),
}
CHUNKS = described(
    "A row for each chunk of each sentence.",
    pair_id=PAIR_ID,
    side=SIDE,
    chunk=(INTEGER, "The chunk's number in its sentence, from 0."),
    **CHUNK_EXTENT,
)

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


def alignment_tables(links: str, score: str, **similarities: Column) -> dict[str, pa.Schema]:
    """The three schemas, with the descriptions that depend on where the alignments come from."""
    return {
        "pairs": described(
            "A row for each sentence pair.",
            pair_id=PAIR_ID,
            **SENTENCES,
            a_tokens=(TEXTS, "The tokens of the first sentence."),
            b_tokens=(TEXTS, "The tokens of the second sentence."),
            **similarities,
        ),
        "links": described(
            links,
            pair_id=PAIR_ID,
            **LINK_POSITIONS,
            **LINK_TEXTS,
            type=(TEXT, "`EQUI`, `OPPO`, `SPE1`, `SPE2`, `SIMI`, `REL`, or `NOALI` if unaligned."),
            tags=(TEXTS, "`FACT` if only one side is stated as fact; `POL` if attitudes differ."),
            score=(REAL, score),
            confidence=(REAL, "The system's probability for the type, or null if it gives none."),
        ),
        "chunks": CHUNKS,
    }


_GUIDELINE = "The link's score: 5 for `EQUI`, 0 for `NOALI`, and 1 to 4 for the other types."
ALIGNMENT_TABLES = alignment_tables(
    "A row for each link, if the pairs have any.",
    _GUIDELINE,
    similarity=(REAL, "The similarity of the sentences, from 0 to 5, or null if they have none."),
)
GOLD_TABLES = alignment_tables(
    "A row for each gold link, and for each chunk that gold leaves unaligned. D_S has none.",
    _GUIDELINE,
    similarity=(REAL, "The same as `gold_similarity`."),
    gold_similarity=(
        REAL,
        f"{GOLD_SIMILARITY[1]} It is null in the splits `train` and `test`, since the task's `.wa` "
        "files have no such score: `SentenceScores` looks those up.",
    ),
)


def sentences_of(pairs: Iterable[Alignment]) -> dict[tuple[str, str], Sentence]:
    """Each sentence, by its pair's id and its side."""
    return {(pair.id, side): getattr(pair, side) for pair in pairs for side in "ab"}


def write_alignments(
    out: StageFolder, alignments: Sequence[Alignment], **more: Iterable[Any]
) -> None:
    """Each column of similarities holds the alignments' own, unless `more` has its values."""
    names = [name for name in out.tables["pairs"].names if name.endswith("similarity")]
    columns = [more.get(name, [x.similarity for x in alignments]) for name in names]
    pairs = (
        (x.id, x.a.text, x.b.text, x.a.tokens, x.b.tokens, *scores)
        for x, *scores in zip(alignments, *columns, strict=True)
    )
    links = (
        (x.id, k.a, k.b, *link_texts(x, k.a, k.b), k.relation, k.tags, k.score, k.confidence)
        for x in alignments
        for k in x.links
    )
    out.write("pairs", pairs)
    out.write("links", links)
    write_chunks(out, alignments, lambda sentence: sentence.chunks or ())


def link_texts(pair: Alignment, a: tuple[int, ...], b: tuple[int, ...]) -> tuple[str, str]:
    return pair.a.text_at(a), pair.b.text_at(b)


def write_chunks(
    out: StageFolder, pairs: Iterable[Alignment], chunks_of: Callable[[Sentence], Iterable[Chunk]]
) -> None:
    rows = (
        (*place, n, *chunk_extent(sentence, chunk))
        for place, sentence in sentences_of(pairs).items()
        for n, chunk in enumerate(chunks_of(sentence))
    )
    out.write("chunks", rows)


def chunk_extent(sentence: Sentence, chunk: Chunk) -> tuple[int | str, ...]:
    return chunk.start, chunk.end, sentence.text_at(chunk.positions), chunk.label, chunk.rule


def read_alignments(*folders: StageFolder) -> list[Alignment]:
    """The pairs of the first folder. A later one adds the words, or replaces the chunks."""

    def rows(table: str) -> list[dict[str, Any]]:
        return next((folder.rows(table) for folder in folders[::-1] if folder.has(table)), [])

    links, chunks, words = (defaultdict[Any, tuple[Any, ...]](tuple) for _ in range(3))
    for x in rows("links"):
        a, b, tags = (tuple(x[name]) for name in ("a_positions", "b_positions", "tags"))
        links[x["pair_id"]] += (Link(a, b, x["type"], x["score"], tags, x["confidence"]),)
    for x in rows("chunks"):
        chunks[x["pair_id"], x["side"]] += (Chunk(x["start"], x["end"], x["label"], x["rule"]),)
    for x in rows("tokens"):
        word = Word(x["token"], x["tag"], x["lemma"], x["entity"], x["head"], x["dependency"])
        words[x["pair_id"], x["side"]] += (word,)

    def sentence(pair: dict[str, Any], side: str) -> Sentence:
        place = pair["pair_id"], side
        return Sentence(tuple(pair[f"{side}_tokens"]), chunks.get(place), words.get(place))

    return [
        Alignment(
            x["pair_id"], sentence(x, "a"), sentence(x, "b"), links[x["pair_id"]], x["similarity"]
        )
        for x in rows("pairs")
    ]


def read_pooled(folders: Iterable[StageFolder]) -> list[Alignment]:
    """The pairs of one folder after another."""
    return [pair for folder in folders for pair in read_alignments(folder)]
