"""Model-labelled pairs that once went wrong, and their neighbours. They measure nothing.

In `compare.tsv`, `expect` is `same` or the kinds that would be right. In the others it is `same`
or `changed`, and `\\n` is a line break.
"""

import csv
from pathlib import Path

import pytest

import ists


def rows(name):
    with (Path(__file__).parent / "faults" / name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def wrong(model, pairs):
    texts = [
        (x["a"].replace("\\n", "\n"), x["b"].replace("\\n", "\n"), x["context"]) for x in pairs
    ]
    results = zip(pairs, model.compare_many(texts), strict=True)
    return [
        (result.a, result.b, result.explanation)
        for row, result in results
        if (result.verdict == "same") != (row["expect"] == "same")
    ]


EXACT = [
    row
    for row in rows("compare.tsv")
    if (any(map(str.isdigit, row["b"])) and "send" not in row["b"])
    or any(word in row["a"] for word in ("today", "daily", "Monday"))
]


@pytest.mark.parametrize("system", ["baseline", "neural", "deep"])
def test_the_exact_rules_decide_whatever_the_model(system):
    results = ists.load(system).compare_many((row["a"], row["b"]) for row in EXACT)
    for row, result in zip(EXACT, results, strict=True):
        kinds = {difference.kind for difference in result.differences}
        assert kinds & set(row["expect"].split("|")) if row["expect"] != "same" else not kinds, row


def test_nine_in_ten_reported_faults_are_mended(deep):
    pairs = rows("pairs.tsv")
    assert len(failures := wrong(deep, pairs)) <= len(pairs) / 10, failures


def test_whatever_differs_has_an_account(deep):
    assert wrong(deep, rows("accounts.tsv")) == []
