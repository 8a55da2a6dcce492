"""Parameters that many stages share. `auto` is resolved here, once, before any scheduling."""

import logging
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import luigi

from ists.errors import IstsError, ResourceError
from ists.paths import outputs_folder
from ists.study.chunking.annotators import resolve_annotator
from ists.study.corpus import SPLITS
from ists.study.fetch.corpora import SAMPLE, SEMEVAL, CorpusSource, fetch, manifest, mirror_folder
from ists.study.lexicon.spec import LexiconSpec
from ists.study.runs import POOLED
from tasks.cache import Alias, OneOf, Resolving

logger = logging.getLogger("ists")


@cache
def automatic_corpus() -> str:
    """SemEval when there is a mirror, an earlier run or a network; else the sample."""
    if mirror_folder() or any((outputs_folder() / SEMEVAL / "FetchCorpus").glob("[!.]*")):
        return SEMEVAL
    try:
        fetch(next(iter(manifest().values())))
    except ResourceError:
        logger.warning(
            "The SemEval data can't be downloaded, so this run uses the sample corpus, which is "
            "not a benchmark. Connect to the network, or set ISTS_MIRROR, for the real figures.",
            extra={"repeat_at_end": True},
        )
        return SAMPLE
    return SEMEVAL


@cache
def corpus_source(spec: str) -> CorpusSource:
    """One listing of a corpus's files for the whole run."""
    return CorpusSource(spec)


class CorpusParameter(luigi.Parameter[str]):
    def normalize(self, x: Any) -> str:
        if x == "auto":
            return automatic_corpus()
        if x in (SEMEVAL, SAMPLE):
            return str(x)
        folder = Path(x).expanduser().resolve()
        if not (folder / "ists").is_dir():
            raise IstsError(
                f"--corpus {x} is not a corpus. Give semeval, sample, auto, or a folder that "
                "holds ists/train/STSint.input.<domain>.wa."
            )
        return str(folder)


class AnnotatorParameter(luigi.Parameter[str]):
    def normalize(self, x: Any) -> str:
        return resolve_annotator(x)


class OnCorpus(Resolving):
    corpus = CorpusParameter(default="auto", description="semeval, sample, auto or a folder")

    @cached_property
    def source(self) -> CorpusSource:
        return corpus_source(self.corpus)


class OnSplit(OnCorpus):
    domain = luigi.Parameter(default="headlines")
    split = OneOf((*SPLITS, "sentences"), description="sentences is D_S")


class OnTrainDomain(OnCorpus):
    train_domain = luigi.Parameter(default=POOLED, description="a domain, or all")
    domain = Alias("train_domain")


class OnAllDomains(OnCorpus):
    domain = luigi.Parameter(default=POOLED, description="a domain, or all")


class WithAnnotator(OnCorpus):
    annotator = AnnotatorParameter(default="auto", description="stanza, spacy or auto")


class WithLexicon(WithAnnotator):
    vectors = luigi.Parameter(default="default", description="a GloVe or word2vec file")
    ppdb = luigi.Parameter(default="default", description="a PPDB package, or a list of word pairs")

    @cached_property
    def lexicon_spec(self) -> LexiconSpec:
        return LexiconSpec.for_corpus(self.source, vectors=self.vectors, ppdb=self.ppdb)
