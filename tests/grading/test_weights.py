"""Fitting and storing the weights. Those of version 2 are opened in tests/released."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from ists.errors import ModelError
from ists.grading import PointGrade
from ists.grading.records import Evidence
from ists.grading.scoring import suggested
from ists.grading.weights import read_weights, shipped
from ists.study.evaluation.judged_sets import GradedAnswer
from ists.training.grade.examples import MarkedExample
from ists.training.grade.fitting import FLAGGED, fit, write_weights


def evidence_of(share):
    return Evidence(
        "So.", share, (PointGrade("So", "covered" if share > 0.5 else "missing", share),)
    )


def test_the_fit_flags_its_allowance_and_those_nearest_the_middle():
    draw = np.random.default_rng(0)
    examples = [
        MarkedExample(
            GradedAnswer("own", "q", "Why?", "So.", "", draw.random() < x, ""), evidence_of(x)
        )
        for x in draw.uniform(0, 1, 1000).tolist()
    ]
    weights = fit(examples, "test")
    flagged = [x.share for _, x in examples if suggested(x, weights).needs_review]
    assert len(flagged) / 1000 == pytest.approx(FLAGGED, abs=0.01)
    assert 0.15 < min(flagged) < max(flagged) < 0.85


def test_weights_are_stored_whole_and_with_their_version(tmp_path):
    write_weights(path := tmp_path / "grading.json", shipped())
    assert read_weights(path) == shipped()
    path.write_text(json.dumps({**json.loads(path.read_text()), "version": 4}))
    with pytest.raises(ModelError, match="version 4"):
        read_weights(path)


def test_weights_of_version_1_are_migrated_and_still_flag():
    path = Path(__file__).with_name("weights_version_1.json")
    weights, stored = read_weights(path), json.loads(path.read_text())["combinations"]["judged"]
    assert asdict(weights).items() <= stored.items()
    flags = [suggested(evidence_of(share), weights).needs_review for share in (0, 0.45, 1)]
    assert flags == [False, True, False]
