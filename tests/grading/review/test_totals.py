"""Whatever is done to the key, the marks and the export, every total is the same sum."""

import csv
import html
import io
import re
from contextlib import chdir
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ists.grading.classroom.answer_key import read_key
from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.marking import Suggestions, grade_submissions, results
from ists.grading.classroom.reading import read_class
from tests.grading.review.conftest import started

QUESTIONS = ["How many legs has it?", "How many wings has it?", "How many eyes has it?"]
_ANSWERS = st.lists(st.sampled_from(["6", "7", "-"]), min_size=3, max_size=3)
_ATTEMPTS = st.lists(
    st.tuples(st.sampled_from("abc"), _ANSWERS, st.sampled_from([None, None, 0, 1, 2])),
    min_size=1,
    max_size=4,
)
_TOTALS = st.sampled_from(["1", "3", "0.375", "10"])
_CHANGES = st.lists(
    st.one_of(
        st.tuples(st.just("mark"), st.integers(0, 20), st.sampled_from([0, 0.1, 0.333, 1])),
        st.tuples(st.just("key"), st.integers(0, 2), st.tuples(_TOTALS, st.sampled_from("67 "))),
        st.tuples(st.just("undo"), st.none(), st.none()),
    ),
    max_size=4,
)


def export(attempts, wide):
    """An attempt has a student, answers, and perhaps a question that a long table skips."""
    if wide:
        return [["Email", *QUESTIONS], *([f"{s}@x", *answers] for s, answers, _ in attempts)]
    rows = [["Email", "question", "answer"], *(["z@x", question, "6"] for question in QUESTIONS)]
    for student, answers, skipped in attempts:
        rows += [[f"{student}@x", QUESTIONS[n], answers[n]] for n in range(3) if n != skipped]
    return rows


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def change(tab, kind, which, how):
    review = tab.review
    if kind == "mark":
        marked = review.graded().marked
        answer = marked[which % len(marked)].submission
        seen = {answer.id: review.version(answer.id)}
        review.mark(seen, round(how * answer.question.marks, 6), "", None)
    elif kind == "key":
        questions = review.paper.questions.values()
        if how[1].strip() or any(q.references for n, q in enumerate(questions) if n != which):
            tab.key(which + 1, how)
    elif standing := [step for step in review.steps if not step.undone]:
        review.set_undone(standing[-1], True)
    tab.read()


def check(tab, model):
    def download(what):
        text = tab.send("GET", f"download/{what}").content.decode("utf-8-sig")
        return list(csv.reader(io.StringIO(text)))

    header, *rows = download("gradebook")
    end = header.index("total")
    book = {row[0]: (Decimal(row[end]), Decimal(row[end + 1])) for row in rows if row[end]}
    for row in (row for row in rows if row[end]):
        total, out_of = book[row[0]]
        assert total == sum(Decimal(cell or 0) for cell in row[1:end]) <= out_of
    assert all(
        title == f"Q{QUESTIONS.index(title[4:]) + 1}: {title[4:]}" for title in header[1:end]
    )

    shown = re.findall(r"<td>(\S+@x)</td>\s*<td>(\S+) of (\S+) ", tab.get("finish"))
    assert {name: (Decimal(total), Decimal(most)) for name, total, most in shown} == book
    sheets = {}
    for sheet in html.unescape(tab.get("sheets")).split('data-student="')[1:]:
        pairs = re.findall(r"<b>([\d.]+)</b> of ([\d.]+)", sheet)
        whole, *parts = (tuple(map(Decimal, pair)) for pair in pairs)
        assert all(marks <= most for marks, most in parts)
        assert whole == tuple(map(sum, zip(*parts, strict=True)))
        sheets[sheet.partition('"')[0]] = whole
    assert sheets == book

    (_, title), *moodle = download("moodle")
    most = Decimal(re.search(r"out of ([\d.]+)", title)[1])
    assert {name: (Decimal(total), most) for name, total in moodle} == book
    _, (*_, most), *canvas = download("canvas")
    assert {row[3]: (Decimal(row[-1]), Decimal(most)) for row in canvas} == book

    tab.review.write()
    key = tab.review.paper.layout.key
    quiz = read_class("grades.csv", ClassLayout(key=read_key(key.name)))
    again = results(Suggestions(quiz, grade_submissions(model, quiz), model.name).given())
    totals = {r.student.name: (r.total, r.out_of) for r in again if r.answers}
    assert totals == {name: tuple(map(float, pair)) for name, pair in book.items()}


@pytest.mark.slow
def test_a_total_is_the_sum_of_the_marks_shown_and_the_same_everywhere(model, tmp_path_factory):
    @settings(max_examples=8)
    @given(st.booleans(), _ATTEMPTS, _CHANGES, _ATTEMPTS, st.sampled_from(["best", "last"]))
    def holds(wide, attempts, changes, late_attempts, policy):
        options = ["--answer-key", "key.csv", "--attempts", policy, "--out", "grades.csv"]
        with chdir(tmp_path_factory.mktemp("totals")):
            write("key.csv", [["question", "reference", "marks"], *([q, 6, 3] for q in QUESTIONS)])
            write("in.csv", export(attempts, wide))
            with started(model, "in.csv", *options) as tab:
                for step in changes:
                    change(tab, *step)
                check(tab, model)
            write("in.csv", export(late_attempts + attempts, wide))
            with started(model, "in.csv", *options) as tab:
                check(tab, model)

    holds()


def test_marks_of_a_question_that_lost_its_reference_leave_the_total_until_it_is_back(start, save):
    attempts = [("a", ["6", "7", "6"], None)]
    key = [["question", "reference", "marks"], *([question, 6, 2] for question in QUESTIONS)]
    tab = start(save("in.csv", export(attempts, wide=False)), "--answer-key", save("k.csv", key))
    tab.mark("a@x", "1.5", number=2)
    emptied = tab.key(2, ("2", ""))
    tab.read()
    finish = tab.get("finish")
    assert "4 of 4" in finish and "5.5" not in finish
    assert "1 of your marks in grades-marks.sqlite are kept, but not used" in finish
    tab.do("undo", step=emptied["step"])
    tab.read()
    assert "5.5 of 6" in tab.get("finish")
