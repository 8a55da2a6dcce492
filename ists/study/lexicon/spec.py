"""Which lexical resources to use, and what they are, known without loading them."""

from dataclasses import dataclass
from pathlib import Path

from ists.digest import file_digest
from ists.errors import ResourceError
from ists.study.fetch.corpora import SAMPLE, SEMEVAL, CorpusSource
from ists.study.fetch.language import INFORMATION_CONTENT, SPACY_MODEL, WORDNET_VERSION

DEFAULT = "default"

_BUNDLED = (SEMEVAL, SAMPLE)


@dataclass(frozen=True)
class LexiconSpec:
    """Two strings, so that `model.json` can hold it."""

    vectors: str = DEFAULT  # spaCy's, or the absolute path of a file
    ppdb: str = SEMEVAL  # the manifest's, "sample", or the absolute path of a file

    @classmethod
    def for_corpus(cls, corpus: CorpusSource, *, vectors: str, ppdb: str) -> "LexiconSpec":
        """The default PPDB is the corpus's own `ppdb/` file, else the manifest's."""
        if ppdb == DEFAULT and corpus.spec in _BUNDLED:
            ppdb = corpus.spec
        elif ppdb == DEFAULT:
            ppdb = str(corpus.path(name)) if (name := _ppdb_name(corpus)) else SEMEVAL
        return cls(
            vectors if vectors == DEFAULT else str(_existing("vectors", vectors)),
            ppdb if ppdb in _BUNDLED else str(_existing("ppdb", ppdb)),
        )

    def identities(self) -> dict[str, str]:
        """What each resource is, by version or content and never by path. Nothing is fetched."""
        corpus, name = self.ppdb_file()
        return {
            "vectors": vectors_identity(self.vectors),
            "ppdb": f"sha256-{corpus.digest(name)[:16]}",
            "wordnet": f"{WORDNET_VERSION} {INFORMATION_CONTENT}",
        }

    def ppdb_file(self) -> tuple[CorpusSource, str]:
        """The corpus or folder that holds it, and its name there."""
        if self.ppdb in _BUNDLED:
            return (corpus := CorpusSource(self.ppdb)), _ppdb_name(corpus)
        path = _existing("ppdb", self.ppdb)
        return CorpusSource(str(path.parent)), path.name


def vectors_identity(vectors: str) -> str:
    if vectors == DEFAULT:
        return SPACY_MODEL
    return f"sha256-{file_digest(_existing('vectors', vectors))[:16]}"


def _ppdb_name(corpus: CorpusSource) -> str:
    notes = ("readme", "licen", "copying")
    names = [
        name
        for name in corpus.names
        if name.startswith("ppdb/") and not Path(name).name.lower().startswith(notes)
    ]
    if len(names) > 1:
        raise ResourceError(
            f"The corpus {corpus.spec} has several PPDB files ({', '.join(names)}). "
            "Choose one with --ppdb."
        )
    return names[0] if names else ""


def _existing(parameter: str, name: str) -> Path:
    path = Path(name).expanduser().resolve()
    if not path.is_file():
        raise ResourceError(
            f"The {parameter} file {path} does not exist. Put it there, or give --{parameter} "
            f"another file or `{DEFAULT}`."
        )
    return path
