"""`pipeline.load`: one table of every matching run of a stage, with the runs' parameters."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ists.errors import IstsError
from ists.paths import outputs_folder
from ists.study.fetch.corpora import SEMEVAL
from pipeline.graph import require_known, stage_class
from tasks.cache import Stage, StageFolder

if TYPE_CHECKING:
    import pandas as pd

# These say where inputs lie, which may have changed since a run. Its key covers their content.
_PATHS = ("corpus", "vectors", "ppdb")


def load(stage: str, table: str, **parameters: Any) -> "pd.DataFrame":
    """The rows of `table` from the finished, current runs of `stage` that have these parameters.

    They are of one corpus, unless `corpus` is `all`: SemEval, or else the only one with runs.
    The runs' parameters come first, and their `folder` last. `attrs["varying"]` names those in
    which the runs differ. A parameter is null in the rows of a run that it has no effect on. One
    that has the name of a column with other values is renamed `run_<name>`. A damaged run is left
    out with a warning. Raises `IstsError` if no run matches.
    """
    import pandas as pd

    cls = stage_class(stage)
    if cls.tables and table not in cls.tables:
        raise IstsError(f"{stage} has no table {table!r}. Choose from {', '.join(cls.tables)}.")
    require_known(parameters, cls)
    pooled = parameters.get("corpus") == "all"
    parameters = {name: x for name, x in parameters.items() if not (pooled and name == "corpus")}
    current, wanted, runs = list(_current_runs(cls, parameters)), cls.values_of(parameters), []
    for run in current if pooled else _of_one_corpus(current):
        if wanted.items() <= _effective_values(run).items() and run.output().has(table):
            if run.output().exists():
                runs.append(run)
            else:
                _warn_of_damage(run.output(), stacklevel=3)
    if not runs:
        given = "".join(f", {name}={value!r}" for name, value in parameters.items())
        raise IstsError(
            f"{outputs_folder()} has no current run of {stage} with the table {table!r}{given}. "
            f"Run `luigi --module pipeline {stage}` or `FullExperiment` first, or set "
            "ISTS_OUTPUTS. What other code or data wrote opens with `pandas.read_parquet`."
        )
    frames = [run.output().frame(table) for run in runs]
    rows = pd.concat(frames, ignore_index=True)
    by_run = pd.DataFrame([_columns(run) for run in runs])
    by_row = by_run.loc[by_run.index.repeat(list(map(len, frames)))].reset_index(drop=True)
    clashes = by_row.columns.intersection(rows.columns)
    repeated = [name for name in clashes if by_row[name].tolist() == rows[name].tolist()]
    by_row = by_row.rename(columns={n: f"run_{n}" for n in clashes if n not in repeated})
    folders = by_row.pop("folder")
    loaded = pd.concat([by_row, rows.drop(columns=repeated), folders], axis="columns")
    loaded.attrs["varying"] = [name for name in by_row if by_row[name].nunique(dropna=False) > 1]
    return loaded


def _of_one_corpus(runs: list[Stage]) -> list[Stage]:
    corpora = sorted({run.area() for run in runs})
    if SEMEVAL in corpora:
        return [run for run in runs if run.area() == SEMEVAL]
    if corpora[1:]:
        raise IstsError(
            f"{outputs_folder()} has runs on the corpora {', '.join(corpora)}, whose figures don't "
            "mix. Choose one with corpus='sample' or its folder, or give corpus='all'."
        )
    return runs


def _warn_of_damage(folder: StageFolder, stacklevel: int) -> None:
    message = f"{folder.path} is damaged, and is left out. Run its stage again."
    warnings.warn(message, stacklevel=stacklevel)


def _current_runs(cls: type[Stage], given: Mapping[str, Any]) -> Iterator[Stage]:
    """The folders that today's code and data would give the same key."""
    paths = {n: str(value) for n, value in given.items() if n in _PATHS}
    for folder in map(StageFolder, sorted(outputs_folder().glob(f"*/{cls.__name__}/[!.]*/"))):
        try:
            recorded = folder.record()["parameters"] | paths
        except (OSError, ValueError, KeyError, TypeError):
            _warn_of_damage(folder, stacklevel=4)
            continue
        with suppress(IstsError):  # its inputs are gone
            if (run := cls.from_str_params(recorded)).output().path == folder.path:
                yield run


def _effective_values(run: Stage) -> dict[str, Any]:
    """The run's parameters. One that has no effect on it is None, or () if it is a list."""
    unused = run.param_kwargs.keys() - {*run.shown_parameters, *_PATHS}
    return dict(run.param_kwargs) | {
        name: () if isinstance(value, tuple) else None
        for name in unused
        if (value := run.param_kwargs[name]) != ""
    }


def _columns(run: Stage) -> dict[str, Any]:
    values, declared = _effective_values(run), dict(run.get_params())
    values |= {k: ",".join(map(str, x)) for k, x in values.items() if isinstance(x, tuple)}
    names = [n for n in (*run.keyed_parameters, *declared) if declared[n].significant]
    columns = {name: values[name] for name in names if name != "corpus"}
    return {"corpus": run.area(), **columns, "folder": str(run.output().path)}
