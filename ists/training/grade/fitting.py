"""Fitting the combination to teachers' marks, which takes seconds once there is evidence.

Whatever is fitted on the expected mark (the classmates, the doubt, the kernel) sees marks from
folds of other questions.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from ists.grading import combination as combining
from ists.grading import regression
from ists.grading.combination import JUDGED, PLAIN, Combination, Features, Kernel, chance, log_odds
from ists.grading.grader import grade_from
from ists.grading.regression import Block, Floats
from ists.grading.rulings import ruling
from ists.grading.written import written, written_question
from ists.training.grade.examples import Example, item_of
from ists.training.grade.made_answers import MADE

FLAGGED = 0.43  # of the largest marked set, so that a new class has some room below a half
_MADE_WEIGHT = 0.1  # of the made answers together, where the real ones weigh 1
_FOLDS = 5
_RIDGE = 0.3
_JUDGED_RIDGE = 2.0  # for the mark, which has few questions to learn from
_MOST_PER_QUESTION = 60  # answers on which the kernel's likelihood is taken


def kind_of(examples: Sequence[Example]) -> str:
    """The name under which their combination is stored. Any system judges identical texts."""
    return JUDGED if 2 * sum(bool(e.case.whole.judged) for e in examples) > len(examples) else PLAIN


def fit(examples: Sequence[Example], fitted_on: str) -> Combination:
    """`examples` may include made answers, which only the expected mark is fitted to."""
    weighed = [example for example in examples if not _is_settled(example)] or examples
    if kind_of(examples) == PLAIN:
        weighed = [example for example in weighed if not example.case.whole.judged]
    held = zip(weighed, held_out_shares(weighed), strict=True)
    real = [(e, share) for e, share in held if e.answer.label != MADE]
    doubting = [combining.doubt_features(share, e.answer.reference) for e, share in real]
    doubt = logistic(doubting, [_is_far(share, e.answer.mark) for e, share in real])
    questions = defaultdict(list)
    for (e, share), features in zip(real, doubting, strict=True):
        questions[e.question].append((e, share, chance(doubt, features)))
    classes = list(map(_Question.of, questions.values()))
    kernel = _kernel(classes)
    unflagging = Combination(
        _mark(weighed),
        doubt,
        _taught_doubt(kernel, classes),
        1.0,
        kernel,
        fitted_on,
        _classmates(classes),
    )
    return replace(unflagging, flag_from=_flag_from(unflagging, examples))


def _is_settled(example: Example) -> bool:
    """By a rule, so that the weights would never meet it."""
    answer = example.answer
    texts = written(answer.reference), written(answer.answer), written_question(answer.question)
    return ruling(*texts) is not None


def held_out_shares(examples: Sequence[Example]) -> list[float]:
    """Each answer's expected share, by weights fitted to the other folds' questions."""
    folds = [zlib.crc32(" ".join(e.question).encode()) % _FOLDS for e in examples]
    weights = {
        fold: _mark([e for e, own in zip(examples, folds, strict=True) if own != fold] or examples)
        for fold in set(folds)
    }
    return [chance(weights[fold], _features(e)) for fold, e in zip(folds, examples, strict=True)]


def logistic(
    features: Sequence[Features],
    targets: Sequence[float],
    counts: Sequence[float] = (),
    ridge: float = _RIDGE,
) -> Features:
    """Newton's method, for targets from 0 to 1. `counts` says how much each row weighs."""
    names = list(dict.fromkeys(name for own in features for name in own))
    x = np.array([[own.get(name, 0.0) for name in names] for own in features])
    y, count = np.array(targets, float), np.array(counts or 1.0)
    weights = np.zeros(len(names))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (count * p * (1 - p))) @ x + ridge * np.eye(len(names))
        step = np.linalg.solve(curvature, x.T @ (count * (y - p)) - ridge * weights)
        weights += step
        if np.abs(step).max() < 1e-6:
            break
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}


def _mark(examples: Sequence[Example]) -> Features:
    made = [e.answer.label == MADE for e in examples]
    sizes = Counter(made)
    counts = [min(1, _MADE_WEIGHT * sizes[False] / sizes[True]) if own else 1.0 for own in made]
    ridge = _JUDGED_RIDGE if kind_of(examples) == JUDGED else _RIDGE
    return logistic(
        list(map(_features, examples)), [e.answer.mark for e in examples], counts, ridge
    )


def _features(example: Example) -> Features:
    return combining.mark_features(example.case.whole, example.case.points)


@dataclass(frozen=True, slots=True)
class _Question:
    block: Block
    marks: Floats
    doubts: list[float]

    @classmethod
    def of(cls, own: list[tuple[Example, float, float]]) -> "_Question":
        examples, shares, doubts = zip(*own, strict=True)
        texts, vectors = [e.answer.answer for e in examples], [e.case.vector for e in examples]
        marks = np.array([e.answer.mark for e in examples])
        return cls(regression.block_of(shares, texts, vectors), marks, list(doubts))


def _is_far(share: float, mark: float) -> bool:
    return abs(share - mark) >= 0.5


def _classmates(questions: list[_Question]) -> float:
    """How much likeness to the good answers adds to the log-odds of a share."""
    features = [
        {"share": log_odds(share), "classmates": likeness}
        for block in (question.block for question in questions)
        for share, likeness in zip(block.shares, block.likeness_to_good(), strict=True)
    ]
    weights = logistic(features, [mark for question in questions for mark in question.marks])
    return max(0.0, weights["classmates"])


def _flag_from(unflagging: Combination, examples: Sequence[Example]) -> float:
    """Some answers are flagged whatever their doubt, and take up some of the allowance."""
    fitted = dict.fromkeys((JUDGED, PLAIN), unflagging)
    doubts = defaultdict(list)
    for answer, case in (example for example in examples if example.answer.label != MADE):
        grade = grade_from(item_of(answer), [case], fitted)
        doubts[answer.corpus].append(1.0 if grade.needs_review else grade.doubt or 0.0)
    return round(float(np.quantile(max(doubts.values(), key=len), 1 - FLAGGED)), 4)


def _kernel(questions: list[_Question]) -> Kernel:
    """By marginal likelihood, a coordinate at a time."""

    def cost(kernel: Kernel) -> float:
        total = 0.0
        for question in questions:
            size = len(question.marks)
            some = np.arange(0, size, -(-size // _MOST_PER_QUESTION))
            total += question.block.misfit(kernel, some, question.marks[some])
        return total

    best = Kernel(level=0.04, slope=0.16, likeness=0.08, noise=0.08, sharpness=4.0)
    least = cost(best)
    for factor in (2.0, 2.0, 1.4, 1.2):
        for name in asdict(best):
            for step in (factor, 1 / factor):
                tried = replace(best, **{name: round(getattr(best, name) * step, 5)})
                if (found := cost(tried)) < least:
                    best, least = tried, found
                    break
    return best


def _taught_doubt(kernel: Kernel, questions: list[_Question]) -> Features:
    """From classes in which a few answers, drawn at random, are marked."""
    draw = np.random.default_rng(0)
    features, far = [], []
    for count in (1, 3, 5, 10):
        for question in questions:
            marked = draw.permutation(len(question.marks))[:count]
            found = regression.fit(kernel, question.block, marked, given := question.marks[marked])
            spread = float(given.std())
            for n in np.setdiff1d(np.arange(len(question.marks)), marked):
                share, untaught = found.shares[n], question.block.shares[n]
                own = (share, untaught, question.doubts[n], spread, found.variances[n])
                features.append(combining.taught_features(*own))
                far.append(_is_far(share, question.marks[n]))
    return logistic(features, far)
