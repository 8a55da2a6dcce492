"""SplitGold: every domain's gold alignments, pooled, as the part to learn from or the held-out."""

from dataclasses import replace

from ists.errors import ResourceError
from ists.study.corpus import is_held_out
from ists.study.evaluation.judged_sets import PARTS
from tasks.cache import OneOf, Stage, StageFolder
from tasks.prepare.alignment_tables import ALIGNMENT_TABLES, read_alignments, write_alignments
from tasks.prepare.parameters import OnCorpus
from tasks.prepare.read_corpus import by_domain


class SplitGold(OnCorpus, Stage):
    """A pair's id becomes `<domain>/<id>`. The part `test` is the corpus's own test data."""

    tables = ALIGNMENT_TABLES
    part = OneOf(PARTS)

    def requires(self) -> dict[str, Stage]:
        return by_domain(self, "test" if self.part == "test" else "train")

    def build(self, out: StageFolder) -> None:
        gold = [
            replace(pair, id=f"{domain}/{pair.id}")
            for domain, folder in self.input().items()
            for pair in read_alignments(folder)
            if self.part == "test" or is_held_out(pair) == (self.part == "held-out")
        ]
        if self.part == "fit" and not gold:
            raise ResourceError(
                f"The corpus {self.corpus} has no gold alignments to learn from. Add pairs to "
                "ists/train/STSint.input.<domain>.wa."
            )
        write_alignments(out, gold)
