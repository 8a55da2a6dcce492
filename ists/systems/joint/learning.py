"""Section 4: the three losses, minibatch descent on them, and Algorithm 1 with its controls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil
from typing import Annotated

import numpy as np

from ists.progress import track
from ists.systems.joint.decoding import pseudo_label
from ists.systems.joint.examples import Examples, JointData, Weighted
from ists.systems.joint.features import FEATURES, GROUPS, PAPER_FEATURES, TAGS
from ists.systems.joint.inference import (
    Floats,
    Layout,
    Solver,
    Variables,
    loss_augmented,
    solver_named,
)
from ists.systems.joint.model import (
    FeatureSpace,
    JointModel,
    activation,
    activation_slope,
    sentence_coefficients,
    sentence_similarity,
)
from ists.systems.joint.settings import Alphas, Lambdas, Settings


@dataclass(frozen=True)
class Loss:
    values: Floats
    gradient: Variables


def alignment_loss(layout: Layout, scores: Variables, gold: Variables, solve: Solver) -> Loss:
    """L_a, the structured hinge with the Hamming distance between the inference variables."""
    rival = solve(layout, loss_augmented(scores, gold))
    difference = Variables(rival.links - gold.links, rival.alone - gold.alone)
    # A difference is 0 or ±1, so its square is its share of the Hamming distance.
    margin = Variables(scores.links + difference.links, scores.alone + difference.alone)
    return Loss(layout.total(difference.times(margin)), difference)


def chunk_loss(
    layout: Layout, scores: Variables, chosen: Variables, gold_scores: Floats, token_pairs: Floats
) -> Loss:
    """L_c. Each of a candidate's N token pairs is off by (z - z*) / N, so it adds (z - z*)² / N."""
    error = scores.links * chosen.links - gold_scores
    per_token_pair = error / token_pairs[:, None]
    gradient = Variables(2 * per_token_pair * chosen.links, np.zeros(len(scores.alone)))
    return Loss(layout.link_total(error * per_token_pair), gradient)


def sentence_loss(
    layout: Layout, scores: Variables, chosen: Variables, similarity: Floats, alphas: Alphas
) -> Loss:
    """L_s, the squared error of Equation 3. A pair whose similarity is NaN has none."""
    coefficients = sentence_coefficients(layout, chosen, alphas)
    error = sentence_similarity(layout, coefficients, scores.links) - similarity
    error[np.isnan(error)] = 0.0
    gradient = layout.spread(2 * error) * coefficients
    return Loss(error**2, Variables(gradient, np.zeros(len(scores.alone))))


@dataclass(frozen=True)
class EpochLoss:
    """Means over the training pairs."""

    epoch: Annotated[int, "The epoch, from 1."]
    alignment: Annotated[float, "The structured hinge loss L_a, before its λ."]
    chunk: Annotated[float, "The chunk score loss L_c, before its λ."]
    sentence: Annotated[float, "The sentence loss L_s, before its λ. Pairs of D_A count as 0."]
    total: Annotated[
        float, "The whole objective: the three losses times their λ, plus the ℓ2 term."
    ]


@dataclass(frozen=True)
class Objective:
    total: float
    losses: Floats  # alignment, chunk, sentence
    gradient: Floats


def train_on_alignments(
    data: JointData, lambdas: Lambdas, settings: Settings
) -> tuple[JointModel, list[EpochLoss]]:
    """Steps 1 and 2: from weights of one, descend on D_A.

    Fewer gold pairs get more epochs, for as many updates as all would have. A model that is stopped
    early would go on learning beside D_S, and D_S would get the credit.
    """
    drawn = data.draw(settings.gold_pairs, settings.seed)
    whole, part = (ceil(len(x.alignments) / settings.batch_size) for x in (data, drawn))
    space = FeatureSpace.fit(
        drawn.features,
        _features_used(settings),
        scaled="unscaled" not in settings.literal,
        tagged=TAGS not in settings.drop_features,
    )
    start = JointModel(space, np.ones(len(space.names)), Alphas())
    longer = replace(settings, epochs=ceil(settings.epochs * whole / part))
    return descend(start, Examples.of(space, [(drawn, lambdas)]), longer)


def train_jointly(
    start: JointModel,
    alignment_data: Weighted,
    sentence_data: Weighted,
    settings: Settings,
) -> tuple[JointModel, list[EpochLoss]]:
    """Step 4: go on from the D_A model, on D_A and the pseudo-labelled D_S.

    The objective is a mean over pairs, so D_S thins D_A's losses out. The ℓ2 weight shrinks with
    them; otherwise D_S would also change how strongly D_A is regularised.
    """
    data, lambdas = alignment_data
    drawn = data.draw(settings.gold_pairs, settings.seed)
    examples = Examples.of(start.space, [(drawn, lambdas), sentence_data])
    l2 = settings.l2 * len(drawn.alignments) / len(examples)
    return descend(start, examples, replace(settings, l2=l2))


def descend(
    model: JointModel, examples: Examples, settings: Settings
) -> tuple[JointModel, list[EpochLoss]]:
    """AdaGrad. The result is the mean of the weights after each of the later half of epochs."""
    random = np.random.default_rng(settings.seed)
    model = replace(model, weights=model.weights.copy())
    weights, squares = model.weights, np.full(len(model.weights), 1e-8)
    snapshots, curve = [], []
    for epoch in track(range(1, settings.epochs + 1), "training", unit="epoch"):
        order = random.permutation(len(examples))
        sums = np.zeros(4)
        for start in range(0, len(order), settings.batch_size):
            batch = examples.select(order[start : start + settings.batch_size])
            step = objective(model, batch, settings)
            squares += step.gradient**2
            damping = 1.0 if "plain-sgd" in settings.literal else np.sqrt(squares)
            weights -= settings.step_size * step.gradient / damping
            sums += len(batch) * np.append(step.losses, step.total)
        snapshots.append(weights.copy())
        curve.append(EpochLoss(epoch, *(sums / len(examples)).tolist()))
    kept = (
        snapshots[-1:] if "last-weights" in settings.literal else snapshots[settings.epochs // 2 :]
    )
    return replace(model, weights=np.mean(kept, axis=0)), curve


def objective(model: JointModel, batch: Examples, settings: Settings) -> Objective:
    """The mean of λ_a·L_a + λ_c·L_c + λ_s·L_s over the batch, plus the ℓ2 term."""
    layout, solve = batch.inputs.layout, solver_named(settings.solver)
    raw = model.space.raw_scores(model.weights, batch.inputs)
    scores = Variables(activation(raw.links), activation(raw.alone))
    slope = Variables(activation_slope(scores.links), activation_slope(scores.alone))
    chosen = solve(layout, scores)

    # Inference maximises activated scores, so the hinge has to be over them as well.
    raw_hinge = "raw-hinge" in settings.literal
    losses = [
        alignment_loss(layout, raw if raw_hinge else scores, batch.gold, solve),
        chunk_loss(layout, scores, chosen, batch.gold_scores, batch.token_pairs),
    ]
    if not np.isnan(batch.similarity).all():
        losses.append(sentence_loss(layout, scores, chosen, batch.similarity, model.alphas))
    values, weights = np.zeros((3, len(batch))), batch.lambdas.T / len(batch)
    links, alone = np.zeros(raw.links.shape), np.zeros(raw.alone.shape)
    for k, loss in enumerate(losses):
        by_raw_score = loss.gradient if raw_hinge and k == 0 else loss.gradient.times(slope)
        values[k] = loss.values
        links += layout.spread(weights[k]) * by_raw_score.links
        alone += weights[k].take(layout.pair_of_chunk) * by_raw_score.alone

    penalty = settings.l2 / 2 * float(model.weights @ model.weights)
    gradient = model.space.gradient(batch.inputs, Variables(links, alone))
    return Objective(
        float((values * weights).sum()) + penalty,
        values.sum(axis=1) / len(batch),
        gradient + settings.l2 * model.weights,
    )


def _features_used(settings: Settings) -> list[str]:
    offered = PAPER_FEATURES if "paper-features" in settings.literal else FEATURES
    return [name for name in offered if not any(name in GROUPS[g] for g in settings.drop_features)]


EXTRA_STEPS, PSEUDO_LABELS, SENTENCE_LOSS = "extra-steps", "pseudo-labels", "sentence-loss"


def train_with_controls(
    alignment_data: Weighted,
    sentence_data: Mapping[str, Weighted],
    alphas: Alphas,
    settings: Settings,
) -> Iterator[tuple[str, str, JointModel]]:
    """Each model, after the name of its D_S and of its control; either may be empty.

    A control sets some of the λ of D_S to zero, so it keeps the minibatches and the number of
    updates. With all three at zero, it only goes on descending on D_A's own objective.
    """
    start = replace(train_on_alignments(*alignment_data, settings)[0], alphas=alphas)
    yield "", "", start
    for n, (name, (scored, lambdas)) in enumerate(sentence_data.items()):
        labelled = pseudo_label(start, scored, settings.solver)
        arms = {
            **({("", EXTRA_STEPS): Lambdas(0, 0, 0)} if n == 0 else {}),
            (name, ""): lambdas,
            (name, PSEUDO_LABELS): replace(lambdas, sentence=0),
            (name, SENTENCE_LOSS): Lambdas(0, 0, lambdas.sentence),
        }
        for arm, arm_lambdas in arms.items():
            yield *arm, train_jointly(start, alignment_data, (labelled, arm_lambdas), settings)[0]
