"""Word knowledge: WordNet, word vectors and PPDB. Each is loaded when it is first used."""

from functools import cache, cached_property

from ists.study.lexicon.ppdb import Paraphrases, load_paraphrases
from ists.study.lexicon.spec import LexiconSpec
from ists.study.lexicon.vectors import Vectors, load_vectors
from ists.study.lexicon.wordnet import WordNet


class Lexicon:
    def __init__(self, spec: LexiconSpec) -> None:
        self.spec, self.wordnet = spec, WordNet()

    @cached_property
    def vectors(self) -> Vectors:
        return load_vectors(self.spec.vectors)

    @cached_property
    def ppdb(self) -> Paraphrases:
        return load_paraphrases(self.spec)


def load_lexicon(spec: LexiconSpec) -> Lexicon:
    """A process keeps one lexicon for as long as its files stay the same."""
    return _loaded(spec, tuple(spec.identities().values()))


@cache
def _loaded(spec: LexiconSpec, identities: tuple[str, ...]) -> Lexicon:
    return Lexicon(spec)
