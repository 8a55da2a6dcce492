"""How well grades agree with teachers' marks, before and after a few answers are marked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ists.alignment import MAX_SCORE
from ists.grading.records import Grade
from ists.grading.scoring import suggested
from ists.grading.teaching import Learner
from ists.grading.weights import shipped
from ists.study.evaluation.judged_figures import Array, Figure, correlation, figure, roc_area
from ists.study.evaluation.judged_sets import GradedAnswer
from ists.training.grade.examples import MarkedExample, misspelt

SECTIONS = {"scientsbank": "SciEntsBank", "saf": "SAF", "nq301": "NQ301"}
MARKED = (3, 5, 10)  # answers to each question
RIGHT_FROM = 3.0  # the grade from which an answer counts as right
_DRAWS = 5
_LOWER = " (lower is better)"
_AGREEMENT = {True: ("area under the ROC curve", roc_area), False: ("Pearson", correlation)}


def grades_of(examples: Sequence[MarkedExample]) -> list[Grade]:
    """The grades that `grade_many` would give, computed from stored evidence."""
    return [suggested(example.evidence, shipped()) for example in examples]


def agreement(answers: Sequence[GradedAnswer], shares: Sequence[float]) -> Iterator[Figure]:
    """How well grades from 0 to 1 agree with one set's marks. Whole questions are resampled."""
    section, questions = SECTIONS[answers[0].corpus], [row.question_id for row in answers]
    rows = [[row.mark, share] for row, share in zip(answers, shares, strict=True)]
    if {row.mark for row in answers} <= {0, 1}:
        yield from figure(section, "area under the ROC curve", rows, roc_area, questions)
        yield from figure(section, "weighted F1, right from 3 of 5", rows, weighted_f1, questions)
    else:
        yield from figure(section, "Pearson", rows, correlation, questions)
    errors = [[(mark - share) ** 2] for mark, share in rows]
    yield from figure(section, f"RMSE of 5, no marks{_LOWER}", errors, _rmse, questions)


def grade_figures(answers: Sequence[GradedAnswer], grades: Sequence[Grade]) -> Iterator[Figure]:
    section, questions = SECTIONS[answers[0].corpus], [row.question_id for row in answers]
    alone = [[row.mark, _share(grade)] for row, grade in zip(answers, grades, strict=True)]
    measure, statistic = _AGREEMENT[{row.mark for row in answers} <= {0, 1}]
    yield from figure(section, f"{measure}, without classmates", alone, statistic, questions)
    learner = Learner(questions, [row.answer for row in answers], grades)
    grades = learner.regrade({}).grades
    yield from agreement(answers, list(map(_share, grades)))
    yield from _evidence_figures(answers, grades)
    for count in MARKED:
        errors = errors_after_marking(answers, learner, count)
        rows, families = list(errors.values()), [questions[n] for n in errors]
        yield from figure(section, f"RMSE of 5, {count} marks a question", rows, _rmse, families)
        if count == 5:
            yield from figure(section, "that, as a share of their mean's", rows, _ratio, families)
    flags = [[grade.needs_review] for grade in grades]
    yield from figure(section, "flagged", flags, np.mean, questions)
    left = [(a, g) for a, g in zip(answers, grades, strict=True) if not g.needs_review]
    wrong = [[_is_right(a.mark) != _is_right(_share(g))] for a, g in left]
    measure = f"unflagged, and on the wrong side of 3{_LOWER}"
    yield from figure(section, measure, wrong, np.mean, [a.question_id for a, _ in left])


def _evidence_figures(answers: Sequence[GradedAnswer], grades: Sequence[Grade]) -> Iterator[Figure]:
    """How often the points disagree with the teacher's mark, or with the grade."""
    section, pairs = SECTIONS[answers[0].corpus], list(zip(answers, grades, strict=True))
    right = [(a, g) for a, g in pairs if a.mark == 1]
    missing = [(a, bool(g.missing)) for a, g in right]
    contradicted = [(a, bool(g.contradicted)) for a, g in right]
    empty = [(a, not g.covered) for a, g in pairs if (g.grade or 0) >= 3.5]
    for measure, rows in (
        ("full marks, yet a point missing", missing),
        ("full marks, yet told of a contradiction", contradicted),
        ("graded 3.5 or more, yet no point covered", empty),
    ):
        questions = [answer.question_id for answer, _ in rows]
        yield from figure(section, measure + _LOWER, [[x] for _, x in rows], np.mean, questions)


def errors_after_marking(
    answers: Sequence[GradedAnswer], learner: Learner, count: int
) -> dict[int, list[float]]:
    """Each answer's squared error while unmarked: of its grade, and of its question's mean mark.

    `count` answers to each question are marked at random, several times over.
    """
    members = defaultdict(list)
    for n, row in enumerate(answers):
        members[row.question_id].append(n)
    draw, errors = np.random.default_rng(0), defaultdict(list)
    for _ in range(_DRAWS):
        orders = [draw.permutation(x).tolist() for x in members.values() if len(x) > count]
        grades = learner.regrade(
            {n: answers[n].mark for order in orders for n in order[:count]}
        ).grades
        for order in orders:
            mean = np.mean([answers[n].mark for n in order[:count]])
            for n in order[count:]:
                errors[n].append(np.square(np.array([_share(grades[n]), mean]) - answers[n].mark))
    return {n: np.mean(draws, axis=0).tolist() for n, draws in errors.items()}


def misspelling_figures(
    clean: Sequence[MarkedExample], with_typos: Sequence[MarkedExample]
) -> Iterator[Figure]:
    """`with_typos` has some of the same answers, as `misspelt` spells them."""
    sources = {(e.question, misspelt(e.answer.answer)): e for e in clean}
    with_typos = [e for e in with_typos if (e.question, e.answer.answer) in sources]
    before = grades_of([sources[e.question, e.answer.answer] for e in with_typos])
    pairs = zip(before, grades_of(with_typos), strict=True)
    lost = [(x.grade or 0.0) - (y.grade or 0.0) for x, y in pairs]
    yield from figure("Misspellings", f"mean loss, of 5{_LOWER}", [[x] for x in lost], np.mean)
    for name, sign in (("lose", 1), ("gain", -1)):
        rows = [[sign * x >= 1] for x in lost]
        yield from figure("Misspellings", f"{name} a whole mark or more", rows, np.mean)


def weighted_f1(table: Array) -> float:
    """The F1 of the right answers and of the wrong ones, each weighed by their number."""
    marked, graded = (table >= RIGHT_FROM / MAX_SCORE).T
    return sum(
        float(x.mean() * 2 * (x & y).sum() / max(1, x.sum() + y.sum()))
        for x, y in ((marked, graded), (~marked, ~graded))
    )


def _share(grade: Grade) -> float:
    return (grade.grade or 0.0) / MAX_SCORE


def _is_right(share: float) -> bool:
    return share >= RIGHT_FROM / MAX_SCORE


def _rmse(table: Array) -> float:
    return MAX_SCORE * float(table[:, 0].mean() ** 0.5)


def _ratio(table: Array) -> float:
    return float((table[:, 0].mean() / table[:, 1].mean()) ** 0.5)
