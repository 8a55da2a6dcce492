"""Which lexical resources to use, and what they are, known without loading them."""

from dataclasses import dataclass

from ists.fetch.corpora import CorpusSource


@dataclass(frozen=True)
class LexiconSpec:
    vectors: str = "default"  # or the absolute path of a file
    ppdb: str = "semeval"  # the manifest's, "sample", or the absolute path of a file

    @classmethod
    def for_corpus(cls, corpus: CorpusSource, *, vectors: str, ppdb: str) -> "LexiconSpec":
        return cls(vectors, ppdb if ppdb != "default" else corpus.spec)
