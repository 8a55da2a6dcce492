"""A reference, an answer or a question as tokens, and the forms that an answer can take."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ists.comparing.text import Text, read_text
from ists.comparison import Span
from ists.errors import PairError
from ists.grading.records import MISSING, RuleResult
from ists.text.typos import is_known, is_typo
from ists.text.words import CONTENT, NEGATOR, NUMERAL, PUNCTUATION, SUBORDINATOR, Tagged, Term

_ALIKE = 60  # the share of letters, in percent, from which a word is tried as a typo
REPEATS_QUESTION = RuleResult(
    MISSING,
    doubt="The answer seems to repeat the question.",
    remark="Your answer repeats the question instead of answering it.",
)
OFFERS_ALTERNATIVES = RuleResult(
    MISSING,
    doubt="The answer offers alternatives.",
    remark="Your answer offers several possibilities. Give just one.",
)

_ORDER_IN_KEY = re.compile(r"\b(?:then|finally)\b|[→⇒]|->", re.IGNORECASE)
_ORDER_IN_QUESTION = re.compile(
    r"(?<!any )\border\b(?! to\b)|\b(?:sequence|rank|arrange|sort|chronological\w*)\b"
    r"|\bfrom (?:the )?(?:\w+est|first|least|most)\b",
    re.IGNORECASE,
)
_BLANK = re.compile(r"[\s\u200b\ufeff\-‐-―−_.…?]*")
_NO_ATTEMPT = re.compile(
    r"\W*(sorry\W*)?((i\W*)?(a?m\W*)?(really\W*)?"
    r"(do\W*n\W*o?t\W*(know|remember)|dunno|idk|(have\W*)?no\W*(idea|clue)|not\W*sure|forg[eo]t)"
    r"|n/a|no answer|skip(ped)?)\W*(sorry\W*)?",
    re.IGNORECASE,
)
_COPIED = 0.7
_OR = frozenset({"or", "/"})
_VERDICTS = {"yes": True, "true": True, "correct": True, "yeah": True, "yep": True}
_VERDICTS |= {"no": False, "false": False, "incorrect": False, "nope": False}


class ParsedText(NamedTuple):
    text: Text
    tagged: Tagged

    @property
    def everything(self) -> range:
        return range(len(self.text.tokens))

    def quoted(self, positions: range) -> str:
        """The text of these tokens, on one line."""
        return " ".join(self.text.between(positions[0], positions[-1]).split()) if positions else ""

    def span(self, positions: range) -> Span:
        return self.text.spans[positions[0]][0], self.text.spans[positions[-1]][1]

    def stems(self, positions: Iterable[int]) -> set[str]:
        """The stems of the content words among these tokens."""
        terms = self.tagged.terms
        return {terms[i].stem for i in positions if terms[i].flags & CONTENT}


@lru_cache(maxsize=512)
def parsed(raw: str, name: str = "The reference") -> ParsedText:
    text = read_text(raw, name)
    return ParsedText(text, Tagged(text.tokens))


def parsed_question(raw: object) -> ParsedText | None:
    """A question that can't be read is left out, and costs no answer its grade."""
    try:
        return parsed(raw) if isinstance(raw, str) else None
    except PairError:
        return None


def corrected(answer: ParsedText, keys: Iterable[ParsedText]) -> ParsedText:
    """The answer with misspelt words of the keys corrected. Every token keeps its position."""
    expected = sorted({key.tagged.words[i] for key in keys for i in _plain_words(key)})
    text = answer.text.raw
    for i in reversed(_plain_words(answer)):
        attempt, (start, end) = answer.tagged.words[i], answer.text.spans[i]
        if attempt not in expected and not is_known(attempt):
            near = process.extract(attempt, expected, scorer=fuzz.ratio, score_cutoff=_ALIKE)
            if word := next((word for word, *_ in near if is_typo(word, attempt)), None):
                text = text[:start] + (word.title() if text[start].isupper() else word) + text[end:]
    return parsed(text) if len(parsed(text).text.tokens) == len(answer.text.tokens) else answer


def _plain_words(text: ParsedText) -> list[int]:
    return [
        i
        for i, term in enumerate(text.tagged.terms)
        if term.word.isalpha() and term.flags & CONTENT and not term.flags & NUMERAL
        if i not in text.text.literals
    ]


def is_blank_answer(text: str) -> bool:
    """Whether the text is empty, or only the dashes and dots that stand for no answer."""
    return _BLANK.fullmatch(text) is not None


def is_no_attempt(text: str) -> bool:
    return len(text) < 40 and _NO_ATTEMPT.fullmatch(text) is not None


def verdict(tagged: Tagged) -> bool | None:
    """The yes or no that a text opens with, if it does."""
    first, second = tagged.word(0), tagged.word(1)
    alone = not second or bool(tagged.terms[1].flags & PUNCTUATION)
    opens = alone or first != "no" or second in ("it", "they", "because", "the", "he", "she")
    return _VERDICTS.get(first) if opens and (alone or first in ("yes", "no")) else None


def gives_both_verdicts(answer: Tagged) -> bool:
    """Whether the answer says both, as "true/false" and "yes and no" do."""
    words = [word for word in answer.words if word not in ("/", "or", "and", ",", ".")]
    joined = len(words) == 2 or answer.word(1) != ","
    return joined and {_VERDICTS.get(word) for word in words[:2]} == {True, False}


def is_denied(tagged: Tagged, place: range) -> bool:
    """Whether the words at `place` are denied, as in "not Sydney" or "Sydney is not it"."""
    for term in reversed(tagged.terms[max(0, place.start - 4) : place.start]):
        if term.flags & (PUNCTUATION | SUBORDINATOR) or term.word in ("but", "and", "it", "its"):
            break
        if term.flags & NEGATOR:
            before = tagged.words[max(0, place.start - 4) : place.start]
            return "only" not in before and "than" not in before
    following = [tagged.word(place.stop), tagged.word(place.stop + 1)]
    return following[0] in ("is", "was", "are") and following[1] in ("not", "n't", "wrong")


def choices_in(tagged: Tagged) -> list[tuple[Term, Term]]:
    """The content words on either side of each "or" or slash."""
    words = [term for term in tagged.terms if term.flags & CONTENT or term.word in _OR]
    return [(words[i - 1], words[i + 1]) for i in range(1, len(words) - 1) if words[i].word in _OR]


def alternatives(question: ParsedText | None) -> set[str]:
    """The stems between which a question asks the student to choose."""
    return {x.stem for pair in choices_in(question.tagged) for x in pair} if question else set()


def given_by(question: ParsedText | None, key: ParsedText) -> frozenset[str]:
    """The stems that the question gives away; none if that would leave nothing to answer."""
    given = question.tagged.content - alternatives(question) if question else set()
    return frozenset(() if key.tagged.content <= given else given)


def asks_for_order(key: ParsedText, question: ParsedText | None) -> bool:
    in_question = question and _ORDER_IN_QUESTION.search(question.text.raw)
    return bool(in_question or _ORDER_IN_KEY.search(key.text.raw))


def repeats_question(value: str, model: str, question: ParsedText) -> bool:
    """Whether a value is the question's own, where the key's is another spelling of it."""
    value, model = "".join(value.split()), "".join(model.split())
    spelt = r"\s*".join(map(re.escape, value))
    asked = re.search(rf"(?<![\w./]){spelt}(?![\w/]|\.\d)", question.text.raw)
    return bool(asked) and value not in model and any(map(str.isdigit, model))


def copies_question(answer: Tagged, question: Tagged) -> bool:
    """Whether the answer opens as the question does, and has most of its words and no other."""
    given, asked = answer.content, question.content
    is_most = given <= asked and len(given) >= _COPIED * len(asked) > 0
    return is_most and answer.words[:2] == question.words[:2]
