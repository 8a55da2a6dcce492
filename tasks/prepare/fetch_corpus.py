"""FetchCorpus: a checked copy of the files for one part of a corpus."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from ists.columns import TEXT, described
from ists.errors import FormatError, ResourceError
from ists.study.corpus import SPLITS
from ists.study.formats.sentence_files import ScoredPair, read_sts
from tasks.cache import OneOf, Stage, StageFolder
from tasks.prepare.parameters import OnSplit

T = TypeVar("T")

FILES = described(
    "A row for each file that was copied into the stage's folder.",
    file=(TEXT, "Its path, in the corpus and in this folder."),
    bytes=(pa.int64(), "Its size."),
    sha256=(TEXT, "Its checksum."),
)


class FetchCorpus(OnSplit, Stage):
    """The files keep the corpus's layout. `sentences` is D_S; `sts` is every scored pair."""

    split = OneOf((*SPLITS, "sentences", "sts"), description="sts also takes the domain all")
    tables = {"files": FILES}

    def file_names(self) -> list[str]:
        if self.split in SPLITS:
            return self.source.alignment_files(self.domain, self.split)
        if self.split == "sts":
            return self.source.sts_files(self.domain)
        if name := self.source.sentence_file(self.domain):
            return [name]
        usable = [d for d in self.source.domains() if self.source.sentence_file(d)]
        raise ResourceError(
            f"The corpus {self.corpus} has no sentence-scored pairs that can be trained on for "
            f"the domain {self.domain!r}. Add sts/<year>/<domain>.tsv for a domain of your own, "
            f"or choose from: {', '.join(usable) or '-'}."
        )

    def outside_inputs(self) -> dict[str, str]:
        return {name: self.source.digest(name) for name in self.file_names()}

    def build(self, out: StageFolder) -> None:
        rows = []
        for name, digest in self.outside_inputs().items():
            copy = out.path / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.source.path(name), copy)
            rows.append((name, copy.stat().st_size, digest))
        out.write("files", rows)

    def read(self, reader: Callable[[Path], T]) -> T:
        """Errors name the user's own file, which is the one to mend, and not the cached copy."""
        copy = self.output().path
        try:
            return reader(copy)
        except FormatError as error:
            message = str(error).replace(str(copy), str(self.source.folder or copy))
            raise FormatError(message) from error

    def scored_pairs(self) -> dict[str, list[ScoredPair]]:
        """The pairs of each STS file, by its name."""
        return self.read(lambda folder: {x: read_sts(folder / x) for x in self.file_names()})
