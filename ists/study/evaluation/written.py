"""The model-written families of rewordings and changes, and the quizzes with marked answers.

`resources/written/README.md` gives the format. Every label is a language model's.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ists.digest import digest_of, file_digest
from ists.errors import ResourceError
from ists.paths import resources_folder

_HELD_OUT_ONE_IN = 10
_BRACES = re.compile(r"\{\{|\}\}")
_ANSWER = re.compile(r"([\d.]+)(c?) *\|\s*(\S.*)")


@dataclass(frozen=True)
class WrittenChange:
    kind: str  # as the writer named it: one of the networks' kinds, but for a few
    text: str
    spans: tuple[tuple[int, int], ...]  # the characters of `text` that change the meaning


@dataclass(frozen=True)
class Family:
    context: str | None
    wordings: tuple[str, ...]  # all mean the same
    changes: tuple[WrittenChange, ...]
    additions: tuple[str, ...]  # each says more than the wordings
    omissions: tuple[str, ...]  # each says less

    @property
    def changed_texts(self) -> list[str]:
        return [*(change.text for change in self.changes), *self.additions, *self.omissions]


@dataclass(frozen=True)
class QuizAnswer:
    text: str
    mark: float  # from 0 to 1
    contradicts: bool


@dataclass(frozen=True)
class WrittenQuiz:
    question: str
    reference: str
    answers: tuple[QuizAnswer, ...]


def written_files() -> list[Path]:
    folder = resources_folder() / "written"
    if not (paths := sorted(folder.glob("*.txt"))):
        raise ResourceError(
            f"{folder} has no written families, as they are not part of the installed package. "
            "Run this in a checkout of the repository."
        )
    return paths


def written_digest() -> dict[str, str]:
    """For the key of a stage that reads the files."""
    return {"written": digest_of(list(map(file_digest, written_files())))}


def written_families(part: str) -> list[Family]:
    """`part` is `fit` or `held-out`."""
    return [_family(lines) for lines in _blocks(part) if not lines[0].startswith("Q:")]


def written_quizzes(part: str) -> list[WrittenQuiz]:
    """`part` is `fit` or `held-out`."""
    return [_quiz(lines) for lines in _blocks(part) if lines[0].startswith("Q:")]


def _blocks(part: str) -> Iterator[list[str]]:
    held_out = {"fit": False, "held-out": True}[part]
    for path in written_files():
        for block in re.split(r"\n\s*\n", path.read_text("utf-8").strip()):
            if (zlib.crc32(block.encode()) % _HELD_OUT_ONE_IN == 0) == held_out:
                yield block.split("\n")


def _family(lines: list[str]) -> Family:
    def marked(sign: str) -> list[str]:
        return [line[2:].strip() for line in lines if line[0] == sign]

    def texts(sign: str) -> tuple[str, ...]:
        return tuple(_BRACES.sub("", text).strip() for text in marked(sign))

    changes = tuple(_change(line) for line in marked("!") if "|" in line)
    return Family(next(iter(marked("?")), None), texts("="), changes, texts("+"), texts("-"))


def _change(line: str) -> WrittenChange:
    kind, _, marked = line.partition("|")
    text, spans = "", []
    for number, part in enumerate(_BRACES.split(marked.strip())):
        if number % 2:
            spans.append((len(text), len(text) + len(part)))
        text += part
    return WrittenChange(kind.strip(), text, tuple(spans))


def _quiz(lines: list[str]) -> WrittenQuiz:
    question, reference, *rest = lines
    matches = filter(None, map(_ANSWER.match, rest))
    answers = tuple(QuizAnswer(x[3].strip(), float(x[1]), bool(x[2])) for x in matches)
    return WrittenQuiz(question[2:].strip(), reference[2:].strip(), answers)
