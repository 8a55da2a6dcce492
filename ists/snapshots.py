"""Snapshots of meaning. syrupy stores, updates and counts them; this decides what matches."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack

from syrupy.assertion import SnapshotAssertion
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from ists.api import FilePath
from ists.batch.gate import Gate
from ists.comparing.glossary import Glossary, glossary_of
from ists.comparing.model import Model
from ists.errors import IstsError
from ists.testing import assert_same_meaning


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
        self.account = ""  # of the last mismatch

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
            self.account = str(mismatch)
            return False
        return True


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
        matches = self._snapshot(name=self._name) == output
        # syrupy counts an error as a mismatch, which `!=` would then pass.
        if error := self._snapshot.executions[self._snapshot.num_executions - 1].exception:
            if isinstance(error, IstsError):
                raise AssertionError(str(error)) from None
            raise error
        return matches

    def __repr__(self) -> str:
        return "meaning"

    def failure(self) -> list[str]:
        """Why the last output did not match, with the reason first since pytest cuts it short."""
        last = self._snapshot.executions[self._snapshot.num_executions - 1]
        if last.recalled_data is None:
            return [f"{last.snapshot_name} has no snapshot. Record it with --snapshot-update."]
        verdict, *details = self._extension.account.splitlines()
        reference = "a reference" if self._also else "the snapshot"
        return [f"{verdict} A is {reference}, and B the output.", *map(str.strip, details)]

    @property
    def _extension(self) -> MeaningExtension:
        extension = self._snapshot.extension
        assert isinstance(extension, MeaningExtension)
        return extension
