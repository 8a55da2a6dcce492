"""What the model finds of a statement in an answer. Nothing here is weighed."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, replace
from math import fsum

from ists.alignment import MAX_SCORE, Alignment, Chunk, Sentence
from ists.comparing.analysis import Analysis, Side
from ists.comparing.coverage import counted_positions
from ists.comparison import Span
from ists.grading import forms
from ists.grading.credit import STATED, WordCredit, is_name, word_credits
from ists.grading.points import SUBJECTS, sentences_of, verbs_in
from ists.meaning.findings import differences
from ists.meaning.word_lists import is_verb
from ists.meaning.words import CONTENT, NEGATOR, NUMERAL, Reading

_CONTRADICTING = ("negation", "opposite", "number", "role")
_LONGEST_FOR_RULES = 600  # tokens of a pair


@dataclass(frozen=True, slots=True)
class Judged:
    """From a model that knows entailment. The first three are the answer's, of the statement."""

    entails: float
    contradicts: float
    accepted: float  # the chance that a teacher accepts it
    entailed: float  # that the statement entails the answer
    cosine: float


@dataclass(frozen=True, slots=True)
class Evidence:
    """Shares are from 0 to 1. Asked words are the statement's, less those the question gave."""

    similarity: float
    credit: float  # the mean credit of the asked words
    credit_of_all: float
    together: float  # the most of the statement's words that one sentence of the answer has
    replaced: float  # asked words in whose place the answer has another
    on_topic: float  # of the answer's words, those that say a word of the statement
    contradicted: bool  # by a negation, an opposite, a number, a name, roles or the other choice
    negation_differs: bool
    keywords: bool  # the answer is a bare list of terms
    words: int  # content words of the statement
    answer_words: int
    judged: Judged | None
    spans: tuple[Span, ...]  # of the answer, that speak to the statement
    lacking: tuple[str, ...]  # the runs of asked words that were not found
    clashes: tuple[tuple[str, str, str], ...]  # kind, the statement's words, the answer's

    @property
    def scattered(self) -> bool:
        """The words are all there, but in different sentences, so they may say something else."""
        return not self.lacking and self.together < self.credit_of_all - 0.1

    @property
    def closeness(self) -> float:
        """The credit, had the answer the statement's number or name in place of its own."""
        swapped = any(kind in ("number", "name") for kind, _, _ in self.clashes)
        return min(1.0, self.credit_of_all + swapped / self.words)

    @property
    def complete(self) -> bool:
        return not (self.lacking or self.scattered or self.contradicted or self.negation_differs)


def evidence_in(
    analysis: Analysis, question: Reading | None, offset: int = 0, shared: Set[str] = frozenset()
) -> Evidence:
    """The statement is A. B is the answer, or the part of it that starts at `offset`.

    `shared` stems, which several points of a rubric have, count as given by the question.
    """
    analysis = _with_plain_differences(analysis) if analysis.judgement else analysis
    reference, answer = analysis.a.reading, analysis.b.reading
    found = word_credits(analysis)
    counted = counted_positions(reference) or list(range(len(found)))
    counted = [i for i in counted if not reference.terms[i].flags & NEGATOR] or counted
    for i in counted:
        if (
            is_name(analysis.a, i)
            and not found[i].places
            and not _number_agrees(analysis, found, i)
        ):
            found[i] = found[i]._replace(credit=0.0)
    given = forms.given_by(question, reference) | shared
    implied = _implied_subject(analysis, found)
    counted = [i for i in counted if i not in implied] or counted
    asked = [i for i in counted if reference.terms[i].stem not in given] or counted
    lacking = [i for i in asked if found[i].credit < STATED]
    said = {j for i in counted for j in found[i].places}
    own = {j for j, term in enumerate(answer.terms) if term.flags & CONTENT}
    echoed = {j for j in own if question and answer.terms[j].stem in question.content}
    new = own - said - echoed
    clashes = [
        (each.kind, _quoted(analysis.a, each.a), _quoted(analysis.b, each.b))
        for each in analysis.differences
        if each.kind in _CONTRADICTING
    ]
    names = [j for j in sorted(new) if is_name(analysis.b, j) and not _is_number(analysis.b, j)]
    if len(lacking) == len(names) == 1 and is_name(analysis.a, lacking[0]) and not clashes:
        wanted, other = analysis.a.text.tokens[lacking[0]], analysis.b.text.tokens[names[0]]
        clashes += [] if _is_number(analysis.a, lacking[0]) else [("name", wanted, other)]
    opposed = [j for each in analysis.differences if each.kind in _CONTRADICTING for j in each.b]
    stated = (found[i] for i in counted if found[i].credit >= STATED)
    supporting = {j for word in stated for j in word.places or word.partners}
    return Evidence(
        similarity=analysis.similarity / MAX_SCORE,
        credit=fsum(found[i].credit for i in asked) / len(asked),
        credit_of_all=fsum(found[i].credit for i in counted) / len(counted),
        together=_together(analysis.b, [found[i] for i in counted]),
        replaced=sum(not new.isdisjoint(found[i].partners) for i in lacking) / len(asked),
        on_topic=len(own & said) / max(1, len(own)),
        contradicted=bool(clashes) or forms.chooses_otherwise(answer, reference, question),
        negation_differs=bool(answer.flags & NEGATOR) != bool(reference.flags & NEGATOR),
        keywords=len(said) > 2 and forms.is_keyword_list(answer, reference, question),
        words=len(counted),
        answer_words=len(own),
        judged=_judged(analysis),
        spans=tuple(
            (start + offset, end + offset)
            for start, end in _runs(analysis.b, sorted({*supporting, *opposed}))
        ),
        lacking=tuple(analysis.a.text.raw[slice(*run)] for run in _runs(analysis.a, lacking)),
        clashes=tuple(clashes),
    )


def _with_plain_differences(analysis: Analysis) -> Analysis:
    """Only those that rules find. `deep` takes much of a right answer's rewording for a change."""
    a, b = (
        Sentence(side.text.tokens, tuple(Chunk(each.start, each.stop) for each in side.chunks))
        for side in (analysis.a, analysis.b)
    )
    if len(a.tokens) + len(b.tokens) > _LONGEST_FOR_RULES:
        return analysis._replace(differences=[])
    links = [replace(x, relation="SIMI") if x.relation == "OPPO" else x for x in analysis.links]
    return analysis._replace(differences=list(differences(Alignment("", a, b, tuple(links)))))


def _judged(analysis: Analysis) -> Judged | None:
    if analysis.judgement is None:
        return None
    statement, answer = analysis.judgement.a, analysis.judgement.b
    cosine = fsum(x * y for x, y in zip(statement.vector, answer.vector, strict=False))
    return Judged(answer.entails, answer.contradicts, answer.answers, statement.entails, cosine)


def _number_agrees(analysis: Analysis, found: list[WordCredit], i: int) -> bool:
    """As 9 does with "nine"."""
    return _is_number(analysis.a, i) and any(_is_number(analysis.b, j) for j in found[i].partners)


def _is_number(side: Side, i: int) -> bool:
    return bool(side.reading.terms[i].flags & NUMERAL)


def _implied_subject(analysis: Analysis, found: list[WordCredit]) -> set[int]:
    """The statement's subject, where the answer says "it" or begins at the verb."""
    reference, answer = analysis.a.reading, analysis.b.reading
    verb = next(verbs_in(reference, range(min(7, len(found)))), 0)
    opens = any(word in SUBJECTS - {"i", "you", "we", "there"} for word in answer.words[:2])
    if not (opens or is_verb(answer.word(0))):
        return set()
    return {i for i in range(verb) if not found[i].places}


def _together(answer: Side, words: list[WordCredit]) -> float:
    """A sentence that opens with "it" or "they" goes on from the one before."""
    number = 0
    sentence_of: dict[int, int] = {}
    for sentence in sentences_of(answer.text, answer.reading):
        number += answer.reading.words[sentence.start] not in SUBJECTS
        sentence_of |= dict.fromkeys(sentence, number)
    counts: Counter[int] = Counter()
    for word in words:
        if word.credit >= STATED:
            counts.update({sentence_of[j] for j in word.places or word.partners})
    return max(counts.values(), default=0) / len(words)


def _runs(side: Side, positions: list[int]) -> list[Span]:
    """The spans of these tokens, joined where only small words part them."""
    terms, spans = side.reading.terms, side.text.spans
    runs: list[Span] = []
    for before, i in zip([-1, *positions], positions, strict=False):
        if runs and i - before <= 3 and not any(t.flags & CONTENT for t in terms[before + 1 : i]):
            runs[-1] = (runs[-1][0], spans[i][1])
        else:
            runs.append(spans[i])
    return runs


def _quoted(side: Side, positions: tuple[int, ...]) -> str:
    return side.text.between(min(positions), max(positions)) if positions else ""
