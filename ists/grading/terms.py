"""A reference that is a name or a term: is it in the answer, and does the student stand by it?"""

from ists.grading.credit import roots
from ists.grading.gathering import Written
from ists.grading.points import verbs_in
from ists.grading.records import CONTRADICTED, COVERED, MISSING, Ruling
from ists.grading.spelling import aliases, is_near, is_other_term, is_slip
from ists.meaning.word_lists import is_english
from ists.meaning.words import (
    AUXILIARY,
    CONTENT,
    COORDINATOR,
    NEGATOR,
    PUNCTUATION,
    SUBORDINATOR,
    Reading,
    Term,
    alike,
)
from ists.text.stems import word_set

_LONGEST_TERM = 4
_ARTICLES = word_set("a an the")
_TURNS = word_set("but however actually really instead although though yet")
_REPORTING = word_set(
    "think thinks thought say says said believe believes assume expect guess seem"
)
_MOST_BESIDE = 8  # words of its own with which an answer is still plainly about the term


def term_ruling(
    reference: Written, answer: Written, question: Reading | None, among: bool
) -> Ruling | None:
    reading = reference.reading
    wanted = [reading.terms[i] for i in _kept(reading)]
    statement = next(verbs_in(reading, range(len(reading.terms))), None) is not None
    if (
        not reading.content
        or len(wanted) > _LONGEST_TERM
        or reading.flags & (NEGATOR | COORDINATOR)
    ):
        return None
    name = " ".join(term.word for term in wanted)
    capitals = [token for token in reference.text.tokens if token[0].isupper()]
    is_name = len(capitals) >= sum(bool(term.flags & CONTENT) for term in wanted) and (
        len(capitals) > 1 or not is_english(capitals[0].lower())
    )
    if statement and not is_name:
        return None
    known = reading.content | (question.content if question else set())
    if place := _place(wanted, answer.reading):
        return stood_by(answer, place, known, is_name, among)
    if is_name and (other := _other_name(name, wanted, answer.reading, known)):
        found = stood_by(answer, other, known, is_name, among)
        doubt = found.doubt or "The answer has another form of the name."
        return Ruling(found.state, found.spans, doubt)
    new = [t for t in answer.reading.terms if t.flags & CONTENT and t.stem not in known]
    lacking = [term for term in wanted if term.stem not in answer.reading.stems]
    if not among and any(_is_lookalike(term, other) for term in lacking for other in new[:20]):
        return Ruling(CONTRADICTED)
    if is_name:
        doubt = "The answer lacks the name, and may have another for it."
        return Ruling(MISSING, doubt="" if among or aliases(name) else doubt)
    return None


def stood_by(answer: Written, place: range, known: set[str], is_name: bool, among: bool) -> Ruling:
    """The right thing is at `place`. It may still be denied, disowned or one guess of several."""
    reading, tokens = answer.reading, answer.text.tokens
    terms, words = reading.terms, reading.words
    spans = ((answer.text.spans[place[0]][0], answer.text.spans[place[-1]][1]),)
    new = [
        i
        for i, term in enumerate(terms)
        if term.flags & CONTENT and term.stem not in known and i not in place
    ]
    if is_denied(reading, place):
        return Ruling(CONTRADICTED, spans, "The answer seems to deny what is expected.")
    rivals = [i for i in new if not is_name or (tokens[i][0].isupper() and i > 0)]
    turn = next((i for i in range(place.stop, len(words)) if words[i] in _TURNS), len(words))
    reported = not _REPORTING.isdisjoint(words[: place.start])
    corrected = reported or not {"actually", "really", "instead"}.isdisjoint(words[turn:])
    later = terms[turn : rivals[-1]] if rivals else []
    if corrected and later and not any(term.flags & NEGATOR for term in later):
        return Ruling(CONTRADICTED, spans, "The answer has what is expected, then drops it.")
    if among:
        return Ruling(COVERED, spans)
    before = [word for word in words[: place.start] if word not in _ARTICLES][-1:]
    after = [word for word in words[place.stop :] if word != ","][:1]
    pauses = sum(bool(term.flags & COORDINATOR) for term in terms)
    listed = pauses >= 2 and 2 <= len(new) <= 2 * pauses and not reading.flags & AUXILIARY
    if new and ({"or", "/"} & {*before, *after} or (listed and not reading.flags & NEGATOR)):
        remark = "Your answer offers several possibilities. Give just one."
        return Ruling(MISSING, spans, "The answer offers alternatives.", remark)
    others = [i for i in rivals if is_name and not is_denied(reading, range(i, i + 1))]
    beside = not reading.flags & (AUXILIARY | SUBORDINATOR) and len(terms) <= len(place) + 3
    if others or len(new) > _MOST_BESIDE or (new and beside and not reading.flags & NEGATOR):
        return Ruling(COVERED, spans, "The answer has what is expected, among other things.")
    return Ruling(COVERED, spans)


def is_denied(reading: Reading, place: range) -> bool:
    """ "Not Sydney", or "Sydney is not the capital"."""
    terms = reading.terms
    for term in reversed(terms[max(0, place.start - 4) : place.start]):
        if term.flags & (PUNCTUATION | SUBORDINATOR) or term.word in ("but", "and", "it", "its"):
            break
        if term.flags & NEGATOR:
            return "only" not in reading.words[max(0, place.start - 4) : place.start]
    following = [reading.word(place.stop), reading.word(place.stop + 1)]
    return following[0] in ("is", "was", "are") and following[1] in ("not", "n't", "wrong")


def _kept(reading: Reading) -> list[int]:
    return [
        i
        for i, term in enumerate(reading.terms)
        if not term.flags & PUNCTUATION and term.word not in _ARTICLES
    ]


def _place(wanted: list[Term], answer: Reading) -> range | None:
    """Where the answer last has these words in a row."""
    kept = _kept(answer)
    for n in reversed(range(len(kept) - len(wanted) + 1)):
        own = kept[n : n + len(wanted)]
        pairs = zip(wanted, (answer.terms[i] for i in own), strict=True)
        if all(x.stem == y.stem or is_slip(x.word, y.word) for x, y in pairs):
            return range(own[0], own[-1] + 1)
    return None


def _other_name(name: str, wanted: list[Term], answer: Reading, known: set[str]) -> range | None:
    """A known alias, the initials, or a surname on its own."""
    initials = "".join(term.word[0] for term in wanted if term.flags & CONTENT)
    for other in sorted({*aliases(name), initials if len(initials) > 1 else name} - {name}):
        words = [word for word in other.split() if word not in _ARTICLES]
        size = len(words)
        for i in range(len(answer.words) - size + 1):
            if [word.replace(".", "") for word in answer.words[i : i + size]] == words:
                neighbours = answer.terms[max(0, i - 1) : i + size + 1]
                if size > 1 or sum(bool(t.flags & CONTENT) for t in neighbours) <= 1:
                    return range(i, i + size)
    alone = answer.content <= known and not is_english(wanted[-1].word) and not aliases(name)
    return _place(wanted[-1:], answer) if alone else None


def _is_lookalike(term: Term, other: Term) -> bool:
    related = not {term.stem, *roots(term.stem)}.isdisjoint({other.stem, *roots(other.stem)})
    if is_other_term(term.word, other.word):
        return True
    near = is_near(term.word, other.word) and not is_slip(term.word, other.word)
    return near and not related and not alike(term, other)
