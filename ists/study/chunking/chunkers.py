"""The three chunkers, and the folder in which one is stored."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from ists.alignment import Chunk, Sentence
from ists.digest import file_digest
from ists.errors import ModelError
from ists.study.chunking import crf as crf_module
from ists.study.chunking import shallow_parser
from ists.study.chunking.chunk_rules import apply_rules
from ists.study.chunking.crf import Crf
from ists.study.chunking.rule_chunker import chunk_by_rules
from ists.study.chunking.task_chunker import chunk_by_model
from ists.study.fetch.language import conll2000
from ists.study.lexicon.files import converted
from ists.text.word_classes import words_of

SHALLOW, RULES, TASK = CHUNKERS = ("shallow", "rules", "task")
FORMAT_VERSION = 1

_DESCRIPTION, _MODEL = "chunker.json", "chunker.crfsuite"


@dataclass(frozen=True)
class Chunker:
    """`chunk` and `parse` take an annotated sentence, and ignore any chunks that it has."""

    kind: str
    crf: Crf | None = None  # the rule chunker has none

    def chunk(self, sentence: Sentence) -> Sentence:
        """The sentence with its final chunks, which cover every token."""
        return replace(sentence, chunks=postprocess(self.kind, self.parse(sentence), sentence))

    def parse(self, sentence: Sentence) -> tuple[Chunk, ...]:
        """The chunks before post-processing."""
        if self.crf is None:
            return chunk_by_rules(sentence)
        if self.kind == SHALLOW:
            return shallow_parser.parse(self.crf, sentence)
        return chunk_by_model(self.crf, sentence)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if self.crf:
            (folder / _MODEL).write_bytes(self.crf.model)
        digest = file_digest(folder / _MODEL) if self.crf else None
        content = {"format_version": FORMAT_VERSION, "chunker": self.kind, "sha256": digest}
        (folder / _DESCRIPTION).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def postprocess(kind: str, chunks: tuple[Chunk, ...], sentence: Sentence) -> tuple[Chunk, ...]:
    """The seven rules, for the shallow parser. The others give the task's chunks directly."""
    return apply_rules(chunks, words_of(sentence)) if kind == SHALLOW else chunks


def load_chunker(folder: Path) -> Chunker:
    try:
        content = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
        if content["format_version"] > FORMAT_VERSION or content["chunker"] not in CHUNKERS:
            raise ModelError(f"The chunker in {folder} is from a later release. Upgrade ists.")
        if content["chunker"] == RULES:
            return Chunker(RULES)
        # CRFsuite trusts its file, and a damaged one can crash the process.
        if file_digest(folder / _MODEL) != content["sha256"]:
            raise ValueError("wrong checksum")
        return Chunker(content["chunker"], Crf((folder / _MODEL).read_bytes()))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"The chunker in {folder} is missing or damaged ({error}). Train it again."
        ) from error


def conll_chunker() -> Chunker:
    """The shallow parser. It depends on no corpus, so one training serves all of a user's runs."""

    def train(folder: Path) -> None:
        Chunker(SHALLOW, shallow_parser.train_shallow_parser(conll2000("train"))).save(folder)

    code = shallow_parser.__file__, crf_module.__file__
    return load_chunker(converted("chunkers", "conll2000", code, train))
