"""A run: one system, trained one way, on one test set."""

from dataclasses import dataclass

GOLD, SYSTEM = "gold", "system"
POOLED = "all"

UNROUNDED = "unrounded"
PAPER_FEATURES = "paper-features"
PAPER_THRESHOLDS = "paper-thresholds"
CHUNKER_VARIANTS = {f"{chunker}-chunker": chunker for chunker in ("task", "shallow", "rules")}


@dataclass(frozen=True)
class Run:
    """The first five fields identify a row of the results; the others mark a variant of it.

    The fields are also parameters of `Predict` and `Evaluate`, under the same names.
    """

    system: str
    chunks: str  # GOLD or SYSTEM
    train_domain: str  # of D_A; POOLED for all domains, "" for a system that is not trained
    sentence_domain: str  # of D_S, or ""
    test_domain: str
    variant: str = ""  # "" is the default configuration
    seed: int = 0
