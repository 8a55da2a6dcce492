"""Spelling costs no marks: a slip in a word of the key or the question is mended before judging."""

from collections.abc import Iterable

from rapidfuzz import fuzz, process

from ists.grading.written import Written, written
from ists.meaning.spelling import is_known, is_typo
from ists.meaning.words import CONTENT, NUMERAL

_ALIKE = 60  # the share of letters, in percent, from which a word is tried


def is_slip(word: str, attempt: str) -> bool:
    """For lower-case words. "Sulphate" is "sulfate", and "sulfite" is not."""
    return word.replace("ph", "f") == attempt.replace("ph", "f") or is_typo(word, attempt)


def mended(answer: Written, keys: Iterable[Written]) -> str:
    """The answer with its slips put right, word for word. Code and addresses are left alone."""
    expected = sorted({key.reading.words[i] for key in keys for i in _plain_words(key)})
    text = answer.text.raw
    for i in reversed(_plain_words(answer)):
        attempt, (start, end) = answer.reading.words[i], answer.text.spans[i]
        if attempt not in expected and not is_known(attempt):
            near = process.extract(attempt, expected, scorer=fuzz.ratio, score_cutoff=_ALIKE)
            if word := next((word for word, *_ in near if is_slip(word, attempt)), None):
                text = text[:start] + (word.title() if text[start].isupper() else word) + text[end:]
    return text if len(written(text).text.tokens) == len(answer.text.tokens) else answer.text.raw


def _plain_words(text: Written) -> list[int]:
    return [
        i
        for i, term in enumerate(text.reading.terms)
        if term.word.isalpha() and term.flags & CONTENT and not term.flags & NUMERAL
        if i not in text.text.literals
    ]
