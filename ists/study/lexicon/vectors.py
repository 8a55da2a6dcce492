"""Word vectors through gensim. A file is converted once, and memory-mapped from then on."""

import json
import logging
import re
import shutil
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ists.errors import FormatError
from ists.progress import track
from ists.study.fetch.language import spacy_model_folder
from ists.study.lexicon.files import converted, open_bytes, text_lines
from ists.study.lexicon.spec import DEFAULT, vectors_identity

logger = logging.getLogger("ists")

Vector = NDArray[np.float32]

_ROWS, _MATRIX = "rows.json", "vectors.npy"
_REMEDY = "Give a GloVe or word2vec file: on each line, a word and then its numbers."
_HEADER = re.compile(r"(\d+)[ \t]+(\d+)")


class Vectors:
    """A word is looked up as it is spelt, then in lower case, then without outer punctuation."""

    def __init__(self, keyed_vectors: Any) -> None:
        self._keyed = keyed_vectors
        self.dimensions: int = keyed_vectors.vector_size
        self._zero = np.zeros(self.dimensions, np.float32)
        self.unit = lru_cache(maxsize=50_000)(self._unit)

    def cosine(self, first: str, second: str) -> float:
        """From -1 to 1; 0 if either word is unknown."""
        return min(1.0, max(-1.0, float(self.unit(first) @ self.unit(second))))

    def mean(self, words: Iterable[str]) -> Vector:
        """The words' mean direction, of length 1 so that `@` is a cosine; zero if none is known."""
        return _normalised(sum(map(self.unit, words), self._zero))

    def _unit(self, word: str) -> Vector:
        for spelling in (word, word.lower(), word.lower().strip(".,;:!?\"'`()")):
            if spelling in self._keyed.key_to_index:
                return _normalised(np.array(self._keyed.get_vector(spelling), np.float32))
        return self._zero


def load_vectors(vectors: str) -> Vectors:
    """`vectors` is `default`, for those of spaCy's English model, or the path of a file."""
    from gensim.models import KeyedVectors

    folder = prepare_vectors(vectors)
    path = spacy_model_folder() / "vocab" / "vectors" if vectors == DEFAULT else folder / _MATRIX
    matrix = np.load(path, mmap_mode="r", allow_pickle=False)
    keyed = KeyedVectors(matrix.shape[1])
    keyed.vectors = matrix
    stored = json.loads((folder / _ROWS).read_text(encoding="utf-8"))
    keyed.key_to_index = dict(zip(stored["words"], stored["rows"], strict=True))
    return Vectors(keyed)


def prepare_vectors(vectors: str) -> Path:
    """The folder of the converted vectors."""
    write = _index_spacy if vectors == DEFAULT else partial(_convert, Path(vectors))
    return converted("vectors", vectors_identity(vectors), [__file__], write)


def _normalised(vector: Vector) -> Vector:
    length = float(np.linalg.norm(vector))
    return vector / np.float32(length) if length else vector


def _write_rows(folder: Path, rows: dict[str, int]) -> None:
    content = {"words": list(rows), "rows": list(rows.values())}
    (folder / _ROWS).write_text(json.dumps(content), encoding="utf-8")


def _index_spacy(folder: Path) -> None:
    """spaCy's matrix is a `.npy` file already, so only its words are written."""
    from spacy.vocab import Vocab

    vocabulary = Vocab().from_disk(spacy_model_folder() / "vocab")
    rows = vocabulary.vectors.key2row
    _write_rows(folder, {vocabulary.strings[key]: row for key, row in rows.items()})


def _convert(path: Path, folder: Path) -> None:
    from gensim.models import KeyedVectors

    logger.info("Converting the vectors in %s (once).", path)
    plain = folder / "word2vec"
    binary = _is_binary(path)
    if binary:
        with open_bytes(path) as source, plain.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        with plain.open("rb") as copy:
            count, dimensions = map(int, copy.readline().split())
        if count * (4 * dimensions + 2) > plain.stat().st_size:
            raise FormatError.at(path, None, "the file is cut short", "Download it again.")
    else:
        _tidy_text(path, plain)
    try:
        keyed = KeyedVectors.load_word2vec_format(
            str(plain), binary=binary, no_header=not binary, unicode_errors="replace"
        )
    except (EOFError, ValueError) as error:
        problem = f"gensim can't read it ({error})"
        raise FormatError.at(path, None, problem, "Download it again.") from error
    plain.unlink()
    if not np.isfinite(keyed.vectors.sum(axis=1)).all():
        raise FormatError.at(path, None, "some numbers are not finite", "Remove those vectors.")
    np.save(folder / _MATRIX, keyed.vectors, allow_pickle=False)
    _write_rows(folder, {word: row for word, row in keyed.key_to_index.items() if word})


def _is_binary(path: Path) -> bool:
    """word2vec's binary files have the same header as its text files, but no digits after it."""
    with open_bytes(path) as stream:
        header, rest = stream.readline(100), stream.read(4096)
    if not _HEADER.fullmatch(header.decode("latin-1").strip()):
        return False
    numbers = rest.strip().partition(b"\n")[0].partition(b" ")[2]
    return bool(re.search(rb"[\x00-\x08\x0e-\x1f]", rest)) or not numbers.isascii()


def _tidy_text(path: Path, plain: Path) -> None:
    """gensim needs single spaces and no blank lines, and does not say where a file is wrong."""
    declared = dimensions = count = 0
    with plain.open("w", encoding="utf-8", newline="\n") as out:
        for number, line in track(text_lines(path), "Reading vectors", unit="word"):
            if not dimensions and (header := _HEADER.fullmatch(line)):
                declared, dimensions = int(header[1]), int(header[2])
                continue
            fields = [field for field in line.replace("\t", " ").split(" ") if field]
            dimensions = dimensions or len(fields) - 1
            word, numbers = fields[:-dimensions], fields[-dimensions:]
            # A word may have spaces in it, as in the largest GloVe file.
            if not word or not _are_numbers(numbers) or (word[1:] and _are_numbers(word[1:])):
                problem = f"expected a word and {dimensions or 'its'} numbers"
                raise FormatError.at(path, number, problem, _REMEDY)
            out.write(f"{'_'.join(word)} {' '.join(numbers)}\n")
            count += 1
    if not count:
        raise FormatError.at(path, None, "it has no vectors", _REMEDY)
    if count < declared:
        problem = f"its header promises {declared} vectors and it has {count}"
        raise FormatError.at(path, None, problem, "Download it again, or remove the header.")


def _are_numbers(fields: list[str]) -> bool:
    try:
        list(map(float, fields))
    except ValueError:
        return False
    return True
