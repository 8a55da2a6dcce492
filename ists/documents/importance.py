"""Which changes to read first: what someone must, may or pays. A rank never hides a change."""

import re
from collections.abc import Iterable, Sequence

from ists.comparison import Difference
from ists.documents.changes import OF_MEANING, UNREAD, Change
from ists.text.stems import word_set

_DUTIES = word_set(
    "must shall may cannot required require requires obliged entitled permitted permit allowed "
    "prohibited forbidden agree agrees grant grants waive waives liable liability responsible "
    "responsibility terminate indemnify warrant warranty guarantee consent license licence rights"
)
_SHARP = word_set("not n't no never without only solely exclusively unless except must shall may")
_LIMITS = _SHARP | word_set(
    "all any every some always and/or or will should can within before after"
)
_PAYMENTS = word_set(
    "pay pays paid payment payments fee fees price prices cost costs charge charges charged refund "
    "refunds invoice rent deposit interest penalty fine tax taxes $ £ € pounds dollars euros"
)
_WORD = re.compile(r"n't|and/or|[$£€]|\w+")
_FIGURE = re.compile(r"\d[\d.,]*")
_DATELINE = re.compile(
    r"(?i)\W*(?:last )?(?:updated|modified|revised|reviewed|edited|copyright|©)\b.{0,40}"
)
_WEIGHTY = ("number", "time", "negation", "opposite", "role", "certainty", "scope", "order")
_HIGH, _MEDIUM = 5, 1
_HIGHLIGHTS = 5


def binds(words: Iterable[str]) -> bool:
    """Whether any of these words, in lower case, is of a kind that binds or limits."""
    return any(word in _DUTIES or word in _LIMITS or _FIGURE.fullmatch(word) for word in words)


def importance_of(change: Change) -> str:
    weight = _weight(change)
    return "high" if weight >= _HIGH else "medium" if weight >= _MEDIUM else "low"


def highlights(changes: Sequence[Change]) -> tuple[int, ...]:
    """The positions of the weightiest, with one from any run of added or removed sentences."""
    best: dict[int, tuple[float, int]] = {}
    run = 0
    for n, change in enumerate(changes):
        run += not change.continues
        if change.kind in OF_MEANING:
            best[run] = max(best.get(run, (-1.0, 0)), (_weight(change), -n))
    ranked = sorted(best.values(), reverse=True)[:_HIGHLIGHTS]
    return tuple([-n for weight, n in ranked if weight >= min(_MEDIUM, ranked[0][0])])


def _weight(change: Change) -> float:
    if change.kind not in OF_MEANING or _DATELINE.fullmatch(change.b_text or change.a_text):
        return 0
    kinds = {difference.kind for difference in change.differences}
    old, new = _words([change.a_text]), _words([change.b_text])
    topic = 2 * bool((old | new) & _DUTIES) + 2 * bool((old | new) & _PAYMENTS)
    if change.kind != "changed":
        return 2 + topic + binds(old | new) + 2 * (UNREAD in kinds)
    if change.term:
        return 3
    if not (change.a_edits or change.b_edits):  # it moved, or what it holds besides words differs
        return topic + 5 if not kinds or any(map(_matters, change.differences)) else 0
    gone = _words([change.a_text[i:j] for i, j in change.a_edits])
    come = _words([change.b_text[i:j] for i, j in change.b_edits])
    weighty = binds(gone ^ come) or bool((gone ^ come) & _PAYMENTS)
    figure = any(map(_FIGURE.fullmatch, gone | come))
    edits = [change.a_text[i:j] for i, j in change.a_edits]
    edits += [change.b_text[i:j] for i, j in change.b_edits]
    alone = any(edit in _SHARP for edit in edits)  # one word that changes a whole sentence
    named = not kinds.isdisjoint(_WEIGHTY)
    weight = topic + max(2 * weighty + 2 * named, 4 * figure, 5 * alone)
    return 1 + (weight if (change.same_probability or 0.0) < 0.5 else weight / 2)


def _matters(difference: Difference) -> bool:
    """All but a link that came or went, or that still leads to the same site."""
    if difference.kind != "literal" or " " in difference.a_text + difference.b_text:
        return True
    old, new = (
        text.partition("://")[2].partition("/")[0]
        for text in (difference.a_text, difference.b_text)
    )
    return bool(difference.a_text and difference.b_text) and old != new


def _words(texts: list[str]) -> set[str]:
    return set(_WORD.findall(" ".join(texts).lower().replace("n’t", " n't").replace("n't", " n't")))
