"""What can be chosen in training. The paper's values are the defaults where it gives them."""

from dataclasses import dataclass

SOLVERS = ("assignment", "ilp")

# Each name undoes one departure from the paper, so that its effect can be measured.
LITERAL_READINGS = ("raw-hinge", "unscaled", "plain-sgd", "last-weights", "paper-features")


@dataclass(frozen=True)
class Lambdas:
    """How much the alignment, chunk score and sentence losses count."""

    alignment: float
    chunk: float
    sentence: float = 0.0


ALIGNMENT_LAMBDAS = Lambdas(100.0, 0.01)


def sentence_lambdas(domain: str) -> Lambdas:
    """Table 1, for examples of D_S. A domain that the paper lacks takes the headlines' values."""
    return Lambdas(5.0, 2.5, 50.0) if domain == "images" else Lambdas(0.5, 1.0, 50.0)


@dataclass(frozen=True)
class Alphas:
    """What a link's score counts for in the sentence's: 1 for EQUI, and these for the rest."""

    oppo: float = -1.0
    other: float = 0.7

    def of(self, relation: str) -> float:
        return {"EQUI": 1.0, "OPPO": self.oppo}.get(relation, self.other)


@dataclass(frozen=True)
class Settings:
    epochs: int = 200
    batch_size: int = 20
    step_size: float = 1.0
    l2: float = 0.001
    solver: str = "assignment"
    seed: int = 0
    literal: tuple[str, ...] = ()
    gold_pairs: int | None = None  # how many of D_A's pairs the seed draws; None is all
    drop_features: tuple[str, ...] = ()  # groups of them
