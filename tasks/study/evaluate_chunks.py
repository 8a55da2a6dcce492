"""EvaluateChunks: the three chunkers against gold chunks."""

from dataclasses import astuple

from ists.columns import FLAG, TEXT, columns_of, described
from ists.study.chunking.chunk_scores import (
    ChunkError,
    ChunkScores,
    rule_chunker_errors,
    score_chunks,
)
from ists.study.chunking.chunkers import CHUNKERS, SHALLOW
from ists.study.corpus import SPLITS
from tasks.cache import Stage, StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.chunk import Chunk
from tasks.prepare.parameters import OnAllDomains, WithAnnotator
from tasks.prepare.postprocess_chunks import PostprocessChunks
from tasks.prepare.preprocess import annotated

CHUNK_SCORES = described(
    "A row for each chunker, domain and split. A chunk is right if both of its ends are.",
    chunker=(TEXT, "`shallow`, `rules` or `task`."),
    postprocessed=(FLAG, "Whether the first paper's seven rules were applied to its chunks."),
    domain=(TEXT, "The domain of the sentences."),
    split=(TEXT, "`train` or `test`. On `train`, the `task` chunker is cross-validated."),
    **columns_of(ChunkScores),
)
RULE_ERRORS = described(
    "A row for each cause of the rule chunker's wrong boundaries in a domain's training pairs.",
    domain=(TEXT, "The domain of the sentences."),
    **columns_of(ChunkError),
)

# Only the shallow parser is post-processed, so only it has a row before and a row after.
_SETTINGS = [(SHALLOW, False), (SHALLOW, True), *((c, False) for c in CHUNKERS if c != SHALLOW)]


class EvaluateChunks(WithAnnotator, OnAllDomains, Stage):
    """The `task` chunker's figures on the training split are out-of-fold."""

    tables = {"chunk_scores": CHUNK_SCORES, "rule_errors": RULE_ERRORS}

    def requires(self) -> dict[tuple[str, str], list[Stage]]:
        """For each domain and split, the gold chunks, the words, and the chunks of each setting."""
        inputs = {}
        for split in SPLITS:
            for domain in self.source.domains(split, self.domain):
                stages = inputs[domain, split] = annotated(self, domain, split)
                for chunker, after in _SETTINGS:
                    kind: type[Stage] = PostprocessChunks if after else Chunk
                    stages.append(self.clone(kind, chunker=chunker, domain=domain, split=split))
        return inputs

    def build(self, out: StageFolder) -> None:
        rows, errors = [], []
        for (domain, split), (corpus, words, *chunked) in self.input().items():
            gold = read_alignments(corpus, words)
            if split == "train":
                errors += [(domain, *astuple(error)) for error in rule_chunker_errors(gold)]
            for setting, folder in zip(_SETTINGS, chunked, strict=True):
                scores = score_chunks(gold, read_alignments(corpus, folder))
                rows.append((*setting, domain, split, *astuple(scores)))
        out.write("chunk_scores", rows)
        out.write("rule_errors", errors)
