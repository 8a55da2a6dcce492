"""SearchAlpha: the α of Equation 3 that best turn gold chunk scores into sentence scores."""

from dataclasses import asdict, replace

from ists.columns import REAL, described
from ists.systems.joint.alpha import gold_sentence_loss, search_alphas
from ists.systems.joint.settings import Alphas
from tasks.cache import Facts, Stage, StageFolder
from tasks.joint.experiment import Alpha
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.parameters import OnCorpus
from tasks.prepare.read_corpus import ReadCorpus
from tasks.prepare.sentence_scores import SentenceScores

GRID = described(
    "A row for each setting of the α in Equation 3, with the best first. `EQUI` has an α of 1.",
    alpha_oppo=(REAL, "The α of `OPPO` links."),
    alpha_other=(REAL, "The α of `SPE1`, `SPE2`, `SIMI` and `REL` links."),
    pearson=(REAL, "Pearson's r between the gold similarity and Equation 3 on the gold links."),
)


class SearchAlpha(Alpha, OnCorpus, Stage):
    """It searches on the corpus's first domain, which is headlines in the paper.

    Where too few of its training pairs have a sentence score, `grid` is empty, `pearson` is null
    and the paper's α stand, unless others are given.
    """

    tables = {"grid": GRID}

    def requires(self) -> list[Stage]:
        part = {"domain": self.source.domains()[0], "split": "train"}
        return [self.clone(ReadCorpus, **part), self.clone(SentenceScores, **part)]

    def build(self, out: StageFolder) -> Facts:
        corpus, known = self.input()
        scores = {row["pair_id"]: row["similarity"] for row in known.rows("scores")}
        gold = read_alignments(corpus)
        scored = [replace(x, similarity=scores[x.id]) for x in gold if x.id in scores]
        values = {"oppo": self.alpha_oppo, "other": self.alpha_other}
        given = {name: alpha for name, alpha in values.items() if alpha is not None}
        grid = search_alphas(scored, **given)
        out.write("grid", ((k.oppo, k.other, r) for k, r in grid))
        best, pearson = grid[0] if grid else (Alphas(**given), None)
        return {
            "alphas": asdict(best),
            "pearson": pearson,
            "sentence_loss": gold_sentence_loss(scored, best) if grid else None,
            "pairs": len(scores),
            "domain": self.source.domains()[0],
        }


def read_alphas(folder: StageFolder) -> Alphas:
    return Alphas(**folder.facts["alphas"])
