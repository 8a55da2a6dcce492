"""`python -m pipeline columns`: the manual's page of tables and columns, from their schemas."""

import importlib
import pkgutil
from collections.abc import Iterator
from pathlib import Path

import luigi
import pyarrow as pa

import tasks
from ists.columns import description

_INTRODUCTION = """# Tables and their columns

`make columns` writes this page from the descriptions that the Parquet files carry, so change those
and not the page. `python -m pipeline show STAGE` prints the same descriptions, and
[stages](stages.md) says how to run the stages and load their tables."""
# In the order in which a reader meets them.
_PACKAGES = ("prepare", "joint", "multichunk", "study", "bulk")


def stages_with_tables() -> dict[str, dict[str, pa.Schema]]:
    """The tables of every task under `tasks/` that lists some."""
    root = Path(tasks.__file__).parent
    names = [module.name for module in pkgutil.walk_packages([str(root)], "tasks.")]
    order = {f"tasks.{package}": place for place, package in enumerate(_PACKAGES)}
    listed = {}
    for name in sorted(names, key=lambda name: order.get(name.rpartition(".")[0], len(order))):
        for value in vars(importlib.import_module(name)).values():
            is_task = isinstance(value, type) and issubclass(value, luigi.Task)
            if is_task and value.__module__ == name and getattr(value, "tables", None):
                listed[value.__name__] = dict(value.tables)
    return listed


def columns_page() -> str:
    return "\n\n".join([_INTRODUCTION, *_sections()]) + "\n"


def _sections() -> Iterator[str]:
    """A table that several stages write alike is set out under the first."""
    first_stage: dict[bytes, tuple[str, str]] = {}
    for stage, tables in stages_with_tables().items():
        yield f"## {stage}"
        for name, schema in tables.items():
            home = first_stage.setdefault(schema.serialize().to_pybytes(), (stage, name))
            if home != (stage, name):
                yield f"**`{name}`** is like `{home[1]}` of [{home[0]}](#{home[0].lower()})."
                continue
            yield f"**`{name}`**. {description(schema)}"
            yield "\n".join(["| column | type | meaning |", "|---|---|---|", *map(_row, schema)])


def _row(field: pa.Field) -> str:
    meaning = description(field).replace("|", r"\|")
    return f"| `{field.name}` | {_type_name(field.type)} | {meaning} |"


def _type_name(kind: pa.DataType) -> str:
    if pa.types.is_map(kind) or pa.types.is_struct(kind):
        return "map" if pa.types.is_map(kind) else "struct"
    return f"list of {_type_name(kind.value_type)}" if pa.types.is_list(kind) else str(kind)
