"""The stages under a task, for the commands that look at the cache."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import luigi
from luigi.task import flatten
from luigi.task_register import Register

from ists.errors import IstsError
from tasks.cache import Stage, journal
from tasks.cache.checked_parameters import flag_of


def task_class(name: str) -> type[luigi.Task]:
    if name not in (names := Register.task_names()):
        stages = ", ".join(x for x in names if getattr(Register.get_task_cls(x), "tables", None))
        raise IstsError(f"There is no stage {name!r}. These have tables: {stages}.")
    return cast(type[luigi.Task], Register.get_task_cls(name))


def stage_class(name: str) -> type[Stage]:
    if not issubclass(cls := task_class(name), Stage):
        raise IstsError(f"{name} has no folder of its own. Name a stage that `stages` lists.")
    return cls


def require_known(flags: Mapping[str, Any], *tasks: type[luigi.Task]) -> None:
    known = {name for task in tasks for name, _ in task.get_params()}
    for name in flags.keys() - known:
        choices = ", ".join(map(flag_of, sorted(known)))
        raise IstsError(f"There is no parameter {flag_of(name)}. Choose from {choices}.")


def stages_under(*tasks: luigi.Task) -> list[Stage]:
    """Each folder once, after those that it is built from."""
    tops = flatten([task if isinstance(task, Stage) else task.requires() for task in tasks])
    stages = (s for top in tops if isinstance(top, Stage) for s in (*top.ancestors, top))
    return list({stage.key: stage for stage in stages}.values())


def select(
    task: type[luigi.Task], name: str, flags: Mapping[str, str]
) -> tuple[luigi.Task, list[Stage]]:
    """The task, and the stages of that name under it whose parameters agree with the flags.

    The stage that Luigi would run for that name and those flags comes first, or alone.
    """
    require_known(flags, task, cls := stage_class(name))
    # Beside the name of a stage, --domain chooses that stage, and doesn't narrow the study.
    root = task.from_str_params(flags if issubclass(task, Stage) else {**flags, "domain": ""})
    named, wanted = cls.from_str_params(flags), cls.values_of(flags).items()
    kin = [x for x in stages_under(root) if type(x) is cls and wanted <= x.param_kwargs.items()]
    return root, sorted(kin, key=lambda stage: stage.key != named.key) or [named]


def compute_missing(*stages: Stage) -> None:
    """Compute the missing stages in this process, each after its inputs."""
    for stage in stages_under(*stages):
        if not stage.output().exists():
            journal.say(f"{stage.task_family} {stage.label}")
            stage.compute(force=False)


def short_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
