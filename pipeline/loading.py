"""`pipeline.load`: one table of every matching run of a stage, with the runs' parameters."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ists.errors import IstsError
from ists.paths import outputs_folder
from pipeline.graph import make_task, parameter_values, require_known, stage_class
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import RECORD_FILE, StageFolder

if TYPE_CHECKING:
    import pandas as pd

# These say where inputs lie, which may have changed since a run. Its key covers their content.
_PATHS = ("corpus", "vectors", "ppdb")


def load(stage: str, table: str, **parameters: Any) -> "pd.DataFrame":
    """The rows of `table` from all finished, current runs of `stage` that have these parameters.

    The runs' parameters come first, and their `folder` last. A parameter is null in the rows of a
    run that it has no effect on. One that has the name of a column with other values is renamed
    `run_<name>`. Raises `IstsError` if no run matches.
    """
    import pandas as pd

    cls = stage_class(stage)
    if cls.tables and table not in cls.tables:
        raise IstsError(f"{stage} has no table {table!r}. Choose from {', '.join(cls.tables)}.")
    require_known(parameters, cls)
    wanted = parameter_values(cls, parameters).items()
    runs = [
        run
        for run in _current_runs(stage, parameters)
        if wanted <= _effective_values(run).items() and table in run.output().record()["rows"]
    ]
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
    return pd.concat([by_row, rows.drop(columns=repeated), folders], axis="columns")


def _current_runs(name: str, given: Mapping[str, Any]) -> Iterator[Stage]:
    """The whole folders that today's code and data would give the same key."""
    paths = {n: str(value) for n, value in given.items() if n in _PATHS}
    for record in sorted(outputs_folder().glob(f"*/{name}/[!.]*/{RECORD_FILE}")):
        folder = StageFolder(record.parent)
        try:
            run = make_task(name, folder.record()["parameters"] | paths)
            if isinstance(run, Stage) and run.output().path == folder.path and folder.exists():
                yield run
        except (IstsError, ValueError, KeyError):  # damaged, or its inputs are gone
            continue


def _effective_values(run: Stage) -> dict[str, Any]:
    """With None for each number or choice that has no effect on the run, and () for a list."""
    unused = run.param_kwargs.keys() - {*run.shown_parameters, *_PATHS}
    return dict(run.param_kwargs) | {
        name: () if isinstance(value, tuple) else None
        for name in unused
        if (value := run.param_kwargs[name]) != ""
    }


def _columns(run: Stage) -> dict[str, Any]:
    values, declared = _effective_values(run), dict(run.get_params())
    names = [n for n in (*run.keyed_parameters, *declared) if declared[n].significant]
    return {
        "corpus": run.area(),
        **{
            name: ",".join(map(str, values[name]))
            if isinstance(values[name], tuple)
            else values[name]
            for name in names
            if name not in _PATHS
        },
        "folder": str(run.output().path),
    }
