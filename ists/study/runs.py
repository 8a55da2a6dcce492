"""A run: one system, trained one way, on one test set."""

from dataclasses import dataclass, replace

GOLD, SYSTEM = "gold", "system"
POOLED = "all"  # in place of a domain

UNROUNDED = "unrounded"
PAPER_FEATURES = "paper-features"  # the first paper's own model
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

    @property
    def row(self) -> "Run":
        """What all variants and seeds of this row have in common."""
        return replace(self, variant="", seed=0)

    @property
    def in_domain(self) -> bool:
        return {self.train_domain, self.sentence_domain} <= {"", POOLED, self.test_domain}

    @property
    def track(self) -> str:
        """Only runs on the same track can be compared."""
        return f"{self.test_domain}, {self.chunks} chunks"

    @property
    def model(self) -> str:
        """The system and what it was trained on, as in `joint, D_A headlines + D_S images`."""
        data = (("D_A", self.train_domain), ("D_S", self.sentence_domain))
        trained_on = " + ".join(f"{name} {domain}" for name, domain in data if domain)
        return f"{self.system}, {trained_on}" if trained_on else self.system
