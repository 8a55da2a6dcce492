"""A `Run` as a stage's parameters, with the procedure that its system follows."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any, cast

import luigi
from luigi.cmdline_parser import CmdlineParser

from ists.errors import IstsError
from ists.study.runs import (
    CHUNKER_VARIANTS,
    GOLD,
    PAPER_FEATURES,
    PAPER_THRESHOLDS,
    POOLED,
    SYSTEM,
    UNROUNDED,
    Run,
)
from ists.systems import system_names, system_package
from ists.systems.model_file import shipped_models
from tasks.cache import Alias, Count, OneOf, Stage
from tasks.cache.checked_parameters import flag_of
from tasks.cache.footprint import source_of
from tasks.joint.experiment import FORWARDED, PAPER_COSINES, AllSystems
from tasks.prepare.procedure import Procedure
from tasks.study.train_system import TrainSystem


class Trained(Procedure):
    """The procedure of a system whose package has `train`."""

    @classmethod
    def resolve(cls, run: Run) -> Run:
        return replace(run, train_domain=run.train_domain or POOLED, variant="")

    def model(self) -> Stage:
        return self.task.clone(TrainSystem)


@cache
def procedure_of(system: str) -> type[Procedure]:
    """Its module is loaded by name, so that its code is in the keys of its own runs only."""
    shipped = ["tasks.study.shipped_procedure"] if system in shipped_models() else []
    for module in filter(source_of, (f"tasks.{system}.procedure", *shipped)):
        return cast(type[Procedure], import_module(module).PROCEDURE)
    return Trained if hasattr(system_package(system), "train") else Procedure


class ForwardingStage(AllSystems, Stage):
    @cached_property
    def settings_behind(self) -> dict[str, str]:
        """The experiment's parameters that some earlier stage used. None is a path."""
        used = {item for earlier in self.ancestors for item in earlier.keyed_parameters.items()}
        given = self.to_str_params()
        return {n: given[n] for n in FORWARDED if given[n] and (n, given[n]) in used}

    @cached_property
    def changed_settings(self) -> dict[str, str]:
        """The parameters of `settings_behind` that are not at their default."""
        defaults = {name: parameter._default for name, parameter in self.get_params()}
        behind = self.settings_behind.items()
        return {name: value for name, value in behind if self.param_kwargs[name] != defaults[name]}

    @cached_property
    def shown_parameters(self) -> dict[str, str]:
        return self.keyed_parameters | self.settings_behind

    def ignored(self, given: Mapping[str, Any]) -> list[str]:
        """The `given` parameters that are not at their default, and yet change nothing."""
        declared, asked = dict(self.get_params()), self.values_of(given)
        ignored = [
            name
            for name, value in asked.items()
            if value != self.param_kwargs[name] or (name in FORWARDED and not self.uses(name))
            if value != declared[name].normalize(declared[name]._default)
        ]
        # A parameter that was not given stands for one that `without_aliases` has emptied.
        emptied = [name for name in given if given[name] and not asked[name]]
        return [name if name in given else emptied[-1] for name in ignored]

    def uses(self, name: str) -> bool:
        working = (stage for stage in self.ancestors if not isinstance(stage, ForwardingStage))
        return any(name in stage.param_kwargs for stage in working)


class RunStage(ForwardingStage):
    system = OneOf(system_names(), default="joint")
    chunks = OneOf((GOLD, SYSTEM))
    train_domain = luigi.Parameter(
        default="", description="of D_A; by default the test domain for joint, else all"
    )
    sentence_domain = luigi.Parameter(default="", description="of D_S; by default none")
    test_domain = luigi.Parameter(default="", description="by default headlines")
    variant = OneOf(("", UNROUNDED, PAPER_FEATURES, PAPER_THRESHOLDS, *CHUNKER_VARIANTS))
    seed = Count(default=0, minimum=0)
    domain = Alias("test_domain")
    unkeyed = FORWARDED

    def __init__(self, *args: Any, **given: Any) -> None:
        """A stage is handed all of the study's parameters, but a command only those it is given."""
        super().__init__(*args, **given)  # type: ignore[no-untyped-call]
        command = CmdlineParser.get_instance()
        if command and command.known_args.root_task == self.task_family:
            refuse_ignored(self.ignored(given), self.title)

    @property
    def title(self) -> str:
        data = ""
        if self.procedure.trains_on_sentences:
            data = f" with D_S {self.sentence_domain}" if self.sentence_domain else " without D_S"
        return f"{self.system}{data}, on {self.chunks} chunks"

    def uses(self, name: str) -> bool:
        """A trained model holds a chunker, which gold chunks leave idle."""
        return super().uses(name) and (name, self.chunks) != ("chunker", GOLD)

    @classmethod
    def without_aliases(cls, values: dict[str, Any]) -> dict[str, Any]:
        values, variant = super().without_aliases(values), values.get("variant")
        if variant == PAPER_FEATURES:
            literal = sorted({*values.get("literal", ()), PAPER_FEATURES})
            return values | {"variant": "", "literal": tuple(literal)}
        if variant in CHUNKER_VARIANTS:
            values = values | {"variant": "", "chunker": CHUNKER_VARIANTS[variant]}
        is_plain = values.get("system", "multichunk") == "multichunk" and not values.get("variant")
        if is_plain and values.get("thresholds") == PAPER_COSINES:
            return values | {"variant": PAPER_THRESHOLDS, "thresholds": ()}
        return values

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        run = _run_of(values | {"test_domain": values["test_domain"] or "headlines"})
        resolved = asdict(procedure_of(run.system).resolve(run))
        if run.variant == PAPER_THRESHOLDS:
            return resolved | {"thresholds": ()}
        # The aligner's seed only draws the folds that would choose its thresholds.
        has_no_seed = run.system == "multichunk" and values["thresholds"]
        return resolved | {"seed": 0} if has_no_seed else resolved

    @property
    def procedure(self) -> Procedure:
        kind = procedure_of(self.system)
        if self.sentence_domain and not kind.trains_on_sentences:
            raise IstsError(f"{self.system} doesn't train on D_S. Leave --sentence-domain out.")
        return kind(self, _run_of(self.param_kwargs), GOLD if self.chunks == GOLD else self.chunker)


def refuse_ignored(names: list[str], run: str) -> None:
    if names:
        flags, them = " and ".join(map(flag_of, names)), "them" if names[1:] else "it"
        raise IstsError(f"{flags} would have no effect on {run}. Leave {them} out.")


def _run_of(values: dict[str, Any]) -> Run:
    return Run(*(values[field.name] for field in fields(Run)))
