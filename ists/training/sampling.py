"""Pairs for the teacher to label, drawn from the families of text and from the corpora."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import ceil
from typing import Annotated, NamedTuple

import numpy as np

from ists.study.corpus import sentence_key
from ists.training.examples import Example, sample
from ists.training.gathering import QUIZ, TextFamily
from ists.training.judged import written_examples
from ists.training.mixture import Corpora

_DRAWS = 1_500_000
# Marks matter most on answers, and little elsewhere.
_ANSWER, _NO_ANSWER = 2.0, 0.15
_SMALL_WORDS = [
    words.split("/")
    for words in (
        "must/shall/should/may/can/will/might/could/must not/need not",
        "all/some/most/any/no/each/every/several/few/both",
        "and/or/but/and/or",
        "if/unless/when/although/because/until/only if",
        "before/after/during/until/by/within",
        "we/you/they/he/she/I",
        "our/your/their/his/her/my",
        "us/you/them/him/me",
        "always/usually/sometimes/rarely/never/often",
        "from/to/for/with/without/by/against",
        "is/was/will be/is not/may be",
        "are/were/will be/are not/may be",
        "more/less/fewer",
        "above/below/over/under/about/at least/at most/up to",
        "the/a/this/that/any/each",
    )
]
_HEDGES = (
    *("not", "never", "only", "also", "probably", "usually", "still", "now", "simply"),
    *("allegedly", "no longer", "just", "try to", "actually"),
)
_OPENINGS = (
    *("Sure!", "Thanks for asking.", "Good question!", "According to the documentation,", "Note:"),
    *("Based on the provided context,", "In short,", "Please note that", "I think", "Well,"),
)
_AUXILIARY = re.compile("is|are|was|were|will|can|may|must|should|shall|has|have|had|does|did|do")
_BEFORE_NOUN = re.compile("the|a|of|to|and|from|by", re.I)
_OPENS_PHRASE = re.compile(
    "and|or|but|if|unless|in|on|for|with|per|at|after|before|when|that|which|because|except"
)


class DrawnPair(NamedTuple):
    a: Annotated[str, "The first text; in a table, with spaces between its tokens."]
    b: Annotated[str, "The same for the second text."]
    context: Annotated[str | None, "The question or heading that both stand under."] = None
    mark_weight: Annotated[float, "The weight of its marks in a student's loss."] = _NO_ANSWER
    link_weight: Annotated[float, "The same for its links and chunks."] = 1.0


def drawn_pairs(
    families: Sequence[TextFamily], effort: float, rng: random.Random
) -> list[DrawnPair]:
    """Answers to quizzes, paragraphs, neighbouring sentences, and two texts of one family."""
    prose = [x for x in families if x.source != QUIZ]
    quizzes = [x for x in families if x.source == QUIZ]
    count = ceil(_DRAWS * effort)
    weights = [{"written": 16, "translation": 2.2}.get(x.source, 1) for x in prose]
    asked = list(accumulate(map(_quiz_weight, quizzes)))
    pairs = []
    for n in rng.choices(range(len(prose)), weights, k=count):
        how, family = rng.random(), prose[n]
        if how < 0.27:
            pairs.append(_answered(rng.choices(quizzes, cum_weights=asked)[0], rng))
        elif how < 0.36 and family.source not in ("task", "inference"):
            run = prose[n : n + rng.choice((2, 2, 2, 3, 3, 4))]
            pairs.append(DrawnPair(*_paragraphs(run, rng), link_weight=0.5))
        elif how < 0.375:
            other = prose[(n - rng.choice((1, 1, 2, 5000))) % len(prose)]
            pairs.append(DrawnPair(family.texts[0], other.texts[0], mark_weight=0.3))
        else:
            context = family.context if rng.random() < 0.6 else None
            pairs.append(DrawnPair(*_of_family(family, rng), context))
    return [pair for pair in dict.fromkeys(pairs) if pair.a != pair.b]


def corpus_pairs(
    corpora: Corpora, examples: Iterable[Example], effort: float, rng: random.Random
) -> list[DrawnPair]:
    """The labelled pairs without their labels, and new pairs of the task's own sentences."""
    pairs = [DrawnPair(pair.a.text, pair.b.text) for pair in corpora.scored]
    judged = corpora.pairs_of("entailment", "paws", "summedits", "demetr")
    pairs += [DrawnPair(pair.a, pair.b, pair.context) for pair in judged]
    gold, scored = (
        [side.text for pair in part for side in (pair.a, pair.b)]
        for part in (corpora.gold, corpora.scored)
    )
    pairs += [*_neighbours(gold + scored, 7), *_neighbours(gold, 36)]
    pairs = sample(pairs, len(pairs) * effort, rng)
    public = [x for x in examples if not x.source.startswith("written")]
    pairs += [
        DrawnPair(x.a.text, x.b.text, x.context, _NO_ANSWER if x.mark is None else _ANSWER)
        for x in (*public, *written_examples(effort, rng))
    ]
    pairs = list(dict.fromkeys(pairs))
    return pairs + [pair for pair in pairs if pair.mark_weight == _ANSWER]


def gold_pairs(corpora: Corpora, effort: float) -> list[DrawnPair]:
    pairs = [DrawnPair(pair.a.text, pair.b.text, link_weight=2.0) for pair in corpora.gold]
    return pairs * ceil(12 * effort)


def _neighbours(sentences: Iterable[str], count: int) -> Iterator[DrawnPair]:
    """Each sentence with those that have the most words in common with it."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = list({sentence_key(text): text for text in sentences}.values())
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    for n, text in enumerate(texts):
        for m in np.argsort(-(vectors @ vectors[n].toarray()[0]), kind="stable")[:count]:
            if m != n:
                yield DrawnPair(min(text, texts[m]), max(text, texts[m]), link_weight=2.0)


def _quiz_weight(quiz: TextFamily) -> int:
    answers = len(quiz.answers)
    return min(answers + 1, 150) * ((5 if answers < 30 else 12) if quiz.marked else 1)


def _of_family(family: TextFamily, rng: random.Random, kind: str = "") -> tuple[str, str]:
    kinds = {"alike": 0.3, "refilled": 0.38, "changed": 0.12, "perturbed": 0.2}
    texts, kind = family.texts, kind or rng.choices(list(kinds), list(kinds.values()))[0]
    a = rng.choice(texts[: rng.choice((1, 2, len(texts)))])  # the first texts are people's
    if kind == "alike" and len(set(texts)) > 1:
        return a, rng.choice([text for text in texts if text != a])
    if kind == "changed" and family.changed:
        return a, rng.choice(family.changed)
    if kind != "perturbed" and family.refilled:
        number, b = rng.choice(family.refilled)
        return texts[number] if rng.random() < 0.5 else a, b
    return a, perturbed(a if rng.random() < 0.55 else rng.choice(texts), rng)


def _paragraphs(run: Sequence[TextFamily], rng: random.Random) -> tuple[str, str]:
    """Neighbours in reading order, most of them kept or reworded."""
    kept = rng.choice((0.0, 0.5, 1.0))
    pairs = [
        (x.texts[0], x.texts[0])
        if rng.random() < kept or len(set(x.texts)) < 2
        else _of_family(x, rng, "alike")
        for x in run
    ]
    n, how = rng.randrange(len(run)), rng.random()
    if how < 0.62 or kept == 1:
        pairs[n] = _of_family(run[n], rng)
    a, b = map(list, zip(*pairs, strict=True))
    if how > 0.92:
        del b[n]
    elif how > 0.82:
        rng.shuffle(b)
    return " ".join(a), " ".join(b)


def _answered(quiz: TextFamily, rng: random.Random) -> DrawnPair:
    reference, answers = quiz.texts[0], quiz.answers or quiz.texts
    answer, how = rng.choice(answers), rng.random()
    if how < 0.1 and quiz.refilled:
        answer = rng.choice(quiz.refilled)[1]
    elif how < 0.22:
        answer = perturbed(rng.choice([answer, reference]), rng)
    elif how < 0.27:
        answer += rng.choice([" ", " and ", " or ", ", "]) + rng.choice(answers)
    elif how < (0.55 if quiz.marked else 0.35):
        reference = rng.choice(answers)
    answer = answer.lower().rstrip(".") if rng.random() < 0.25 else answer
    return DrawnPair(answer, reference, quiz.context if rng.random() < 0.85 else None, _ANSWER, 0.7)


def perturbed(text: str, rng: random.Random) -> str:
    """One edit that needs no parser. It may or may not change the meaning."""
    stop = text[-1:] if text.endswith((".", "?", "!")) else ""
    words, how = text.removesuffix(stop).split(), rng.random()
    if len(words) < 3:
        framed = [frame.format(text) for frame in ("not {}", "the {}", "It is {}.")]
        return rng.choice([text.lower(), text.title(), _mistyped(text, rng), *framed])
    long = rng.choice([n for n, word in enumerate(words) if len(word) > 3] or [0])
    small = [(n, x) for n, word in enumerate(words) for x in _SMALL_WORDS if word.lower() in x]
    if how < 0.2 and small:
        n, others = rng.choice(small)
        new = rng.choice([word for word in others if word != words[n].lower()])
        words[n] = new if n else new.capitalize()
    elif how < 0.42:
        _swap_two(words, rng)
    elif how < 0.54:
        del words[long]
    elif how < 0.68:
        _drop_phrase(words, rng)
    elif how < 0.77:
        verbs = [n + 1 for n, word in enumerate(words) if _AUXILIARY.fullmatch(word)]
        words.insert(rng.choice(verbs or range(len(words))), rng.choice(_HEDGES))
    elif how < 0.8 and _AUXILIARY.fullmatch(words[1]):
        words[:2], stop = [words[1].capitalize(), words[0].lower()], "?"
    elif how < 0.86 and ", " in " ".join(words):
        first, _, second = " ".join(words).partition(", ")
        words = [second[:1].upper() + second[1:], first[:1].lower() + first[1:]]
    elif how < 0.94:
        words[long] = _mistyped(words[long], rng)
    else:
        words.insert(0, rng.choice(_OPENINGS))
    return " ".join(words) + stop


def _swap_two(words: list[str], rng: random.Random) -> None:
    """Names and numbers, or else likely nouns. Their punctuation stays where it is."""
    later = range(1, len(words))
    pool = [n for n in later if not words[n].islower()]
    if len(pool) < 2 or rng.random() > 0.6:
        pool = [n for n in later if len(words[n]) > 3 and _BEFORE_NOUN.fullmatch(words[n - 1])]
    i, j = rng.sample(pool if len(pool) > 1 else range(len(words)), 2)
    x, y = words[i].rstrip(",;:."), words[j].rstrip(",;:.")
    words[i], words[j] = y + words[i][len(x) :], x + words[j][len(y) :]


def _drop_phrase(words: list[str], rng: random.Random) -> None:
    later = range(3, len(words))
    cuts = [n for n in later if words[n - 1].endswith(",") or _OPENS_PHRASE.fullmatch(words[n])]
    start = rng.choice(cuts or range(1, len(words)))
    del words[start : rng.choice([n for n in cuts if n > start] + [len(words)])]
    words[-1] = words[-1].rstrip(",")


def _mistyped(word: str, rng: random.Random) -> str:
    n = rng.randrange(max(len(word), 1))
    before, letter, after = word[:n], word[n : n + 1], word[n + 1 :]
    new = rng.choice("0123456789" if letter.isdigit() else "aeioulnrst")
    return before + rng.choice([new + after, after, after[:1] + letter + after[1:]]) or word
