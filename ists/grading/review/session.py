"""A review under way: the class as it stands, and what the teacher does to it."""

import textwrap
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from ists.errors import IstsError
from ists.grading.classroom.answer_key import Question
from ists.grading.classroom.marking import Suggestions, scaled
from ists.grading.classroom.outputs import OutputFiles, write_outputs
from ists.grading.classroom.records import GradedClass, MarkedAnswer, TeacherMark
from ists.grading.review.background import BackgroundGrader, GradingJob
from ists.grading.review.paper import Paper, fingerprint, question_id, relinked, signs_setting
from ists.grading.review.store import Conflict, Store

Seen = Mapping[str, str]  # the answers on a page, each with its `version` when it was drawn


@dataclass(eq=False, slots=True)
class UndoStep:
    """Something that the teacher did, and can take back. Each tab knows which steps are its own."""

    what: str  # in words, without names
    address: str  # of the page that shows it
    set_undone: Callable[[bool], None]
    undone: bool = False


class Review:
    """The state of a review. Callers hold `lock`, and each change is saved before it returns."""

    def __init__(
        self, paper: Paper, store: Store, files: OutputFiles, attempts: str | None = None
    ) -> None:
        self.paper, self.store, self.files, self._attempts = paper, store, files, attempts
        self.lock = threading.Lock()
        self.grader = BackgroundGrader()
        self.steps: list[UndoStep] = []  # since the review was started
        self.outcome: list[str] = []  # what there was to tell when the files were written
        self._graded: GradedClass | None = None  # from these jobs, at this revision:
        self._ready: dict[str, GradingJob] = {}
        self._revision = 0
        self.firsts: dict[str, int] = {}  # by id, the place of the first answer that says the same
        self._written: tuple[int, int] | None = None
        self._key_revision = 0
        self._follow_paper()

    def graded(self) -> GradedClass:
        """The questions that have been read so far, with the teacher's marks."""
        quiz = self._quiz
        if quiz is None:
            raise IstsError("There is nothing to grade against yet. Give a question a reference.")
        ready = {name: job for name, job in self.grader.jobs.items() if job.finished}
        if self._graded is None or ready != self._ready:
            answers = [answer for answer in quiz.submissions if answer.question.name in ready]
            outcomes = {name: zip(r.grades, r.firsts, strict=True) for name, r in ready.items()}
            read = [next(outcomes[answer.question.name]) for answer in answers]
            self.firsts = {answer.id: n for answer, (_, n) in zip(answers, read, strict=True)}
            self._suggestions = Suggestions(
                replace(quiz, submissions=answers), (g for g, _ in read), self.grader.model
            )
            self._ready = ready
        elif self._revision == self.store.revision:
            return self._graded
        self._graded = self._suggestions.given(self.store.marks, self._attempts)
        self._revision = self.store.revision
        return self._graded

    def teacher_mark(self, id: str) -> TeacherMark:
        """The teacher's latest mark for an answer, or else the one in the table."""
        assert self._quiz
        given = self.store.marks.get(id) or self._quiz.marks.get(id)
        return given or TeacherMark(out_of=self.answers[id].question.marks)

    def card(self, seen: Seen) -> MarkedAnswer:
        """The first of these answers, whose card stands for them all."""
        for item in self.graded().marked:
            if item.submission.id in seen:
                return item
        raise Conflict("Not saved: this question is being read again. Try again in a moment.")

    def version(self, id: str) -> str:
        question = self.answers[id].question
        return f"{self.teacher_mark(id).step}/{question.marks:g}/{fingerprint(question)}"

    def mark(self, seen: Seen, marks: float | None, comment: str, feedback: str | None) -> UndoStep:
        """Save a mark. Without `marks` or `feedback`, the answers go back to the suggestion."""
        before = self._unchanged(seen)
        most = min(self.answers[id].question.marks for id in seen)
        if marks is not None and not 0 <= marks <= most:
            raise IstsError(f"Give from 0 to {most:g} marks.")
        shown = self.card(seen).marks
        after = {}
        for id, given in before.items():
            if given.marks is None:
                after[id] = replace(given, marks=marks, out_of=most, suggested=shown)
            elif marks == scaled(given.marks, given.out_of, most):
                after[id] = given  # The rounded mark must not take the place of the typed one.
            else:
                suggested = given.suggested and scaled(given.suggested, given.out_of, most)
                after[id] = replace(given, marks=marks, out_of=most, suggested=suggested)
        first = next(iter(seen))
        changes = ["the comment"] if comment != before[first].comment else []
        changes += ["the feedback"] if feedback != before[first].feedback else []
        if after[first].marks != before[first].marks or not changes:
            changes.insert(0, "the removal of your mark" if marks is None else in_words(marks))
        after = {id: replace(e, comment=comment, feedback=feedback) for id, e in after.items()}
        return self._save(after, " and ".join(changes) + " for")

    def regroup(self, seen: Seen, apart: bool) -> UndoStep:
        """Take answers out of their group, or put them back."""
        label = f"at {self.store.next_step}" if apart else ""
        changed = {id: replace(given, apart=label) for id, given in self._unchanged(seen).items()}
        return self._save(changed, "taking out" if apart else "putting back")

    def change_key(self, question: Question, seen: str) -> UndoStep | None:
        """Save a question's key. The very first can't be undone, since a key needs a reference."""
        id, first = question_id(question), self._quiz is None
        other = question

        def swap(_: bool) -> None:
            nonlocal other, seen
            replaced = self.paper.questions[id]
            self.paper.change(other, seen)
            other, seen = replaced, fingerprint(self.paper.questions[id])
            self._follow_paper()

        swap(False)
        assert self._quiz
        what = f"the change to the key of {self._quiz.label(question.name)}"
        return None if first else self._record(what, f"key?q={id}", swap)

    def set_undone(self, step: UndoStep, undone: bool) -> None:
        verb = "undone" if undone else "redone"
        if step.undone == undone:
            raise Conflict(f"Not {verb}: another tab has already {verb} {step.what}.")
        try:
            step.set_undone(undone)
        except Conflict:
            raise Conflict(f"Not {verb}: {step.what}. Another tab has changed it since.") from None
        step.undone = undone

    def whole(self) -> GradedClass:
        if not self.grader.finished:
            raise IstsError("The class is still being read. Try again in a moment.")
        return self.graded()

    def write(self) -> None:
        graded, kept = self.whole(), list[str]()
        notes = write_outputs(self.files, graded, partial(self.store.placing, kept))
        self._written, self.outcome = self.revision, notes + kept

    @property
    def revision(self) -> tuple[int, int]:
        """Changes with the marks, and with the key."""
        return self.store.revision, self._key_revision

    @property
    def written(self) -> bool:
        """Whether the files have every mark."""
        paths = self.files.values()
        return self._written == self.revision and all(map(self.store.is_ours, paths))

    def alerts(self) -> list[str]:
        """What has become of the teacher's marks, where that is not what they would think."""
        unused = overruled = 0
        for id, given in self.store.marks.items():
            if self._quiz and given.marks is not None:
                answer = self.answers.get(id)
                unused += not answer or answer.question.name not in self._quiz.worth
                overruled += self._quiz.marks.get(id, given).marks not in (None, given.marks)
        counts = {
            "are kept, but not used, since their answers are not among those graded now": unused,
            "take the place of other marks in the table": overruled,
        }
        messages = [
            f"{n:,} of your marks in {self.store.path} {w}." for w, n in counts.items() if n
        ]
        return list(dict.fromkeys([*self.store.alerts, *messages]))

    def _follow_paper(self) -> None:
        quiz = self._quiz = self.paper.quiz and relinked(self.paper.quiz, self.store)
        self.answers = {answer.id: answer for answer in quiz.submissions} if quiz else {}
        # Earlier marks get their students' present signs with the next save.
        self._unsigned = self.store.marks.keys() & self.answers.keys()
        self._graded = None
        self._key_revision += 1
        self.grader.follow(quiz)

    def _unchanged(self, seen: Seen) -> dict[str, TeacherMark]:
        for id, version in seen.items():
            if id not in self.answers:
                raise Conflict("Not saved: this answer is no longer graded.")
            if self.version(id) != version:
                raise Conflict(f"Not saved: another tab has changed {self._change(id, version)}")
        return {id: self.teacher_mark(id) for id in seen}

    def _change(self, id: str, version: object) -> str:
        """What has happened to an answer since it had that `version`, and what to do."""
        given, most = self.teacher_mark(id), self.answers[id].question.marks
        step, out_of, *_ = f"{version}/".split("/")
        marks = given.marks and scaled(given.marks, given.out_of, most)
        state = "no mark of yours" if marks is None else f"{marks:g} of {most:g}"
        state += f", and the comment “{given.comment}”" if given.comment else ""
        state += "" if given.feedback is None else f", and the feedback “{given.feedback}”"
        if out_of != f"{most:g}":
            total = f"the question's total from {out_of} to {most:g}. The answer now has {state}"
            return f"{total}. A mark that you typed is scaled: check it, and save again."
        if step != str(given.step):
            return f"this answer. It now has {state}. Save again to replace that."
        return "this question's key. Check the mark, and save again."

    def _save(self, changed: Mapping[str, TeacherMark], what: str) -> UndoStep:
        assert self._quiz
        signing = self._unsigned | changed.keys()
        signs = dict(signs_setting(self.answers[id]) for id in signing)
        step, self._unsigned = self.store.add(changed, signs), set()
        answer = self.answers[next(iter(changed))]
        text = " ".join(answer.text.split())
        quoted = f"“{textwrap.wrap(text, 40)[0]}{'…' * (len(text) > 40)}”" if text else "a blank"
        quoted += f" and {len(changed) - 1:,} like it" if len(changed) > 1 else ""
        return self._record(
            f"{what} {quoted} in {self._quiz.label(answer.question.name)}",
            f"./?q={question_id(answer.question)}&at={answer.id}",
            partial(self.store.set_undone, step),
        )

    def _record(self, what: str, address: str, set_undone: Callable[[bool], None]) -> UndoStep:
        self.steps.append(UndoStep(what, address, set_undone))
        return self.steps[-1]


def in_words(marks: float) -> str:
    return f"{marks:.10g} {'mark' if marks == 1 else 'marks'}"
