"""PostprocessChunks: the final chunks, each with the rule that made it."""

from collections import Counter

from ists.study.chunking.chunkers import postprocess
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import read_alignments, write_chunks
from tasks.prepare.chunk import Chunk, Chunking
from tasks.prepare.preprocess import annotated


class PostprocessChunks(Chunking):
    """The seven rules mend the shallow parser's chunks. The other chunkers' pass unchanged."""

    tables = Chunk.tables

    def requires(self) -> list[Stage]:
        return [*annotated(self, self.domain, self.split), self.clone(Chunk)]

    def build(self, out: StageFolder) -> Facts:
        pairs = read_alignments(*self.input())
        write_chunks(out, pairs, lambda x: postprocess(self.chunker, x.chunks or (), x))
        rules = Counter(row["rule"] for row in out.rows("chunks"))
        return {"chunks_by_rule": dict(rules.most_common())}
