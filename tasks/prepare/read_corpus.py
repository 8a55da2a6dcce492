"""ReadCorpus: one domain's gold alignments, or its D_S, as tables."""

from typing import Any

from ists.study.corpus import SPLITS, read_split, tokenised, without_sentences_of
from ists.study.runs import POOLED
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import GOLD_TABLES, read_pooled, write_alignments
from tasks.prepare.fetch_corpus import FetchCorpus
from tasks.prepare.parameters import OnCorpus, OnSplit


class ReadCorpus(OnSplit, Stage):
    """The split `sentences` is D_S: scored pairs without chunks, links or any test sentence."""

    tables = GOLD_TABLES

    def requires(self) -> dict[str, Any]:
        test = by_domain(self, "test") if self.split == "sentences" else {}
        return {"files": self.clone(FetchCorpus), "test": test}

    def build(self, out: StageFolder) -> Facts:
        files = self.requires()["files"]
        if self.split in SPLITS:
            write_alignments(out, files.read(lambda x: read_split(x, self.domain, self.split)))
            return {}
        ((name, pairs),) = files.scored_pairs().items()
        scored = tokenised(pairs)
        kept = without_sentences_of(scored, read_pooled(self.input()["test"].values()))
        write_alignments(out, kept)
        return {
            "file": name,
            "kept": len(kept),
            "dropped_for_test_sentence": len(scored) - len(kept),
        }


def by_domain(task: OnCorpus, split: str, domain: str = POOLED) -> dict[str, Stage]:
    """`ReadCorpus` for one domain, or for all that have the split."""
    domains = task.source.domains(split, domain)
    return {name: task.clone(ReadCorpus, domain=name, split=split) for name in domains}
