"""A corpus folder: alignment data in `ists/train` and `ists/test`, and scored pairs under `sts/`.

The scored pairs become D_S, once they are tokenised like the task's and free of test sentences.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ists.alignment import Alignment, Sentence
from ists.errors import FormatError
from ists.study.formats.sentence_files import (
    MAX_TOKENS,
    ScoredPair,
    chunks_from_starts,
    read_sentences,
    with_chunks_of,
)
from ists.study.formats.wa import read_wa

SPLITS = ("train", "test")
_PREFIXES = {"train": "STSint.input.", "test": "STSint.testinput."}
# The out-of-domain test of the sentence score. Nothing trains or is tuned on them.
TEST_ONLY = ("answers-forums", "belief")
_HELD_OUT_ONE_IN = 10


def wa_name(domain: str, split: str) -> str:
    """Where a domain's gold alignments lie, relative to the corpus folder."""
    return f"ists/{split}/{_PREFIXES[split]}{domain}.wa"


def chunk_names(domain: str, split: str) -> list[str]:
    stem = wa_name(domain, split).removesuffix(".wa")
    return [f"{stem}.sent{side}.chunk.txt" for side in (1, 2)]


def domains_in(names: Iterable[str], split: str) -> list[str]:
    """The domains that have gold alignments for `split`, given the corpus's relative file names."""
    pattern = re.compile(re.escape(f"ists/{split}/{_PREFIXES[split]}") + r"(.+)\.wa")
    return sorted(match[1] for name in names if (match := pattern.fullmatch(name)))


def read_split(folder: Path, domain: str, split: str) -> list[Alignment]:
    """Gold alignments on the `.wa` file's tokens, with gold chunks.

    Without chunk files, a chunk is a run of tokens that are in the same links.
    """
    path = folder / wa_name(domain, split)
    alignments = read_wa(path)
    for gold in alignments:
        if not all(0 < len(side.tokens) <= MAX_TOKENS for side in (gold.a, gold.b)):
            remedy = f"Give each side one sentence of 1 to {MAX_TOKENS} tokens."
            raise FormatError.at(path, None, f"pair {gold.id!r} is empty or too long", remedy)
    first, second = (folder / name for name in chunk_names(domain, split))
    if not first.exists() and not second.exists():
        return [
            replace(g, a=_chunked_by_links(g), b=_chunked_by_links(g.mirrored()))
            for g in alignments
        ]
    a = _with_chunk_file([gold.a for gold in alignments], first, path)
    b = _with_chunk_file([gold.b for gold in alignments], second, path)
    return [replace(g, a=x, b=y) for g, x, y in zip(alignments, a, b, strict=True)]


def sentence_key(text: str) -> str:
    """Equal for sentences that differ only in case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def sentence_keys(pair: Alignment) -> frozenset[str]:
    return frozenset(sentence_key(side.text) for side in (pair.a, pair.b))


def _with_chunk_file(sentences: list[Sentence], path: Path, wa_path: Path) -> list[Sentence]:
    chunked = read_sentences(path, chunked=True)
    remedy = "Give the chunk file one line for each pair, in the same order."
    if len(chunked) != len(sentences):
        problem = f"it has {len(chunked)} lines and {wa_path.name} has {len(sentences)} pairs"
        raise FormatError.at(path, None, problem, remedy)
    for number, (sentence, line) in enumerate(zip(sentences, chunked, strict=True), start=1):
        ours, theirs = ({sentence_key(token) for token in s.tokens} for s in (sentence, line))
        if 2 * len(ours & theirs) < min(len(ours), len(theirs)):
            problem = f"this is not the sentence that {wa_path.name} has, {sentence.text[:60]!r}"
            raise FormatError.at(path, number, problem, remedy)
    return [with_chunks_of(*both) for both in zip(sentences, chunked, strict=True)]


def _chunked_by_links(gold: Alignment) -> Sentence:
    length = len(gold.a.tokens)
    links_at = [[link for link in gold.links if i in link.a] for i in range(length)]
    starts = {i for i in range(1, length) if links_at[i] != links_at[i - 1]}
    return replace(gold.a, chunks=chunks_from_starts(starts, length))


def tokenised(pairs: Iterable[ScoredPair]) -> list[Alignment]:
    """The pairs that have a score, in Penn Treebank tokens, with no links yet."""
    from nltk.tokenize import NLTKWordTokenizer

    tokenizer = NLTKWordTokenizer()

    def sentence(text: str) -> Sentence:
        # The task keeps plain double quotes, which the Treebank convention respells.
        return Sentence(tuple('"' if t in ("``", "''") else t for t in tokenizer.tokenize(text)))

    return [
        Alignment(pair.id, sentence(pair.a), sentence(pair.b), (), pair.score)
        for pair in pairs
        if pair.score is not None
    ]


def without_sentences_of(pairs: Iterable[Alignment], test: Iterable[Alignment]) -> list[Alignment]:
    """Drop each pair that shares a sentence with `test`, ignoring case, spaces and punctuation."""
    banned = {key for pair in test for key in sentence_keys(pair)}
    return [pair for pair in pairs if banned.isdisjoint(sentence_keys(pair))]


def sentence_scores(pairs: Iterable[Alignment], scored: Iterable[ScoredPair]) -> dict[str, float]:
    """The score that STS files give to each pair's sentences, in either order, by pair id."""
    given = (pair for pair in scored if pair.score is not None)
    known = {frozenset(map(sentence_key, (pair.a, pair.b))): pair.score for pair in given}
    scores = {pair.id: known.get(sentence_keys(pair)) for pair in pairs}
    return {pair_id: score for pair_id, score in scores.items() if score is not None}


def is_held_out(pair: Alignment) -> bool:
    """Only the text decides, so a pair falls on the same side in every file that has it."""
    keys = sorted(sentence_key(side.text) for side in (pair.a, pair.b))
    return zlib.crc32("\t".join(keys).encode()) % _HELD_OUT_ONE_IN == 0


def unchunked(pairs: Iterable[Alignment]) -> list[Alignment]:
    """The pairs as the system-chunk track gives them, with nothing but their tokens."""
    return [replace(x, a=Sentence(x.a.tokens), b=Sentence(x.b.tokens)) for x in pairs]
