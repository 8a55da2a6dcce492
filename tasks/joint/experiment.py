"""The joint model's parameters, and all of an experiment's together.

Only declarations belong here: cache keys hold the parameters' values, and not this file.
"""

from dataclasses import astuple

import luigi

from ists.study.chunking.chunkers import CHUNKERS, SHALLOW, TASK
from ists.systems.joint.features import GROUPS
from ists.systems.joint.settings import ALIGNMENT_LAMBDAS, LITERAL_READINGS, SOLVERS, Settings
from ists.systems.multichunk.chunk_aligner import PAPER_THRESHOLDS
from tasks.cache import Amount, Cosines, Count, Names, OneOf, Resolving
from tasks.prepare.parameters import WithLexicon

_DEFAULT = Settings()
PAPER_COSINES = astuple(PAPER_THRESHOLDS)


class Alpha(Resolving):
    """The α of Equation 3. One that is not given is searched for."""

    alpha_oppo = Amount(None, description="α of OPPO links; by default searched", minimum=-1)
    alpha_other = Amount(None, description="α of SPE, SIMI and REL links; the same", minimum=-1)


class AlignmentTraining(WithLexicon):
    """What shapes the D_A model."""

    # These come first, so that a long folder name is cut after them.
    gold_pairs = Count(
        None, positional=False, description="how many pairs of D_A the seed draws; by default all"
    )
    drop_features = Names(
        tuple(GROUPS), ordered=False, positional=False, description=f"some of {', '.join(GROUPS)}"
    )
    lambda_a = Amount(default=ALIGNMENT_LAMBDAS.alignment, description="alignment loss on D_A")
    lambda_c = Amount(default=ALIGNMENT_LAMBDAS.chunk, description="chunk score loss on D_A")
    epochs = Count(default=_DEFAULT.epochs)
    batch_size = Count(default=_DEFAULT.batch_size)
    step_size = Amount(default=_DEFAULT.step_size)
    l2 = Amount(default=_DEFAULT.l2)
    solver = OneOf(SOLVERS)
    literal = Names(
        LITERAL_READINGS, description="departures from the paper to undo", ordered=False
    )
    chunker = OneOf(CHUNKERS, default=TASK, description="for system chunks")


class SentenceChunking(Alpha, AlignmentTraining):
    sentence_chunker = OneOf(CHUNKERS, default=SHALLOW, description="for D_S")


class Experiment(SentenceChunking):
    """Adds the λ for examples of D_S, which by default are Table 1's for its domain."""

    sentence_lambda_a = Amount(None, description="alignment loss on D_S")
    sentence_lambda_c = Amount(None, description="chunk score loss on D_S")
    lambda_s = Amount(None, description="sentence loss on D_S")


class AllSystems(Experiment):
    thresholds = Cosines(PAPER_COSINES)


class OnGold(Resolving):
    domain = luigi.Parameter(default="headlines", description="of D_A")


class OnSentences(OnGold):
    sentence_domain = luigi.Parameter(default="", description="of D_S; by default the same")


# For a stage that only hands these on: its upstream keys cover those that matter to it.
FORWARDED = tuple(AllSystems.get_param_names(include_significant=True))
