from ists.grading.classroom.layout import ClassLayout
from ists.grading.classroom.marking import grade_submissions
from ists.grading.classroom.reading import read_class
from ists.grading.review.background import first_alike
from ists.grading.review.views import progress_by_question


def graded(save, reference, answers, model):
    rows = [["student", "answer"], *([f"S{n}", text] for n, text in enumerate(answers))]
    quiz = read_class(save("in.csv", rows), ClassLayout((reference,)))
    return quiz, list(grade_submissions(model, quiz))


def test_answers_are_grouped_by_meaning_and_not_by_their_letters(save, model):
    answers = ["The water evaporates.", "the water  evaporates", "Water evaporates."]
    answers += ["The water never evaporates.", "-", "", "It takes 2 days.", "It takes 3 days."]
    _, grades = graded(save, "The water turns into vapour.", answers, model)
    assert list(first_alike(model, answers, grades)) == [0, 0, 0, 3, 4, 4, 6, 7]


def test_exact_answers_are_grouped_if_right_and_else_only_if_identical(save, model):
    answers = ["8 MW", "8000 kW", "8 mW", "9 MW", "9 MW"]
    _, grades = graded(save, "8 MW", answers, model)
    assert list(first_alike(model, answers, grades)) == [0, 0, 2, 3, 3]


def test_the_doubtful_come_first_and_the_marked_last(save, start):
    rows = [["student", "answer"], *([f"S{n}", x] for n, x in enumerate(["6", "7", "8 or 6", "7"]))]
    tab = start(save("in.csv", rows), "--reference", "6")
    tab.mark("S0", "5")
    groups = progress_by_question(tab.review)[0].groups
    assert [[m.submission.text for m in group.members] for group in groups] == [
        ["8 or 6"],
        ["7", "7"],
        ["6"],
    ]
