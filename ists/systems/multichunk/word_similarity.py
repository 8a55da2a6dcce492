"""The paper's three levels of word similarity, and its Equation 1 for two chunks."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, lru_cache

from ists.alignment import Word
from ists.study.lexicon import Lexicon
from ists.text.word_classes import is_content, is_punctuation, lower_form, number_value

IDENTICAL, LEXICAL, VECTORS = "identical", "lexical", "vectors"

# What a place in PPDB is worth, times the pair's score where the file has scores.
PARAPHRASE = 0.8
_MOST_FOR_DIFFERENT_WORDS = 0.9
_MISSPELT_RATIO = 0.84


@dataclass(frozen=True, slots=True)
class Similarity:
    value: float  # from 0 to 1, where the paper has 0 to 5
    level: str


class WordSimilarity:
    """It is 1 for the same word or lemma, else the better of WordNet with PPDB and the cosine."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._remembered = lru_cache(maxsize=200_000)(self._measure)

    def __call__(self, first: Word, second: Word) -> Similarity:
        return self._remembered(*sorted((_key(first), _key(second))))

    def of_chunks(self, first: Sequence[Word], second: Sequence[Word]) -> float:
        """Equation 1: the mean, over the shorter chunk's words, of the best match in the other."""
        a, b = content_words_of(first), content_words_of(second)
        if len(a) == len(b):  # neither is the shorter, and their order must not matter
            return (self.coverage(a, b) + self.coverage(b, a)) / 2
        return self.coverage(*sorted((a, b), key=len))

    def coverage(self, words: Sequence[Word], others: Sequence[Word]) -> float:
        best = [max((self(x, y).value for y in others), default=0.0) for x in words]
        return sum(best) / max(1, len(best))

    def cosine(self, first: Sequence[Word], second: Sequence[Word]) -> float:
        """The cosine of two chunks' mean vectors."""
        a, b = ([word.text for word in content_words_of(chunk)] for chunk in (first, second))
        return float(self.lexicon.vectors.mean(a) @ self.lexicon.vectors.mean(b))

    def _measure(self, first: tuple[str, str, str], second: tuple[str, str, str]) -> Similarity:
        a, b = (Word(form, tag, lemma, "", -1, "") for form, lemma, tag in (first, second))
        value = number_value(a)
        if (
            a.text == b.text
            or a.lemma == b.lemma
            or (value is not None and value == number_value(b))
        ):
            return Similarity(1.0, IDENTICAL)
        if self._is_misspelling(a.text, b.text):
            return Similarity(_MOST_FOR_DIFFERENT_WORDS, IDENTICAL)
        cosine = max(0.0, self.lexicon.vectors.cosine(a.text, b.text))
        best, level = max((self._lexical(a, b), LEXICAL), (cosine, VECTORS))
        return Similarity(min(best, _MOST_FOR_DIFFERENT_WORDS), level)

    def _lexical(self, a: Word, b: Word) -> float:
        """The mean of the scores that exist: Jiang-Conrath, Wu-Palmer, Resnik and PPDB."""
        ppdb, wordnet = self.lexicon.ppdb, self.lexicon.wordnet
        measures = wordnet.similarities(a, b)
        scores = [measures.jiang_conrath, measures.wu_palmer, measures.resnik]
        scores = scores if any(scores) else []
        listed = max(ppdb.score(a.text, b.text), ppdb.score(a.lemma, b.lemma))
        if listed := max(listed, float(wordnet.related_forms(a, b))):
            scores.append(PARAPHRASE * listed)
        return sum(scores) / max(1, len(scores))

    def _is_misspelling(self, a: str, b: str) -> bool:
        if min(len(a), len(b)) < 4 or abs(len(a) - len(b)) > 2 or a[0] != b[0]:
            return False
        close = not a[0].isdigit() and SequenceMatcher(None, a, b).ratio() >= _MISSPELT_RATIO
        return close and not (self.lexicon.wordnet.knows(a) and self.lexicon.wordnet.knows(b))


@cache
def word_similarity(lexicon: Lexicon) -> WordSimilarity:
    """A lexicon has only one, so that all stages and models of a process share its cache."""
    return WordSimilarity(lexicon)


def content_words_of(words: Sequence[Word]) -> list[Word]:
    """The content words; in a chunk without any, all but punctuation."""
    return list(filter(is_content, words)) or [word for word in words if not is_punctuation(word)]


def _key(word: Word) -> tuple[str, str, str]:
    return lower_form(word), word.lemma.lower(), word.tag[:2]
