"""SearchLambdas: the λ of D_A and of each D_S, by cross-validation on the training pairs."""

from dataclasses import astuple

from ists.columns import described
from ists.study.evaluation.figure_columns import LAMBDA_TRIAL
from ists.systems.joint.cross_validation import best_trial, search_lambdas
from tasks.cache import StageFolder
from tasks.joint.training import OnCurve

TRIALS = described("A row for each setting of the λ that was tried.", **LAMBDA_TRIAL)


class SearchLambdas(OnCurve):
    """The grid lies around the λ of the parameters. Rows without a D_S are the λ of D_A."""

    tables = {"trials": TRIALS}

    def build(self, out: StageFolder) -> None:
        rows = (
            (name, *astuple(x.lambdas), x.type_score_f1, x.sentence_loss, x is best_trial(trials))
            for name, trials in search_lambdas(*self.training_data()).items()
            for x in trials
        )
        out.write("trials", rows)
