"""ReadNewSentences: a D_S whose text is new to the model."""

from dataclasses import replace
from itertools import chain
from typing import Any

import luigi

from ists.errors import ResourceError
from ists.study.corpus import SPLITS, tokenised, without_sentences_of
from ists.study.fetch.corpora import CorpusSource
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import GOLD_TABLES, read_pooled, write_alignments
from tasks.prepare.fetch_corpus import FetchCorpus
from tasks.prepare.parameters import OnCorpus
from tasks.prepare.read_corpus import by_domain

NEW = "-new"


class ReadNewSentences(OnCorpus, Stage):
    """The D_S `<domain>-new`: all of a domain's scored pairs that repeat no aligned sentence."""

    domain = luigi.Parameter(default="images")
    tables = GOLD_TABLES

    def requires(self) -> dict[str, Any]:
        aligned = {split: by_domain(self, split) for split in SPLITS}
        return {"files": self.clone(FetchCorpus, split="sts"), **aligned}

    def build(self, out: StageFolder) -> Facts:
        files = self.requires()["files"].scored_pairs()
        pairs = tokenised(chain(*files.values()))
        scored = [replace(pair, id=str(n)) for n, pair in enumerate(pairs, start=1)]
        train, test = (read_pooled(self.input()[split].values()) for split in SPLITS)
        untested = without_sentences_of(scored, test)
        kept = without_sentences_of(untested, train)
        if not kept:
            raise ResourceError(
                f"Every scored pair of {self.domain!r} repeats an aligned sentence. Add new text "
                f"as sts/<year>/{self.domain}.tsv, or leave {NEW} off --sentence-domain."
            )
        write_alignments(out, kept)
        return {
            "file": ", ".join(files),
            "kept": len(kept),
            "dropped_for_test_sentence": len(scored) - len(untested),
            "dropped_for_training_sentence": len(untested) - len(kept),
        }


def text_domain(source: CorpusSource, sentence_domain: str) -> str:
    """The domain that a D_S is drawn from: `images` for both `images` and `images-new`."""
    stem = sentence_domain.removesuffix(NEW)
    is_new = source.sentence_file(stem) and not source.sts_files(sentence_domain)
    return stem if is_new else sentence_domain
