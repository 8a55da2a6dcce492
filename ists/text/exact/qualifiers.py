"""The words around a number that change what it says: at most, per month, rose by."""

from ists.text.exact.units import Units, unit_at, units_spelt
from ists.text.numerals import Atoms
from ists.text.word_lists import stem, word_set


def _phrases(listed: dict[str, str]) -> dict[tuple[str, ...], str]:
    return {
        tuple(phrase.split()): sign
        for sign, joined in listed.items()
        for phrase in joined.split(", ")
    }


BOUNDS_BEFORE = _phrases(
    {
        "≤": "at most, no more than, not more than, up to, a maximum of, no greater than, "
        "no longer than, no higher than, not exceeding, not over, < =, <=, ≤",
        "≥": "at least, no less than, not less than, no fewer than, not fewer than, a minimum of, "
        "no lower than, not under, > =, >=, ≥",
        "<": "less than, fewer than, lower than, under, below, <",
        ">": "more than, greater than, higher than, over, above, in excess of, upwards of, >",
        "~": "about, around, approximately, approx, roughly, circa, ~, ≈",
    }
)
BOUNDS_AFTER = _phrases(
    {
        "≤": "or less, or fewer, or under, or below, or lower, and under, at most",
        "≥": "or more, or over, or above, or higher, or greater, and over, and above, at least",
    }
)
_CHANGE_WORDS = word_set(
    "rise fall increase decrease grow drop climb decline jump cut raise reduce lower shrink soar "
    "surge plunge slip expand extend shorten improve change up down"
)
_CHANGES = frozenset(map(stem, _CHANGE_WORDS))
_COMPARING = word_set("warmer hotter colder cooler higher lower above below more less")
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "fortnightly": "fortnight"}
_PERIODS |= {"monthly": "month", "yearly": "year", "annually": "year"}
_HOW_OFTEN = word_set("once twice thrice times")
_TIMES = word_set("second minute hour day week fortnight month year")


def bound_of(words: list[str], first: int, end: int, done: int) -> tuple[str, int, int]:
    """The bound on the number from `first` to `end`, and where the two start and end together."""
    for start in range(max(done, first - 3), first):
        phrase = tuple(words[start:first])
        # "Went up to 5" tells where it went.
        if phrase in BOUNDS_BEFORE and not (phrase[0] == "up" and _moves(words[start - 1])):
            return BOUNDS_BEFORE[phrase], start, end
    if (sign := BOUNDS_AFTER.get((words[end], words[end + 1]))) and words[end + 2] != "than":
        return sign, first, end + 2
    return "", first, end


def _moves(word: str) -> bool:
    return stem(word) in _CHANGES or stem(word) == stem("go")


def step_before(words: list[str], first: int, after_from: bool) -> str:
    """Whether a number is the start, the end or the size of a change: from, to or by."""
    word = words[first - 1]
    if word not in ("by", "to", "from"):
        return ""
    near = words[max(0, first - 5) : first - 1]
    return word if after_from or any(stem(other) in _CHANGES for other in near) else ""


def is_change(words: list[str], first: int, end: int) -> bool:
    """Whether a number is the size of a change: by 10 °C, a rise of 10 °C, 10 °C warmer."""
    before = words[first - 1]
    if before == "by" or words[end] in _COMPARING or stem(words[end]) in _CHANGES:
        return True
    noun = words[first - 2] if before in ("of", "is", "was") else before
    return stem(noun) in _CHANGES or noun == "difference"


def asks_for_change(question: str) -> bool:
    """As in "By how much did it rise?"."""
    words = question.lower().replace("?", " ").split()
    changes = any(stem(word) in _CHANGES or word in (*_COMPARING, "difference") for word in words)
    return changes and "to" not in (words[0], words[-1])


def rate_at(atoms: Atoms, end: int, counted: bool) -> tuple[Units, int, int] | None:
    """The "per day" after a unit, or after the thing `counted`; with where it starts and ends."""
    words = atoms.words
    for at in (end, end + 1) if counted and words[end].isalpha() else (end,):
        word = words[at]
        if word in _PERIODS and (at > end or not counted or words[at - 1] in _HOW_OFTEN):
            return units_spelt(_PERIODS[word]), at, at + 1
        is_each = word in ("a", "an", "each", "every") and words[at + 1] in _TIMES
        if is_each or word in ("per", "/"):
            units, stop = unit_at(atoms, at + 1)
            if units and units[0].name[0] != "[":
                return units, at, stop
    return None
