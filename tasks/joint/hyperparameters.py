"""From a stage's parameters to the joint model's λ and settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ists.systems.joint import settings
from ists.systems.joint.settings import Lambdas, Settings
from tasks.joint.experiment import AlignmentTraining, Experiment
from tasks.prepare.parameters import corpus_source
from tasks.prepare.read_new_sentences import text_domain

_SENTENCE_LAMBDAS = {
    "sentence_lambda_a": "alignment",
    "sentence_lambda_c": "chunk",
    "lambda_s": "sentence",
}


def training_settings(stage: AlignmentTraining, seed: int) -> Settings:
    return Settings(
        epochs=stage.epochs,
        batch_size=stage.batch_size,
        step_size=stage.step_size,
        l2=stage.l2,
        solver=stage.solver,
        seed=seed,
        literal=stage.literal,
        gold_pairs=stage.gold_pairs,
        dropped=stage.drop_features,
    )


def alignment_lambdas(stage: AlignmentTraining) -> Lambdas:
    return Lambdas(stage.lambda_a, stage.lambda_c)


def sentence_lambdas(stage: Experiment, domain: str) -> Lambdas:
    given = {loss: stage.param_kwargs[name] for name, loss in _SENTENCE_LAMBDAS.items()}
    changed = {loss: value for loss, value in given.items() if value is not None}
    return replace(settings.sentence_lambdas(text_domain(stage.source, domain)), **changed)


def needless_lambdas(values: dict[str, Any], sentence_domains: Sequence[str]) -> dict[str, Any]:
    """For `resolve`: the parameters that only repeat Table 1's λ for every one of these D_S."""
    source = corpus_source(values["corpus"])
    return {
        name: None
        for name, loss in _SENTENCE_LAMBDAS.items()
        if values[name] is not None
        and all(
            values[name] == getattr(settings.sentence_lambdas(text_domain(source, domain)), loss)
            for domain in sentence_domains
        )
    }
