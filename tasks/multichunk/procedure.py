"""A run of the multi-chunk aligner, with the table of the links that it considered."""

from dataclasses import replace
from typing import Any

from ists.alignment import NOALI, Alignment
from ists.columns import FLAG, REAL, TEXT, described
from ists.progress import track
from ists.study.runs import PAPER_THRESHOLDS, POOLED, Run
from ists.systems.multichunk.aligner import MultichunkAligner, ProposalFate
from ists.systems.multichunk.features import gold_label
from tasks.cache import Stage, StageFolder
from tasks.multichunk.propose_links import FEATURES, GOLD_TYPE
from tasks.multichunk.train_multichunk import TrainMultichunk
from tasks.prepare.alignment_tables import LINK_POSITIONS, LINK_TEXTS, PAIR_ID, link_texts
from tasks.prepare.procedure import Procedure

PROPOSALS = described(
    "For `multichunk`, a row for each link that it considered, with any chunks that joined it.",
    pair_id=PAIR_ID,
    **LINK_TEXTS,
    **LINK_POSITIONS,
    by_tokens=(FLAG, "Whether token links proposed it. Otherwise its chunks were left over."),
    cosine=(REAL, "The cosine of the mean word vectors of its first two chunks."),
    outcome=(TEXT, "`linked`, `turned down` by the classifier, or `below the threshold` `pair`."),
    probability=(REAL, "The classifier's probability for `predicted_type`; null if not asked."),
    predicted_type=(TEXT, "The type of the link, or `NOALI` if none was made."),
    predicted_score=(REAL, "The score of the link, or 0."),
    gold_type=GOLD_TYPE,
    features=FEATURES,
)


class MultichunkProcedure(Procedure):
    tables = {"proposals": PROPOSALS}

    @classmethod
    def resolve(cls, run: Run) -> Run:
        named = replace(run, train_domain=run.train_domain or POOLED)
        is_tuned = run.variant != PAPER_THRESHOLDS
        return replace(named, variant="") if is_tuned else replace(named, seed=0)

    def model(self) -> Stage:
        changes = {"thresholds": "paper"} if self.run.variant == PAPER_THRESHOLDS else {}
        return self.task.clone(TrainMultichunk, **changes)

    def align(self, out: StageFolder) -> list[Alignment]:
        aligner, alignments, rows = MultichunkAligner(self.model().output().path / "model"), [], []
        for gold in track(self.pairs(), "aligning", unit="pair"):
            reasoning = aligner.reason(gold.pair)
            alignments.append(reasoning.alignment)
            rows += [_row(decision, gold) for decision in reasoning.decisions]
        out.write("proposals", rows)
        return alignments


def _row(decision: ProposalFate, gold: Alignment) -> tuple[Any, ...]:
    (a, b), link, proposal = decision.span, decision.link, decision.proposal
    label, score = (link.relation, link.score) if link else (NOALI, 0.0)
    return (
        *(gold.id, *link_texts(gold, a, b), a, b),
        *(proposal.by_tokens, proposal.cosine, decision.outcome),
        *(decision.probabilities.get(label), label, score),
        *(gold_label(gold, decision.span), decision.features),
    )


PROCEDURE = MultichunkProcedure
