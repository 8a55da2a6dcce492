"""The Paraphrase Database: its official packages, or a plain list of word pairs."""

import csv
import json
import math
import re
from collections.abc import Mapping
from pathlib import Path

from ists.errors import FormatError
from ists.progress import track
from ists.study.lexicon.files import converted, text_lines
from ists.study.lexicon.spec import LexiconSpec

_SCORES = "scores.json"
_PPDB2_TOP_SCORE = 5.0  # its scores predict ratings of 1 to 5
_LEAST_SCORE = 1e-6  # a listed pair never scores 0, which means "not listed"
_FEATURE = re.compile(r"(?:^| )(PPDB2\.0Score|p\(e\|f\)|p\(f\|e\))=(\S+)")
_REMEDY = "Give a PPDB package, or two words a line with a tab between, and optionally a score."


class Paraphrases:
    """Pairs have no order and no case."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores = scores

    def contains(self, first: str, second: str) -> bool:
        return _key(first, second) in self._scores

    def score(self, first: str, second: str) -> float:
        """From 0, for a pair that is not listed, to 1. In a file without scores all have 1."""
        return self._scores.get(_key(first, second), 0.0)


def load_paraphrases(spec: LexiconSpec) -> Paraphrases:
    """The file is read once. After that its conversion serves, with no mirror or network."""

    def write(folder: Path) -> None:
        corpus, name = spec.ppdb_file()
        (folder / _SCORES).write_text(json.dumps(read_scores(corpus.path(name))), encoding="utf-8")

    folder = converted("ppdb", spec.identities()["ppdb"], [__file__], write)
    return Paraphrases(json.loads((folder / _SCORES).read_text(encoding="utf-8")))


def read_scores(path: Path) -> dict[str, float]:
    """The best score of each pair."""
    scores: dict[str, float] = {}
    separator = ""
    for number, line in track(text_lines(path), "Reading PPDB", unit="line"):
        if line.startswith("# ") and not separator and "\t" not in line:
            continue
        is_first, separator = not separator, separator or _separator(line)
        try:
            first, second, score = _rule(line) if separator == "|||" else _pair(line, separator)
        except (ValueError, OverflowError, csv.Error) as error:
            if is_first and len(line.split(separator)) == 3:  # a header, over a column of scores
                continue
            problem = f"{line[:60]!r} is not a paraphrase pair"
            raise FormatError.at(path, number, problem, _REMEDY) from error
        key = _key(first, second)
        scores[key] = max(scores.get(key, _LEAST_SCORE), score)
    if not scores:
        raise FormatError.at(path, None, "it has no pairs", _REMEDY)
    if (top := max(scores.values())) > 1:  # a list on another scale
        return {key: score / top for key, score in scores.items()}
    return scores


def _key(first: str, second: str) -> str:
    first, second = first.lower(), second.lower()
    return f"{first}\t{second}" if first <= second else f"{second}\t{first}"


def _separator(line: str) -> str:
    return next((mark for mark in ("|||", "\t", ";", ",") if mark in line), " ")


def _rule(line: str) -> tuple[str, str, float]:
    """`[LHS] ||| phrase ||| paraphrase ||| features ||| ...`, of PPDB 1.0 or 2.0."""
    _, first, second, *rest = (field.strip() for field in line.split("|||"))
    features = {name: float(value) for name, value in _FEATURE.findall(rest[0] if rest else "")}
    if "PPDB2.0Score" in features:
        return first, second, min(1.0, features["PPDB2.0Score"] / _PPDB2_TOP_SCORE)
    # Release 1.0 gives negative logarithms: this is the geometric mean of the two directions.
    cost = sum(features.values()) / len(features) if features else 0.0
    return first, second, min(1.0, math.exp(-cost))


def _pair(line: str, separator: str) -> tuple[str, str, float]:
    if separator in ",;" or (line.startswith('"') and f'"{separator}"' in line):
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        fields = line.split(separator)
    first, second, *rest = (field.strip(" ") for field in fields if field.strip(" "))
    score = float(rest[0].replace(",", ".")) if rest else 1.0
    if len(rest) > 1 or not 0 <= score < math.inf:
        raise ValueError(line)
    return first, second, score
