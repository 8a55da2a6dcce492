"""Fetching one language resource: from an installed copy, its maker, or conda-forge."""

import logging
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile

from ists.errors import ResourceError
from ists.paths import cache_folder
from ists.study.fetch.download import download, fill_once

logger = logging.getLogger("ists")

_CONDA_PROGRAMS = ("micromamba", "mamba", "conda")
_CONDA_SECONDS = 1800


@dataclass(frozen=True)
class Resource:
    """Named folders that are fetched together, since one conda package holds them all."""

    name: str  # its folder in the cache
    title: str
    files: tuple[str, ...]  # `part/file`: a source has a part when it has all its files
    urls: tuple[str, ...]  # the maker's zip archives; one may end in `#sha256=...`
    conda_package: str
    install_command: str
    installed: Callable[[], Sequence[Path]]  # folders or zip archives that may hold the parts
    subfolder: str = ""  # where the parts go, for a library that expects a layout
    index: str = ""  # the URL of an index in NLTK's form, which has the archives' checksums

    @property
    def folder(self) -> Path:
        return cache_folder() / "language" / self.name

    def is_in(self, folder: Path) -> bool:
        return all((folder / name).is_file() for name in self.files)


def fetch_resource(resource: Resource) -> Path:
    """The resource's folder in the cache, filled from the first source that has it."""
    parts = resource.subfolder
    return fill_once(resource.folder, lambda x: resource.is_in(x / parts), partial(_fill, resource))


def _fill(resource: Resource, scratch: Path) -> None:
    sources = {
        "installed copy": _from_installed,
        "download": _from_maker,
        "conda-forge": _from_conda,
    }
    logger.info("Fetching %s into %s (once).", resource.title, resource.folder)
    tried = []
    for title, source in sources.items():
        # Inside the scratch folder, so that the next run clears what a killed one leaves.
        with tempfile.TemporaryDirectory(dir=scratch, prefix=".") as work:
            try:
                parts = _find_parts(resource, source(resource, Path(work)))
            except (ResourceError, shutil.ReadError, BadZipFile, ElementTree.ParseError) as error:
                tried.append(f"  {title}: {error}")
                continue
            for part, path in parts.items():
                _copy(path, scratch / resource.subfolder / part)
            return
    raise ResourceError(
        "\n".join([f"{resource.title} can't be had. Tried:", *tried])
        + f"\nConnect to the network and run `python -m ists.fetch`, or install it with "
        f"`{resource.install_command}`."
    )


def _from_installed(resource: Resource, work: Path) -> list[Path]:
    places = [place for place in resource.installed() if place.exists()]
    for archive in (place for place in places if place.is_file()):
        shutil.unpack_archive(archive, work, "zip")
    return [work, *(place for place in places if place.is_dir())]


def _from_maker(resource: Resource, work: Path) -> list[Path]:
    listed = _indexed_checksums(resource.index, work) if resource.index else {}
    for url, _, checksum in (url.partition("#sha256=") for url in resource.urls):
        name = url.rpartition("/")[2]
        # Outside `work`, so that the next run finds what a killed one had received.
        archive = cache_folder() / "downloads" / name
        download([url], archive, checksum or listed.get(name))
        try:
            shutil.unpack_archive(archive, work, "zip")
        finally:
            archive.unlink()
    return [work]


def _indexed_checksums(url: str, work: Path) -> dict[str, str | None]:
    download([url], work / "index.xml")
    return {
        f"{package.get('id')}.zip": package.get("sha256_checksum") or package.get("checksum")
        for package in ElementTree.parse(work / "index.xml").iter("package")
    }


def _from_conda(resource: Resource, work: Path) -> list[Path]:
    program = next(filter(None, map(shutil.which, _CONDA_PROGRAMS)), None)
    if program is None:
        raise ResourceError(f"none of {', '.join(_CONDA_PROGRAMS)} is on PATH")
    logger.info("Installing %s from conda-forge. This can take minutes.", resource.conda_package)
    command = [program, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(work / "env")]
    command += ["--override-channels", "--channel", "conda-forge", resource.conda_package]
    try:
        done = subprocess.run(command, input=b"", capture_output=True, timeout=_CONDA_SECONDS)
    except (subprocess.TimeoutExpired, OSError) as error:
        raise ResourceError(f"{Path(program).name} did not finish ({error})") from error
    if done.returncode:
        last = (done.stderr.strip() or done.stdout.strip() or b"no message").splitlines()[-1]
        raise ResourceError(f"{Path(program).name} failed ({last.decode(errors='replace')})")
    return [work]


def _find_parts(resource: Resource, places: Sequence[Path]) -> dict[str, Path]:
    parts = {}
    for part, files in groupby(resource.files, lambda name: name.partition("/")[0]):
        names = list(files)
        folders = (x for place in places for x in (place, *place.rglob(part)) if x.name == part)
        whole = [x for x in folders if all((x.parent / name).is_file() for name in names)]
        if not whole:
            raise ResourceError(f"{part} not found")
        parts[part] = whole[0]
    return parts


def _copy(source: Path, destination: Path) -> None:
    """Fresh files: NLTK refuses hard-linked and group-writable ones, which conda's are."""
    shutil.copytree(source, destination, copy_function=shutil.copyfile)
    for path in (destination.parent, destination, *destination.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
