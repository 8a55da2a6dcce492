"""Grade the model-labelled answers in this folder: `python tests/grading/measure.py`.

The rules were adjusted on the first two files, and never on answers_held_out.tsv.
"""

import csv
from pathlib import Path
from statistics import correlation

import ists
from ists.grading import Answer, grade_many

BANDS = {"right": (4, 5), "partial": (1, 3.9), "wrong": (0, 2)}
VALUES = {"right": 5, "partial": 2.5, "wrong": 0}


def measure(model, name, with_question=True):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    answers = [
        Answer(
            row["answer"],
            tuple(row["references"].split(" | ")),
            row["question"] if with_question else None,
        )
        for row in rows
    ]
    grades = list(grade_many(model, answers))
    labels = [row["label"] for row in rows]
    outside = [
        grade
        for grade, label in zip(grades, labels, strict=True)
        if not BANDS[label][0] <= grade.grade <= BANDS[label][1]
    ]
    compared = [grade.comparison.similarity if grade.comparison else 0 for grade in grades]
    values = [VALUES[label] for label in labels]
    return {
        "answers": len(rows),
        "in_band": len(rows) - len(outside),
        "flagged": sum(grade.needs_review for grade in grades),
        "outside_and_flagged": sum(grade.needs_review for grade in outside),
        "pearson": round(correlation(values, [grade.grade for grade in grades]), 2),
        "pearson_of_similarity": round(correlation(values, compared), 2),
    }


if __name__ == "__main__":
    for file in ("answers_tuning.tsv", "answers_class.tsv", "answers_held_out.tsv"):
        for asked in (True, False):
            print(
                file, "with" if asked else "without", "questions", measure(ists.load(), file, asked)
            )
