"""ExtendedReport: the report, with the learning curve, the search for the λ and the ablations."""

from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import luigi

from ists.report.schemas import EXTENDED_TABLES
from ists.report.study import Arm, Study
from ists.study.runs import GOLD, PAPER_FEATURES
from ists.systems.joint.features import GROUPS
from tasks.study.curve_point import CurvePoint
from tasks.study.evaluate import Evaluate
from tasks.study.pair_counts import read_counts
from tasks.study.report import Report


class ExtendedReport(Report):
    curve: Any = luigi.ListParameter(default=(), description="each CurvePoint's parameters")
    unkeyed = (*Report.unkeyed, "curve")
    tables = Report.tables | EXTENDED_TABLES

    @cached_property
    def points(self) -> list[CurvePoint]:
        return [self.clone(CurvePoint, **point) for point in self.curve]

    @cached_property
    def ablations(self) -> dict[tuple[str, str], Evaluate]:
        """Each in-domain D_A model without each group of features, by test domain and group."""
        return {
            (setup.test_domain, group): self.clone(
                Evaluate, **asdict(setup), drop_features=(*self.drop_features, group)
            )
            for setup in self.row_evaluations
            if (setup.system, setup.chunks, setup.sentence_domain) == ("joint", GOLD, "")
            and setup.in_domain
            for group in ("", *GROUPS)
            if group not in self.drop_features
        }

    @cached_property
    def papers_curve(self) -> dict[tuple[CurvePoint, str], Evaluate]:
        """The paper's own model at each point, by its D_S. With all the gold, it is the study's."""
        return {
            (point, sentence_domain): point.clone(
                Evaluate, sentence_domain=sentence_domain, variant=PAPER_FEATURES
            )
            for point in self.points
            for sentence_domain in ("", point.domain)
        }

    def requires(self) -> dict[str, Any]:
        return super().requires() | {"extended": [self.points, self.papers_curve, self.ablations]}

    def study(self) -> Study:
        curve, trials = {}, {}
        for point in self.points:
            # How many it trained on, even where its parameter only says all.
            place = {"domain": point.domain, "gold_pairs": point.output().facts["gold_pairs"]}
            trials[point.requires()["lambdas"]] = place
            for row in point.output().rows("scores"):
                arm = {name: row[name] for name in ("sentence_domain", "control")}
                curve[Arm(*place.values(), **arm), point.seed] = read_counts(point, **arm)
        for (point, sentence_domain), evaluate in self.papers_curve.items():
            gold_pairs = point.output().facts["gold_pairs"]
            papers = Arm(point.domain, gold_pairs, sentence_domain, PAPER_FEATURES)
            curve[papers, point.seed] = read_counts(evaluate)
        return replace(
            super().study(),
            curve=curve,
            lambda_trials=[x | row for k, x in trials.items() for row in k.output().rows("trials")],
            ablations={name: read_counts(evaluate) for name, evaluate in self.ablations.items()},
        )
