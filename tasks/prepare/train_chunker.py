"""TrainChunker: one of the three chunkers, in the subfolder `chunker/`."""

import luigi

from ists.columns import described
from ists.study.chunking.chunkers import CHUNKERS, RULES, SHALLOW, TASK, Chunker, conll_chunker
from ists.study.chunking.shallow_parser import f1_on
from ists.study.chunking.task_chunker import chunk_out_of_fold, train_task_chunker
from ists.study.fetch.language import conll2000
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import (
    CHUNK_EXTENT,
    DOMAIN,
    PAIR_ID,
    SIDE,
    chunk_extent,
    read_alignments,
    sentences_of,
)
from tasks.prepare.parameters import WithAnnotator
from tasks.prepare.preprocess import annotated

OUT_OF_FOLD = described(
    "For the `task` chunker, a row for each chunk that it gives a training sentence in "
    "cross-validation.",
    domain=DOMAIN,
    pair_id=PAIR_ID,
    side=SIDE,
    **CHUNK_EXTENT,
)


class TrainChunker(WithAnnotator, Stage):
    """`shallow` learns from CoNLL-2000, `task` from the gold training chunks of all domains.

    `task` also chunks its own training sentences by cross-validation, as the table `out_of_fold`.
    """

    chunker = luigi.ChoiceParameter(default=TASK, choices=CHUNKERS)
    tables = {"out_of_fold": OUT_OF_FOLD}

    unkeyed = ("corpus", "annotator")  # they count only through what `task` requires

    def area(self) -> str:
        return super().area() if self.chunker == TASK else "common"

    def requires(self) -> dict[str, list[Stage]]:
        # With no training data at all, asking for a domain gives the error that says so.
        domains = (self.source.domains() or ["headlines"]) if self.chunker == TASK else []
        return {domain: annotated(self, domain, "train") for domain in domains}

    def build(self, out: StageFolder) -> Facts | None:
        if self.chunker == RULES:
            Chunker(RULES).save(out.path / "chunker")
            return None
        if self.chunker == SHALLOW:
            chunker = conll_chunker()
            chunker.save(out.path / "chunker")
            assert chunker.crf is not None
            return {"conll2000_test_f1": round(f1_on(chunker.crf, conll2000("test")), 4)}
        gold = {
            (domain, *place): sentence
            for domain, folders in self.input().items()
            for place, sentence in sentences_of(read_alignments(*folders)).items()
        }
        sentences = list(gold.values())
        Chunker(TASK, train_task_chunker(sentences)).save(out.path / "chunker")
        rows = (
            (*place, *chunk_extent(gold[place], chunk))
            for place, chunks in zip(gold, chunk_out_of_fold(sentences), strict=True)
            for chunk in chunks
        )
        out.write("out_of_fold", rows)
        return {"sentences": len(sentences)}
