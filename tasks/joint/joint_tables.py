"""What both of the joint model's training stages write."""

from collections.abc import Sequence
from dataclasses import astuple

from ists.columns import INTEGER, REAL, described
from ists.systems.joint.learning import EpochLoss
from ists.systems.joint.model import JointModel
from ists.systems.joint.store import WEIGHTS, save_model, weights_table
from ists.text.annotators import annotator_identity
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.parameters import Lexical

LOSSES = described(
    "A row for each epoch, with the losses' means over the training pairs.",
    epoch=(INTEGER, "The epoch, from 1."),
    alignment=(REAL, "The structured hinge loss L_a, before its λ."),
    chunk=(REAL, "The chunk score loss L_c, before its λ."),
    sentence=(REAL, "The sentence loss L_s, before its λ. Pairs of D_A count as 0."),
    total=(REAL, "The whole objective: the three losses times their λ, plus the ℓ2 term."),
)
TRAINING_TABLES = {"weights": WEIGHTS, "losses": LOSSES}


def write_training(
    stage: Lexical, out: StageFolder, model: JointModel, curve: Sequence[EpochLoss]
) -> None:
    """The tables `weights` and `losses`, and `model/`, which loads without Luigi."""
    out.write("weights", WEIGHTS, weights_table(model))
    out.write("losses", LOSSES, map(astuple, curve))
    save_model(
        out.path / "model",
        model,
        chunker=stage.input()["chunker"].path / "chunker",
        annotator=stage.annotator,
        lexicon=stage.lexicon_spec,
        resources={"annotator": annotator_identity(stage.annotator)}
        | stage.lexicon_spec.identities(),
    )
