"""What a module says and imports, read from its source without running it."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PACKAGES = ("ists", "tasks")

_ROOT = Path(__file__).resolve().parents[2]

Import = tuple[str, str]  # a module, and the name taken from it or ""


@dataclass(frozen=True)
class ModuleSource:
    code: str  # the syntax tree, so without comments and layout; docstrings are left out too
    imports: tuple[Import, ...]  # inside functions too
    stages: frozenset[str]  # its classes that have `build`
    reexports: Mapping[str, str]  # for a package: where each name that it only imports comes from


def source_of(module: str) -> ModuleSource | None:
    """The module's source, or None if it is not a module of this project."""
    path = _path_of(module)
    return _read(path, module) if path else None


@cache
def _read(path: Path, module: str) -> ModuleSource:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    is_package = path.name == "__init__.py"
    package = module if is_package else module.rpartition(".")[0]
    _drop_inert(tree)
    stages = (
        node.name
        for node in tree.body
        if module.startswith("tasks.")
        and isinstance(node, ast.ClassDef)
        and any(isinstance(f, ast.FunctionDef) and f.name == "build" for f in node.body)
    )
    reexports = {
        name: origin
        for node in tree.body
        if is_package and isinstance(node, ast.ImportFrom)
        for origin, name in _imports(node, package)
        if origin != module
    }
    code = ast.dump(tree, annotate_fields=False)
    return ModuleSource(code, tuple(_imports(tree, package)), frozenset(stages), reexports)


@cache
def _path_of(module: str) -> Path | None:
    if module.split(".")[0] not in PACKAGES:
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
