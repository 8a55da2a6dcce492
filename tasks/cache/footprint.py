"""All that some modules' results rest on: their code, word lists, libraries and weights.

What a module says and imports is read from its source, without running it.
"""

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from ists.digest import digest_of, file_digest
from ists.paths import data_folder
from ists.systems.model_file import model_digest, shipped_models

_PACKAGES = ("ists", "tasks")
_ROOT = Path(__file__).resolve().parents[2]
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


Import = tuple[str, str]  # a module, and the name taken from it or ""


@dataclass(frozen=True)
class ModuleSource:
    code: str  # the syntax tree, so without comments and layout; docstrings are left out too
    imports: tuple[Import, ...]  # inside functions too
    stages: frozenset[str]  # its classes that have `build`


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
def footprint(modules: tuple[str, ...]) -> Footprint:
    """The footprint of the modules, which may be libraries, with all that they import.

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
    imported -= {*_PACKAGES, *_UNCOUNTED, *sys.stdlib_module_names}
    named = {module for module in modules if module.partition(".")[0] not in _PACKAGES}
    return Footprint(
        {module: digest_of(text) for module, text in code.items()},
        _data_named_in("".join(code.values())),
        {"python": "{}.{}".format(*sys.version_info)} | versions(imported | named),
    )


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """The versions of those that are installed, by the name that they are imported under."""
    return {name: version for name in sorted(libraries) if (version := _version(name))}


def _home_of(module: str, name: str) -> str | None:
    """The module whose code `from module import name` brings in; None for a stage."""
    if name and source_of(f"{module}.{name}"):
        return f"{module}.{name}"
    source = source_of(module)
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


def source_of(module: str) -> ModuleSource | None:
    """The module's source, or None if it is not a module of this project."""
    path = _path_of(module)
    return _read(path, module) if path else None


@cache
def _read(path: Path, module: str) -> ModuleSource:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    _drop_inert(tree)
    stages = (
        node.name
        for node in tree.body
        if module.startswith("tasks.")
        and isinstance(node, ast.ClassDef)
        and any(isinstance(f, ast.FunctionDef) and f.name == "build" for f in node.body)
    )
    code = ast.dump(tree, annotate_fields=False)
    return ModuleSource(code, tuple(_imports(tree, package)), frozenset(stages))


@cache
def _path_of(module: str) -> Path | None:
    if module.split(".")[0] not in _PACKAGES:
        return None
    stem = _ROOT.joinpath(*module.split("."))
    candidates = (stem.with_suffix(".py"), stem / "__init__.py")
    # Comparing names keeps `from x import Link` from finding x/link.py where case is ignored.
    return next((p for p in candidates if p.is_file() and p in set(p.parent.iterdir())), None)


def _drop_inert(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    node.body = [statement for statement in node.body if not _is_inert(statement)]
    for statement in node.body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            _drop_inert(statement)


def _is_inert(statement: ast.stmt) -> bool:
    """A docstring, an import for the type checker, or a method that only a notebook calls."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
            return True
        case ast.FunctionDef(name):
            return name.startswith("_repr_")
    return False


def _imports(node: ast.AST, package: str) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        yield from ((alias.name, "") for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = package.rsplit(".", node.level - 1)[0] if node.level else None
        module = ".".join(part for part in (base, node.module) if part)
        yield from ((module, alias.name) for alias in node.names)
    elif not isinstance(node, ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child, package)
