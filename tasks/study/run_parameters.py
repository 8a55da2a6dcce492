"""A `Run` as Luigi parameters."""

from dataclasses import asdict, fields
from typing import Any

import luigi

from ists.errors import IstsError
from ists.systems import system_names
from tasks.cache.checked_parameters import Count, OneOf
from tasks.cache.resolving import Alias
from tasks.joint.experiment import HANDED_ON
from tasks.prepare.procedure import Procedure
from tasks.prepare.runs import (
    CHUNKER_VARIANTS,
    GOLD,
    PAPER_FEATURES,
    PAPER_THRESHOLDS,
    SYSTEM,
    UNROUNDED,
    Run,
)
from tasks.study.handing_on import HandingOn
from tasks.study.procedures import procedure_of


class RunStage(HandingOn):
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
    unkeyed = HANDED_ON

    @classmethod
    def respelt(cls, values: dict[str, Any]) -> dict[str, Any]:
        values, variant = super().respelt(values), values.get("variant")
        if variant == PAPER_FEATURES:
            literal = sorted({*values.get("literal", ()), PAPER_FEATURES})
            return values | {"variant": "", "literal": tuple(literal)}
        if variant in CHUNKER_VARIANTS:
            return values | {"variant": "", "chunker": CHUNKER_VARIANTS[variant]}
        return values

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        run = _run_of(values | {"test_domain": values["test_domain"] or "headlines"})
        return asdict(procedure_of(run.system).resolve(run))

    @property
    def procedure(self) -> Procedure:
        kind = procedure_of(self.system)
        if self.sentence_domain and not kind.trains_on_sentences:
            raise IstsError(f"{self.system} doesn't train on D_S. Leave --sentence-domain out.")
        return kind(self, _run_of(self.param_kwargs), GOLD if self.chunks == GOLD else self.chunker)


def _run_of(values: dict[str, Any]) -> Run:
    return Run(*(values[field.name] for field in fields(Run)))
