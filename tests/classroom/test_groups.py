from ists.classroom import Layout, Suggestions, TeacherMark, grade_submissions, read_class
from ists.classroom.groups import first_alike, in_order


def graded(save, reference, answers, model):
    rows = [["student", "answer"], *([f"S{n}", text] for n, text in enumerate(answers))]
    quiz = read_class(save("in.csv", rows), Layout((reference,)))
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


def test_the_doubtful_come_first_and_the_marked_last(save, model):
    quiz, grades = graded(save, "6", ["6", "7", "8 or 6", "7"], model)
    ids = [each.id for each in quiz.submissions]
    marked = Suggestions(quiz, grades, model.name).given({ids[0]: TeacherMark(5)}).marked
    groups = in_order(marked, dict(zip(ids, [0, 1, 2, 1], strict=True)))
    assert [[m.submission.text for m in group.members] for group in groups] == [
        ["8 or 6"],
        ["7", "7"],
        ["6"],
    ]
