"""Fitting and storing the combination, with a judgement and without."""

import csv
import json
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import pytest

import ists
from ists.errors import ModelError
from ists.evaluation.judged_sets import GradedAnswer
from ists.grading.combination import read_combinations, write_combinations
from ists.grading.evidence import Judged
from ists.grading.grader import grade_from
from ists.training.grade.examples import examples_from, item_of
from ists.training.grade.fitting import fit
from ists.training.grade.made_answers import made_answers

MARKS = {"right": 1.0, "partial": 0.5, "wrong": 0.0}


@pytest.fixture(scope="module")
def examples():
    with Path(__file__).with_name("answers_short.tsv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    answers = [GradedAnswer("own", q, q, r, a, MARKS[label], label) for label, q, r, a in rows]
    return list(examples_from(ists.load("baseline"), [*answers, *made_answers(answers)]))


def error(combination, examples):
    gaps = [abs(combination.share(case.whole) - answer.mark) for answer, case in examples]
    return sum(gaps) / len(gaps)


def test_a_judgement_that_knows_the_mark_is_leant_on(examples):
    def judged(e):
        accepted = 0.02 + 0.96 * e.answer.mark
        whole = replace(e.case.whole, judged=Judged(0.5, 1 - accepted, accepted, accepted))
        return e._replace(case=replace(e.case, whole=whole, vector=(1.0, e.answer.mark)))

    knowing = list(map(judged, examples))
    assert error(fit(knowing, "test"), knowing) < 0.7 * error(fit(examples, "test"), examples)


def test_a_combination_is_stored_whole_and_with_its_version(examples, tmp_path):
    path, combinations = tmp_path / "grading.json", {"plain": fit(examples, "test")}
    write_combinations(path, combinations)
    assert read_combinations(path) == combinations
    path.write_text(json.dumps({**json.loads(path.read_text()), "version": 3}))
    with pytest.raises(ModelError, match="version 3"):
        read_combinations(path)


def test_weights_of_version_1_open_whole_and_still_grade(examples):
    path = Path(__file__).with_name("weights_version_1.json")
    fitted, stored = read_combinations(path), json.loads(path.read_text())["combinations"]
    assert {name: asdict(own) for name, own in fitted.items()} == {
        name: own | {"classmates": 0.0} for name, own in stored.items()
    }
    shares = defaultdict(list)
    for answer, case in examples:
        shares[answer.label].append(grade_from(item_of(answer), [case], fitted).share)
    assert fmean(shares["right"]) > 0.7 > 0.4 > fmean(shares["wrong"])
