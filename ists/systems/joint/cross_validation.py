"""Cross-validation of Algorithm 1 on training data, and the search for the λ that rests on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from statistics import fmean
from typing import NamedTuple

from ists.study.corpus import without_sentences_of
from ists.study.evaluation.metric import Scores, score
from ists.systems.joint.decoding import predict, pseudo_label, rounded
from ists.systems.joint.examples import JointData, Weighted
from ists.systems.joint.learning import train_jointly, train_on_alignments
from ists.systems.joint.model import JointModel
from ists.systems.joint.settings import Alphas, Lambdas, Settings

FOLDS = 3
# Held-out figures are level from about a quarter of the updates on, and the grid is large.
_SHARE_OF_EPOCHS = 1 / 4


class Folds:
    """Lists of models have one for each fold, which has not seen that fold's pairs."""

    def __init__(self, data: JointData, count: int) -> None:
        positions = range(len(data.alignments))
        self.held_out = [data.subset(positions[n::count]) for n in range(count)]
        self.rest = [data.subset([i for i in positions if i % count != n]) for n in range(count)]

    def on_alignments(
        self, lambdas: Lambdas, alphas: Alphas, settings: Settings
    ) -> list[JointModel]:
        models = (train_on_alignments(rest, lambdas, settings)[0] for rest in self.rest)
        return [replace(model, alphas=alphas) for model in models]

    def jointly(
        self,
        starts: Sequence[JointModel],
        on_gold: Lambdas,
        sentences: Weighted,
        settings: Settings,
    ) -> tuple[list[JointModel], float | None]:
        """The models with D_S, less its held-out sentences, and their last sentence loss on it."""
        (scored, lambdas), models, losses = sentences, [], []
        for start, rest, held_out in zip(starts, self.rest, self.held_out, strict=True):
            allowed = {x.id for x in without_sentences_of(scored.alignments, held_out.alignments)}
            clean = [i for i, pair in enumerate(scored.alignments) if pair.id in allowed]
            labelled = pseudo_label(start, scored.subset(clean), settings.solver)
            model, curve = train_jointly(start, (rest, on_gold), (labelled, lambdas), settings)
            models.append(model)
            if count := len(clean):
                # An epoch's loss is a mean over the pairs of D_A too, which have none.
                gold_pairs = settings.gold_pairs or len(rest.alignments)
                losses.append(curve[-1].sentence * (count + gold_pairs) / count)
        return models, fmean(losses) if losses else None

    def scores(self, models: Sequence[JointModel], is_rounded: bool = True) -> Scores:
        """The figures pooled over the folds."""
        gold = [pair for fold in self.held_out for pair in fold.alignments]
        predicted = [
            rounded(pair) if is_rounded else pair
            for fold, model in zip(self.held_out, models, strict=True)
            for pair in predict(model, fold.alignments, fold.features)
        ]
        return score(gold, predicted)


class Trial(NamedTuple):
    """One setting of the λ, with its held-out Type+Score F1."""

    lambdas: Lambdas
    type_score_f1: float
    sentence_loss: float | None = None  # on D_S, in the last epoch


def search_lambdas(
    gold: Weighted, sentences: Mapping[str, Weighted], alphas: Alphas, settings: Settings
) -> dict[str, list[Trial]]:
    """A grid around the given λ, which come first: under "" for D_A, and then for each D_S.

    Each fold draws its `gold_pairs` from its own pairs.
    """
    data, given = gold
    folds = Folds(data, FOLDS)
    fewest = min(len(rest.alignments) for rest in folds.rest)
    quick = replace(
        settings,
        epochs=ceil(settings.epochs * _SHARE_OF_EPOCHS),
        gold_pairs=settings.gold_pairs and min(settings.gold_pairs, fewest),
    )
    starts = {k: folds.on_alignments(k, alphas, quick) for k in alignment_grid(given)}
    trials = {"": [Trial(k, folds.scores(models).type_score_f1) for k, models in starts.items()]}
    best = best_trial(trials[""]).lambdas
    # What counts for D_S is its weight beside D_A's.
    scale = best.alignment / given.alignment if given.alignment else 1.0
    for name, (scored, stated) in sentences.items():
        for k in sentence_grid(stated, scale):
            models, loss = folds.jointly(starts[best], best, (scored, k), quick)
            trials.setdefault(name, []).append(Trial(k, folds.scores(models).type_score_f1, loss))
    return trials


def best_trial(trials: Sequence[Trial]) -> Trial:
    """The first wins a tie."""
    return max(trials, key=lambda trial: trial.type_score_f1)


def alignment_grid(given: Lambdas) -> list[Lambdas]:
    """AdaGrad ignores a common factor, so a tenth of both λ means ten times the ℓ2 weight.

    Little gold needs more of it. Left untuned, anything that holds the weights back would help.
    """
    grid = (
        Lambdas(given.alignment / by, chunk / by)
        for by in (1, 10, 40)
        for chunk in (given.chunk, 0.3 * given.alignment)
    )
    return list(dict.fromkeys(grid))


def sentence_grid(given: Lambdas, scale: float) -> list[Lambdas]:
    factors = [*((labels, loss) for labels in (1, 10) for loss in (1, 0.2, 4)), (1, 20)]
    grid = (
        (given.alignment * labels, given.chunk * labels, given.sentence * loss)
        for labels, loss in factors
    )
    # Rounded, so that the figures in a table are the λ themselves.
    return list(dict.fromkeys(Lambdas(*(round(scale * k, 9) for k in point)) for point in grid))
