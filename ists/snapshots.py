"""Snapshots of meaning. syrupy stores, updates and counts them; this decides what matches."""

import json
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, TypedDict, Unpack

from syrupy.assertion import SnapshotAssertion
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode
from syrupy.location import PyTestLocation
from syrupy.types import SnapshotIndex

from ists.api import FilePath
from ists.comparing.glossary import Glossary, glossary_of
from ists.comparing.model import Model
from ists.errors import IstsError
from ists.tables.batch.rows import Gate
from ists.testing import assert_same_meaning

_UNFIT_FOR_FILE_NAMES = re.compile(r'[\\/?*:|"<>\x00-\x1f]')
_MAX_NAME_BYTES = 110  # for the test's name, and again for the snapshot's own


class Options(TypedDict, total=False):
    """As for `assert_same_meaning`."""

    context: str | None
    fail_on: str | Iterable[str]
    glossary: Glossary | FilePath | None
    model: Model | FilePath | None


class MeaningExtension(SingleFileSnapshotExtension):
    """A plain text file for each snapshot."""

    file_extension = "meaning"
    _write_mode = WriteMode.TEXT

    def __init__(self) -> None:
        self.options = Options()
        self.also: tuple[str, ...] = ()
        self.mismatch = ""  # why the last output did not match
        self.failures: list[tuple[object, list[str]]] = []  # each such output, with its report

    @classmethod
    def get_snapshot_name(cls, *, test_location: PyTestLocation, index: SnapshotIndex = 0) -> str:
        """A snapshot that is stored under syrupy's own name is read there until the next update."""
        stored, unique = cls.paths(test_location, index)
        return (stored if stored.exists() and not unique.exists() else unique).stem

    @classmethod
    def paths(cls, test_location: PyTestLocation, index: SnapshotIndex) -> tuple[Path, Path]:
        """Syrupy's path for a snapshot, which two tests may share, and one that is its own."""
        shared = super().get_snapshot_name(test_location=test_location, index=index)
        suffix = f"[{index}]" if isinstance(index, str) else f".{index}" if index else ""
        unique = _file_name(test_location.snapshot_name) + _file_name(suffix)
        folder = Path(cls.dirname(test_location=test_location))
        return folder / f"{shared}.{cls.file_extension}", folder / f"{unique}.{cls.file_extension}"

    @classmethod
    def matches_test_location(
        cls, *, test_location: PyTestLocation, snapshot_location: str
    ) -> bool:
        path = Path(snapshot_location)
        return super().matches_test_location(
            test_location=test_location, snapshot_location=snapshot_location
        ) or any(
            path.parent == first.parent
            and path.name.startswith((f"{first.stem}.", f"{first.stem}["))
            for first in cls.paths(test_location, 0)
        )

    def serialize(self, data: object, **_: Any) -> str:
        if isinstance(data, Mapping | list):
            data = json.dumps(data, ensure_ascii=False, indent=2)
        if not isinstance(data, str):
            raise IstsError(f"The output is of type {type(data).__name__}. Give its text.")
        if not data.strip():
            raise IstsError("The output is empty, so it has no meaning to compare or record.")
        return "\n".join(data.rstrip().split("\r\n")) + "\n"

    def matches(self, *, serialized_data: str, snapshot_data: str) -> bool:
        if serialized_data == snapshot_data:  # without loading a model
            return True
        try:
            assert_same_meaning([snapshot_data, *self.also], serialized_data, **self.options)
        except AssertionError as mismatch:
            self.mismatch = str(mismatch)
            return False
        return True


def _file_name(name: str) -> str:
    """The name, with a checksum if a file's name loses some of it. Some systems ignore case."""
    kept = _UNFIT_FOR_FILE_NAMES.sub("", name).encode(errors="ignore")[:_MAX_NAME_BYTES]
    parameters = name.partition("[")[2]
    if kept.decode(errors="ignore") == name and parameters == parameters.lower():
        return name
    checksum = sha256(name.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"{kept.decode(errors='ignore')}-{checksum}"


@dataclass(frozen=True, eq=False, repr=False)
class Meaning:
    """Equal to an output that means what its snapshot means."""

    _snapshot: SnapshotAssertion
    _name: str | None = None
    _also: tuple[str, ...] = ()
    _options: Options = field(default_factory=Options)

    def __call__(
        self, *, name: str | None = None, also: str | Iterable[str] = (), **options: Unpack[Options]
    ) -> "Meaning":
        """The same with these options. `also` gives further references; any one will do."""
        # A mistake shows at once, and not on the day that the output first changes.
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"meaning() got an unexpected keyword argument {min(unknown)!r}")
        if "fail_on" in options:
            options["fail_on"] = Gate.of(options["fail_on"]).choices
        if (glossary := options.get("glossary")) is not None:
            options["glossary"] = glossary_of(glossary)
        return replace(
            self,
            _name=name or self._name,
            _also=(*self._also, *([also] if isinstance(also, str) else also)),
            _options=self._options | options,
        )

    def __eq__(self, output: object) -> bool:
        __tracebackhide__ = True
        self._extension.options, self._extension.also = self._options, self._also
        snapshot = self._snapshot(name=self._name)
        stored, unique = MeaningExtension.paths(snapshot.test_location, snapshot.index)
        if snapshot.update_snapshots and stored.exists() and not unique.exists():
            shutil.copy(stored, unique)
        matches = snapshot == output
        last = snapshot.executions[snapshot.num_executions - 1]
        # syrupy counts an error as a mismatch, which `!=` would then pass.
        if isinstance(last.exception, IstsError):
            raise AssertionError(str(last.exception)) from None
        if last.exception:
            raise last.exception
        if not matches:
            missing = [f"{last.snapshot_name} has no snapshot. Record it with --snapshot-update."]
            report = missing if last.recalled_data is None else self._report()
            self._extension.failures.append((output, report))
        return matches

    def __repr__(self) -> str:
        return "meaning"

    def failure(self, output: object) -> list[str] | None:
        """Why this output did not match. None if it did, and the assertion failed elsewhere."""
        failures = reversed(self._extension.failures)
        return next((report for failed, report in failures if failed is output), None)

    def _report(self) -> list[str]:
        """The reason comes first, since pytest cuts a report short."""
        verdict, *details = self._extension.mismatch.splitlines()
        reference = "a reference" if self._also else "the snapshot"
        return [f"{verdict} A is {reference}, and B the output.", *map(str.strip, details)]

    @property
    def _extension(self) -> MeaningExtension:
        extension = self._snapshot.extension
        assert isinstance(extension, MeaningExtension)
        return extension
