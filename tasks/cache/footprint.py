"""All that some modules' results rest on: their code, word lists, libraries and weights."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec

from ists.digest import digest_of, file_digest
from ists.paths import data_folder
from ists.systems.model_file import model_digest, shipped_models
from tasks.cache.source_code import PACKAGES, source_of

# Modules that can't change a table, with whatever only they import.
EXEMPT = frozenset(
    {
        # They find, copy, lock, check and report.
        *("ists", "ists.atomic", "ists.digest", "ists.errors", "ists.paths", "ists.progress"),
        "ists.study.fetch.download",
        "ists.study.fetch.language_sources",
        "ists.study.fetch.language_stanza",
        *("tasks.cache.footprint", "tasks.cache.journal", "tasks.cache.stage"),
        # They declare parameters, and the key holds the values.
        *("tasks.cache.checked_parameters", "tasks.joint.experiment", "tasks.prepare.parameters"),
    }
)
# Libraries that schedule, store or show. Stanza is optional, so a stage that runs it names it.
_UNCOUNTED = frozenset(
    {
        *("defusedxml", "distributed", "filelock", "luigi", "pandas", "platformdirs", "pyarrow"),
        *("srsly", "stanza", "threadpoolctl", "tqdm"),
    }
)
_DISTRIBUTIONS = {"pycrfsuite": "python-crfsuite", "sklearn": "scikit-learn"}


@dataclass(frozen=True)
class Footprint:
    modules: dict[str, str]  # a digest for each
    data: dict[str, str]  # a digest for each shipped word list whose name is in their code
    runtime: dict[str, str]  # the version of Python, and of each library that they import

    @property
    def digest(self) -> str:
        return digest_of([self.modules, self.data, self.runtime])

    def weights(self) -> dict[str, str]:
        """A digest of the shipped model of each system whose code is among the modules."""
        used = {name.split(".")[2] for name in self.modules if name.startswith("ists.systems.")}
        return {s: model_digest(folder) for s, folder in shipped_models().items() if s in used}


@cache
def footprint(modules: tuple[str, ...], libraries: tuple[str, ...] = ()) -> Footprint:
    """The footprint of the modules with all that they import, and of further libraries.

    Importing another stage adds nothing: what it contributes comes through its own key.
    """
    code: dict[str, str] = {}
    imported = set()
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) in code or (source := source_of(module)) is None:
            continue
        code[module] = source.code
        for origin, name in source.imports:
            imported.add(origin.partition(".")[0])
            if (home := _home_of(origin, name)) and home not in EXEMPT:
                waiting.append(home)
    imported -= {*PACKAGES, *_UNCOUNTED, *sys.stdlib_module_names}
    return Footprint(
        {module: digest_of(text) for module, text in code.items()},
        _data_named_in("".join(code.values())),
        {"python": "{}.{}".format(*sys.version_info)} | versions({*imported, *libraries}),
    )


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """The versions of those that are installed, by the name that they are imported under."""
    return {name: version for name in sorted(libraries) if (version := _version(name))}


def _home_of(module: str, name: str) -> str | None:
    """The module whose code `from module import name` brings in; None for a stage."""
    if name and source_of(f"{module}.{name}"):
        return f"{module}.{name}"
    source = None if module in EXEMPT else source_of(module)
    if source and name in source.reexports:
        return _home_of(source.reexports[name], name)
    return None if source and name in source.stages else module


def _data_named_in(code: str) -> dict[str, str]:
    models = set(shipped_models().values())
    files = (p for p in data_folder().rglob("*.*") if p.is_file() and models.isdisjoint(p.parents))
    return {
        path.relative_to(data_folder()).as_posix(): file_digest(path)
        for path in files
        if f"{path.name}'" in code
    }


@cache
def _version(library: str) -> str:
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        # Installed under another name, such as onnxruntime-gpu. This search is slow.
        names = metadata.packages_distributions().get(library, ()) if find_spec(library) else ()
        return " ".join(sorted(map(metadata.version, names)))
