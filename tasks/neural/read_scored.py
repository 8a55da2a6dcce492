"""ReadScored: the corpus's sentence-level pairs, as the part to learn from or one to measure on."""

from typing import Any

from ists.alignment import Alignment
from ists.study.corpus import TEST_ONLY, is_held_out, without_sentences_of
from ists.study.evaluation.judged_sets import PARTS
from ists.training.examples import sentence_of
from tasks.cache import Facts, OneOf, Stage, StageFolder
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import ALIGNMENT_TABLES, read_pooled, write_alignments
from tasks.prepare.fetch_corpus import FetchCorpus
from tasks.prepare.parameters import OnCorpus

_LONGEST = 150
# Microsoft Research's terms for it allow no commercial use.
_LEFT_OUT = "MSRpar"


class ReadScored(OnCorpus, Stage):
    """`test` is answers-forums and belief. A pair's id is `<year>/<domain>/<line>`.

    `fit` shares no sentence with the other parts, nor with held-out or test alignments.
    """

    tables = ALIGNMENT_TABLES
    part = OneOf(PARTS)

    def requires(self) -> dict[str, Any]:
        apart = [self.clone(SplitGold, part="test")] if self.part != "test" else []
        if self.part == "fit":
            apart += [self.clone(SplitGold, part="held-out")]
            apart += [self.clone(part=part) for part in ("held-out", "test")]
        return {"files": self.clone(FetchCorpus, domain="all", split="sts"), "apart": apart}

    def build(self, out: StageFolder) -> Facts:
        pairs = []
        for name, scored in self.requires()["files"].scored_pairs().items():
            domain = name.rpartition("/")[2].split(".")[0]
            if domain != _LEFT_OUT and (domain in TEST_ONLY) == (self.part == "test"):
                source = name.removeprefix("sts/").removesuffix(".tsv").removesuffix(".test")
                pairs += [
                    Alignment(f"{source}/{p.id}", sentence_of(p.a), sentence_of(p.b), (), p.score)
                    for p in scored
                ]
        if self.part != "test":
            pairs = [p for p in pairs if is_held_out(p) == (self.part == "held-out")]
        usable = [p for p in pairs if all(0 < len(s.tokens) <= _LONGEST for s in (p.a, p.b))]
        kept = without_sentences_of(usable, read_pooled(self.input()["apart"]))
        write_alignments(out, kept)
        return {
            "kept": len(kept),
            "dropped_for_length": len(pairs) - len(usable),
            "dropped_for_shared_sentence": len(usable) - len(kept),
        }
