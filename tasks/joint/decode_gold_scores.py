"""DecodeGoldScores: the paper's pilot, which shows that chunk scores are enough to align by."""

from ists.columns import TEXT, described
from ists.progress import track
from ists.study.evaluation.figure_columns import F1_COLUMNS
from ists.study.evaluation.metric import score
from ists.systems.joint.decoding import decode_gold_scores
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.parameters import OnAllDomains
from tasks.prepare.read_corpus import by_domain

SCORES = described(
    "A row for each domain, with the figures of inference on the gold chunk scores.",
    domain=(TEXT, "The domain of the training pairs."),
    **F1_COLUMNS,
)


class DecodeGoldScores(OnAllDomains, Stage):
    """It decodes each domain's training pairs, always by the integer program as in the paper."""

    tables = {"scores": SCORES}

    def requires(self) -> dict[str, Stage]:
        return by_domain(self, "train", self.domain)

    def build(self, out: StageFolder) -> Facts:
        scores = {}
        for domain, folder in track(self.input().items(), "decoding", unit="domain"):
            gold = read_alignments(folder)
            scores[domain] = score(gold, decode_gold_scores(gold, "ilp"))
        out.write("scores", ({"domain": domain, **x.to_dict()} for domain, x in scores.items()))
        return {"type_f1": {domain: x.type_f1 for domain, x in scores.items()}}
