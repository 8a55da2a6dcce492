"""Marking one answer against one reference."""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from math import isclose

from ists.alignment import MAX_SCORE
from ists.grading import forms
from ists.grading.points import Point, lone_value
from ists.meaning.context import CANCELLED, NUMBER, ROLE, SAME_NUMBER, UNSURE, Context
from ists.meaning.findings import rule_findings
from ists.meaning.lexicon import is_english
from ists.meaning.numbers import quantities_in
from ists.meaning.stems import word_set
from ists.meaning.words import AUXILIARY, CONTENT, NEGATOR, NUMERAL, PRONOUN, Reading, Term, alike
from ists.raw.analysis import Analysis
from ists.raw.coverage import credits
from ists.raw.language import is_foreign
from ists.raw.pieces import LONGEST_PIECE

_COVERED = 0.6  # the mean credit at which a point counts as made
_GIVEN = 0.1  # the weight of a word that the question gave away
_CONTRADICTION_COST = 0.6  # of the grade, when every sentence of the reference is contradicted
_KEYWORDS_AT_MOST = 2.0
_PRONOUNS = word_set("it they he she its")
_SURE_LINK = 0.6
_ENDINGS = word_set("ion ation ition ity ment anc enc al ness ly er est iv ic ous y ur")


@dataclass
class Marks:
    """`addressed` is the share of the reference that the answer speaks to, rightly or wrongly."""

    grade: float = 0.0
    addressed: float = 0.0
    covered: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    contradicted: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)  # points that the question had made already
    doubts: list[str] = field(default_factory=list)
    remark: str = ""  # feedback on the answer's form, in place of the usual


def mark(analysis: Analysis, points: list[Point], question: Reading | None) -> Marks:
    """The reference is A and the answer B."""
    reference, answer = analysis.a.reading, analysis.b.reading
    texts = [point.text for point in points]
    if reference.words == answer.words:
        return Marks(MAX_SCORE, 1.0, covered=texts)
    if forms.is_no_attempt(analysis.b.text.raw):
        return Marks(missing=texts, remark="Your answer does not attempt the question.")
    if forms.copies_question(answer, reference, question):
        return Marks(
            missing=texts,
            doubts=["The answer seems to repeat the question."],
            remark="Your answer repeats the question instead of answering it.",
        )
    marks = _by_verdict(analysis, texts) or _by_value(analysis, texts, question)
    marks = marks or _by_points(analysis, points, question)
    if marks.grade > _KEYWORDS_AT_MOST and forms.is_keyword_list(answer, reference, question):
        marks.grade = _KEYWORDS_AT_MOST
        marks.doubts.append("The answer is a list of keywords, not a statement.")
        marks.remark = "You list key terms, but need to say in a sentence how they are connected."
    if is_foreign(answer, analysis.b.text.tokens):
        marks.doubts.append("The answer does not look like English.")
    return marks


def _by_verdict(analysis: Analysis, texts: list[str]) -> Marks | None:
    """For a reference that is only yes, no, true or false."""
    reference = analysis.a.reading
    wanted, given = forms.verdict(reference), forms.verdict(analysis.b.reading)
    if wanted is None or len(reference.terms) > 2:
        return None
    if given is None:
        return Marks(missing=texts, doubts=["The answer does not open with a yes or a no."])
    if given == wanted:
        return Marks(MAX_SCORE, 1.0, covered=texts)
    return Marks(0.0, 1.0, contradicted=texts)


def _by_value(analysis: Analysis, texts: list[str], question: Reading | None) -> Marks | None:
    """For a reference that is one number, with its unit or what it counts: right or wrong."""
    answer = analysis.b.reading
    value = lone_value(analysis.a.reading)
    if value is None:
        return None
    asked = quantities_in(question) if question else []
    offered = quantities_in(answer)
    right = [x for x in offered if x.equals(value)]
    wrong = [x for x in offered if x not in right and not x.loose and not any(map(x.equals, asked))]
    if not right:
        near = any(isclose(x.values[0], value.values[0], rel_tol=0.01) for x in wrong)
        doubts = ["The number is close to the reference's, or has another unit."] if near else []
        if offered:
            return Marks(0.0, 1.0, contradicted=texts, doubts=doubts)
        return Marks(missing=texts, doubts=["The answer has no number."])
    if answer.word(right[0].start - 1) in ("not", "n't"):
        return Marks(0.0, 1.0, contradicted=texts)
    if wrong and ("or" in answer.words or wrong[-1].start > right[-1].start):
        return Marks(
            MAX_SCORE / 2, 1.0, covered=texts, doubts=["The answer gives several numbers."]
        )
    bare = value.unit and not right[0].unit
    return Marks(MAX_SCORE, 1.0, covered=texts, doubts=["The answer has no unit."] if bare else [])


def _by_points(analysis: Analysis, points: list[Point], question: Reading | None) -> Marks:
    reference = analysis.a.reading
    credit, guessed = _word_credits(analysis)
    weights = _word_weights(reference, question)
    if (
        analysis.b.reading.word(0) in _PRONOUNS
        and len(points) > 1
        and _is_subject(analysis, points[0])
    ):
        for i in points[0].words:
            weights[i] = _GIVEN
    denied = _contradicted(analysis, points, question)
    marks = Marks()
    earned = total = 0.0
    shares = [
        sum(credit[i] * weights[i] for i in point.words) / sum(weights[i] for i in point.words)
        for point in points
    ]
    given = [max(weights[i] for i in point.words) == _GIVEN for point in points]
    attempted = any(share >= _COVERED for share, own in zip(shares, given, strict=True) if not own)
    for point, share, is_given in zip(points, shares, given, strict=True):
        weight = sum(weights[i] for i in point.words)
        total += weight
        if is_given:
            marks.given.append(point.text)
        if point in denied:
            marks.contradicted.append(point.text)
            marks.addressed += weight
        elif share >= _COVERED or (is_given and attempted):  # "it" may stand for what was asked
            marks.covered.append(point.text)
            earned += weight * min(1.0, 1.0 if is_given else share + 0.2)
        else:
            marks.missing.append(point.text)
            earned += weight * share * 0.75
    marks.addressed = (marks.addressed + earned) / total
    spoilt = len({point.sentence for point in denied}) / len({point.sentence for point in points})
    marks.grade = MAX_SCORE * earned / total * (1 - _CONTRADICTION_COST * spoilt)
    _doubt(analysis, marks, guessed, question)
    return marks


def _is_subject(analysis: Analysis, point: Point) -> bool:
    """Whether a point only names what the reference is about, as an answer may do with "it"."""
    terms = [analysis.a.reading.terms[i] for i in point.tokens]
    return len(point.words) <= 3 and not any(
        t.flags & (PRONOUN | AUXILIARY) or t.word in _PRONOUNS for t in terms
    )


def _word_credits(analysis: Analysis) -> tuple[list[float], bool]:
    """Each reference word's credit, and whether a lone term rests on the aligner's word alone."""
    reference, answer = analysis.a.reading, analysis.b.reading
    credit = credits(analysis)
    new = [
        t for t in answer.terms if t.stem not in reference.stems and (t.flags & CONTENT or t.poles)
    ]
    for link in analysis.links:
        for i in link.a if link.confidence is not None else ():
            credit[i] *= min(1.0, (link.confidence or 0.0) / _SURE_LINK)
    supported = False
    for i, term in enumerate(reference.terms):
        if term.flags & NEGATOR and answer.flags & NEGATOR:
            credit[i] = 1.0
        elif term.flags & CONTENT and (found := _found_in(term, answer, new)):
            credit[i] = max(credit[i], found)
            supported = True
    if max(len(reference.terms), len(answer.terms)) <= LONGEST_PIECE:
        context = Context(reference, answer, tuple(analysis.links), analysis.similarity)
        for finding in rule_findings(context):
            if finding.kind in (SAME_NUMBER, CANCELLED, UNSURE):
                supported = True
                for i in finding.a:
                    credit[i] = max(credit[i], 0.7 if finding.kind == UNSURE else 1.0)
    guessed = not supported and len(reference.content) <= 2 and max(credit) > 0
    # Mitosis and meiosis look much alike to a network.
    return [min(share, 0.5) for share in credit] if guessed else credit, guessed


def _found_in(term: Term, answer: Reading, new: list[Term]) -> float:
    if term.stem in answer.stems:
        return 0.9
    if term.flags & NUMERAL:
        return 0.0
    if any(alike(term, other) or _misspelt(term.word, other.word) for other in new):
        return 0.8
    return 0.7 if any(_same_root(term, other) for other in new) else 0.0


def _same_root(x: Term, y: Term) -> bool:
    """Dense and density, or evaporates and evaporation."""
    short, long = sorted((x.stem, y.stem), key=len)
    return len(short) >= 4 and long.startswith(short) and long[len(short) :] in _ENDINGS


def _misspelt(word: str, attempt: str) -> bool:
    if len(word) < 5 or word[0] != attempt[0] or abs(len(word) - len(attempt)) > 2:
        return False
    return not is_english(attempt) and SequenceMatcher(None, word, attempt).ratio() >= 0.8


def _word_weights(reference: Reading, question: Reading | None) -> list[float]:
    given = question.content - forms.alternatives(question) if question else set()
    if reference.content <= given:
        given = set()
    repeats = Counter(term.stem for term in reference.terms)
    return [
        _GIVEN
        if term.stem in given
        else (2.0 if term.flags & (NEGATOR | NUMERAL) else 1.0) / repeats[term.stem] ** 0.5
        for term in reference.terms
    ]


def _contradicted(analysis: Analysis, points: list[Point], question: Reading | None) -> list[Point]:
    reference = analysis.a.reading
    denied: set[int] = set()
    for difference in analysis.differences:
        content = [i for i in difference.a if reference.terms[i].flags & (CONTENT | NEGATOR)]
        whole = difference.kind in (ROLE, NUMBER)
        denied.update(content if whole else content[-1:] or difference.a)
    wanted, given = forms.verdict(reference), forms.verdict(analysis.b.reading)
    if None not in (wanted, given) and wanted != given:
        denied.add(0)
    choices = forms.alternatives(question) if question else set()
    right, chosen = choices & reference.content, choices & analysis.b.reading.content
    if right and chosen and right.isdisjoint(chosen):
        denied.update(i for i, term in enumerate(reference.terms) if term.stem in right)
    return [point for point in points if not denied.isdisjoint(point.tokens)]


def _doubt(analysis: Analysis, marks: Marks, guessed: bool, question: Reading | None) -> None:
    reference, answer = analysis.a.reading, analysis.b.reading
    own_words = answer.content - reference.content - (question.content if question else set())
    if marks.contradicted:
        marks.doubts.append("The answer seems to contradict the reference.")
    elif guessed:
        marks.doubts.append("The answer uses another term, which may or may not mean the same.")
    elif marks.missing and len(own_words) >= 2 and analysis.similarity >= 2:
        marks.doubts.append("The answer may make the missing points in other words.")
    elif marks.missing and marks.covered and not question and len(answer.content) <= 2:
        marks.doubts.append("The answer is very short, and may be all that the question asked for.")
    elif marks.grade >= 3 and bool(answer.flags & NEGATOR) != bool(reference.flags & NEGATOR):
        marks.doubts.append("Only one of the answer and the reference has a negation.")
    elif marks.grade >= 3 and "or" in answer.words and own_words and len(reference.content) <= 2:
        marks.doubts.append("The answer offers alternatives.")
