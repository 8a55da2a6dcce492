"""Where a corpus's files come from: the public ones, the bundled sample, or a user's folder.

The public files are listed in a manifest with checksums, and taken from a mirror or downloaded.
"""

import csv
import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ists.digest import file_digest
from ists.errors import ResourceError
from ists.paths import cache_folder, resources_folder
from ists.study.corpus import chunk_names, domains_in, wa_name
from ists.study.fetch.download import download
from ists.study.runs import POOLED

SEMEVAL = "semeval"
SAMPLE = "sample"

# Its only scored pairs, STS 2015, contain every test pair.
_NO_CLEAN_SENTENCE_DATA = ("answers-students",)
_DOMAIN_ORDER = ("headlines", "images", "answers-students")


@dataclass(frozen=True)
class ManifestEntry:
    name: str  # relative to the corpus folder
    sha256: str
    urls: tuple[str, ...]


@cache
def manifest() -> dict[str, ManifestEntry]:
    with (resources_folder() / "manifest.tsv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return {
        row["path"]: ManifestEntry(
            row["path"], row["sha256"], tuple(url for url in (row["url"], row["second_url"]) if url)
        )
        for row in rows
    }


def mirror_folder() -> Path | None:
    chosen = os.environ.get("ISTS_MIRROR")
    return Path(chosen).expanduser() if chosen else None


def fetch(entry: ManifestEntry) -> Path:
    """A checked copy of the file: the mirror's, else an earlier download, else a new one."""
    mirror = mirror_folder()
    if mirror and (path := mirror / entry.name).is_file():
        if file_digest(path) != entry.sha256:
            raise ResourceError(
                f"{path} has the wrong checksum: expected SHA-256 {entry.sha256}. Restore the "
                "file, or unset ISTS_MIRROR to download it. To use edited files, pass their "
                "folder as --corpus."
            )
        return path
    path = cache_folder() / "corpora" / entry.name
    if not path.is_file() or file_digest(path) != entry.sha256:
        try:
            download(entry.urls, path, entry.sha256)
        except ResourceError as error:
            absent = f" It is not in ISTS_MIRROR ({mirror}) either." if mirror else ""
            raise ResourceError(
                f"{error}{absent} Connect to the network, set ISTS_MIRROR to a folder that holds "
                f"{entry.name}, or use --corpus sample."
            ) from error
    return path


@dataclass(frozen=True)
class CorpusSource:
    """`spec` is `semeval`, `sample` or a folder. Only `path` ever needs the network."""

    spec: str

    @property
    def folder(self) -> Path | None:
        if self.spec == SEMEVAL:
            return None
        return resources_folder() / SAMPLE if self.spec == SAMPLE else Path(self.spec)

    @property
    def label(self) -> str:
        """The corpus's folder under the outputs. A user's never passes for a bundled one."""
        if self.spec in (SEMEVAL, SAMPLE):
            return self.spec
        name = re.sub(r"[^\w-]+", "_", Path(self.spec).name) or "corpus"
        return f"own-{name}" if name in (SEMEVAL, SAMPLE) else name

    @property
    def caveat(self) -> str:
        """It stands wherever figures on the corpus show."""
        return "Sample corpus: not a benchmark." if self.spec == SAMPLE else ""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every file, relative to the corpus folder."""
        folder = self.folder
        if folder is None:
            return tuple(sorted(manifest()))
        paths = (path for top in ("ists", "sts", "ppdb") for path in (folder / top).rglob("[!.]*"))
        return tuple(sorted(p.relative_to(folder).as_posix() for p in paths if p.is_file()))

    def domains(self, split: str = "train", named: str = POOLED) -> list[str]:
        """The `named` one, or all with gold alignments in a split: the task's own first."""
        names = domains_in(self.names, split) if named == POOLED else [named]
        return sorted(names, key=lambda name: (*_DOMAIN_ORDER, name).index(name))

    def alignment_files(self, domain: str, split: str) -> list[str]:
        if wa_name(domain, split) not in self.names:
            known = ", ".join(self.domains(split)) or "-"
            raise ResourceError(
                f"The corpus {self.spec} has no {split} data for the domain {domain!r}. Add "
                f"{wa_name(domain, split)}, or choose from: {known}."
            )
        return [wa_name(domain, split), *(n for n in chunk_names(domain, split) if n in self.names)]

    def sts_files(self, domain: str = POOLED) -> list[str]:
        """Files of sentence-scored pairs, `sts/<year>/<domain>[.anything].tsv`, oldest first."""
        files = [name for name in self.names if name.startswith("sts/") and name.endswith(".tsv")]
        return [name for name in files if domain in (POOLED, Path(name).name.split(".")[0])]

    def sentence_file(self, domain: str) -> str | None:
        """D_S: the domain's oldest scored pairs, which for SemEval are the paper's."""
        files = [] if domain in _NO_CLEAN_SENTENCE_DATA else self.sts_files(domain)
        return files[0] if files else None

    def digest(self, name: str) -> str:
        return manifest()[name].sha256 if self.folder is None else file_digest(self.folder / name)

    def path(self, name: str) -> Path:
        return fetch(manifest()[name]) if self.folder is None else self.folder / name
