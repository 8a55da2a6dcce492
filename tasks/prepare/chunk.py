"""Chunk: a chunker's output, before post-processing."""

from itertools import groupby
from operator import itemgetter

import luigi

from ists.study.chunking.chunkers import CHUNKERS, TASK, load_chunker
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import CHUNKS, read_alignments, write_chunks
from tasks.prepare.parameters import OnSplit, WithAnnotator
from tasks.prepare.preprocess import annotated
from tasks.prepare.train_chunker import TrainChunker


class Chunking(WithAnnotator, OnSplit, Stage):
    """What the two stages that chunk a split have in common."""

    chunker = luigi.ChoiceParameter(default=TASK, choices=CHUNKERS)


class Chunk(Chunking):
    """On its own training split, the `task` chunker's chunks are those of cross-validation."""

    tables = {"chunks": CHUNKS}

    def requires(self) -> list[Stage]:
        return [*annotated(self, self.domain, self.split), self.clone(TrainChunker)]

    def build(self, out: StageFolder) -> Facts:
        *corpus, trained = self.input()
        if out_of_fold := (self.chunker, self.split) == (TASK, "train"):
            rows = [row for row in trained.rows("out_of_fold") if row["domain"] == self.domain]
            sentences = groupby(rows, itemgetter("pair_id", "side"))
            out.write("chunks", (x | {"chunk": n} for _, of in sentences for n, x in enumerate(of)))
        else:
            chunker = load_chunker(trained.path / "chunker")
            write_chunks(out, read_alignments(*corpus), chunker.parse)
        return {"out_of_fold": out_of_fold}
