"""The aligners, a folder each, behind one small interface.

A system's package has `load(folder: Path | None) -> Aligner`. `folder` is a trained model, or
None for a system that needs none or ships its own.
"""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Protocol

from ists.alignment import Alignment, Pair
from ists.errors import ModelError


class Aligner(Protocol):
    @property
    def name(self) -> str:
        """The system and, where it has weights, their digest: `neural-1a2b3c4d`."""

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        """An alignment for each pair, lazily and in order, with chunks and a similarity of 0 to 5.

        Given chunks and annotation are used; what is needed and missing is computed.
        """


def system_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)


def system_package(name: str) -> ModuleType:
    if name not in system_names():
        raise ModelError(f"There is no system {name!r}. Choose from {', '.join(system_names())}.")
    return importlib.import_module(f"{__name__}.{name}")
