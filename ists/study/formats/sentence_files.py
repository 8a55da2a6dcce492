"""The lines of the task's text files, however they were saved, and its files of sentences.

Those have a tokenised sentence on each line, plain or `[ in chunks ]`. An STS file has
`score<TAB>sentence<TAB>sentence`, without quoting.
"""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from ists.alignment import MAX_SCORE, Chunk, Pair, Sentence
from ists.errors import FormatError
from ists.text.encoding import find_encoding

MAX_BYTES = 500_000_000
MAX_TOKENS = 400
_SAVE_AS = "Save it as UTF-8."
_FORM = "Write each line as score<TAB>sentence<TAB>sentence, with a score from 0 to 5 or none."


def read_lines(path: Path) -> list[str]:
    """The lines of a file, without ends or trailing blank lines."""
    try:
        if path.stat().st_size > MAX_BYTES:
            problem = f"the file is over the limit of {MAX_BYTES // 10**6} MB"
            raise FormatError.at(path, None, problem, "Split it.")
        text = path.read_text(find_encoding(path, str(path), remedy=_SAVE_AS))
    except OSError as error:
        problem = f"can't be read ({error.strerror})"
        raise FormatError.at(path, None, problem, "Check the path.") from error
    if "\0" in text:
        raise FormatError.at(path, None, "this is not text in a known encoding", _SAVE_AS)
    # Not str.splitlines, which also breaks at form feeds and U+2028 inside a sentence.
    lines = text.split("\n")
    while lines and not lines[-1].strip():
        lines.pop()
    return lines


def read_pairs(first: Path, second: Path, *, chunked: bool) -> list[Pair]:
    """Line n of each file makes the pair with id n."""
    a, b = (read_sentences(path, chunked=chunked) for path in (first, second))
    if len(a) != len(b):
        problem = f"it has {len(b)} sentences and {first} has {len(a)}"
        raise FormatError.at(second, None, problem, "Give both files a line for each pair.")
    return [Pair(str(n), *sides) for n, sides in enumerate(zip(a, b, strict=True), start=1)]


def read_sentences(path: Path, *, chunked: bool) -> list[Sentence]:
    sentences = []
    for number, line in enumerate(read_lines(path), start=1):
        sentence = parse_chunked(line) if chunked else Sentence(tuple(line.split()))
        if not sentence.tokens:
            remedy = "Give it a sentence, or remove the pair from both files."
            raise FormatError.at(path, number, "the line is empty", remedy)
        if len(sentence.tokens) > MAX_TOKENS:
            problem = f"the sentence has {len(sentence.tokens)} tokens, over {MAX_TOKENS}"
            raise FormatError.at(path, number, problem, "Put one sentence on each line.")
        sentences.append(sentence)
    if not sentences:
        raise FormatError.at(path, None, "the file is empty", "Put one sentence on each line.")
    return sentences


def parse_chunked(line: str) -> Sentence:
    """Every bracket is a boundary, so unbalanced and nested ones do no harm.

    Tokens between two chunks make a chunk of their own.
    """
    tokens: list[str] = []
    starts = {0}
    for piece in line.split():
        word = piece.strip("[]")
        if piece[0] in "[]":
            starts.add(len(tokens))
        if word:
            tokens.append(word)
        if piece[-1] in "[]":
            starts.add(len(tokens))
    return Sentence(tuple(tokens), chunks_from_starts(starts, len(tokens)))


def chunks_from_starts(starts: set[int], length: int) -> tuple[Chunk, ...]:
    """Chunks that cover `length` tokens, with a boundary before each of `starts`."""
    return tuple(Chunk(*span) for span in pairwise(sorted({0, length, *starts})))


def with_chunks_of(sentence: Sentence, chunked: Sentence) -> Sentence:
    """Carry chunks over from a copy of the sentence whose tokens may differ a little."""
    starts = {chunk.start for chunk in chunked.chunks or ()}
    if len(chunked.tokens) != len(sentence.tokens):
        matcher = SequenceMatcher(None, chunked.tokens, sentence.tokens, autojunk=False)
        moved = {
            i: min(j1 + i - i1, j2)
            for _, i1, i2, j1, j2 in matcher.get_opcodes()
            for i in range(i1, i2)
        }
        starts = {moved[start] for start in starts}
    return replace(sentence, chunks=chunks_from_starts(starts, len(sentence.tokens)))


@dataclass(frozen=True, slots=True)
class ScoredPair:
    """Two raw sentences and their similarity, where one was given. The id is the line number."""

    id: str
    a: str
    b: str
    score: float | None


def read_sts(path: Path) -> list[ScoredPair]:
    """Every pair in the file. Blank lines and a header that starts with `score` are passed over."""
    pairs: list[ScoredPair] = []
    for number, line in enumerate(read_lines(path), start=1):
        fields = [field.strip() for field in line.rstrip().split("\t")]
        if not any(fields) or (not pairs and fields[0].lower() == "score"):
            continue
        if len(fields) != 3 or not all(fields[1:]):
            raise FormatError.at(path, number, "expected a score and two sentences", _FORM)
        pairs.append(ScoredPair(str(number), fields[1], fields[2], _score(path, number, fields[0])))
    return pairs


def _score(path: Path, number: int, text: str) -> float | None:
    if not text:
        return None
    try:
        score = float(text.replace(",", "."))
    except ValueError:
        score = -1.0
    if not 0 <= score <= MAX_SCORE:
        raise FormatError.at(path, number, f"{text[:40]!r} is not a score", _FORM)
    return score
