"""Dates, days and times of day, however they are spelt: 3 March 2020, 2020-03-03, half past seven.

`read_dates(text)` finds them, and `x.equals(y)` compares two. A year by itself is a quantity.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ists.text.numerals import Atoms, numeral_at
from ists.text.word_lists import word_set

DATE, WEEKDAY, RELATIVE, CLOCK = "date", "weekday", "relative", "clock"

_YEAR = "january february march april may june july august september october november december"
_WEEK = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = {w: n for n, name in enumerate(_YEAR.split(), 1) for w in (name, name[:3])} | {"sept": 9}
_WEEKDAYS = {w: n for n, name in enumerate(_WEEK.split()) for w in (name, name[:3], f"{name}s")}
_WEEKDAYS |= {"tues": 1, "thur": 3, "thurs": 3}
_RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
DATE_WORDS = frozenset({*_MONTHS, *_WEEKDAYS, *_RELATIVE, *_NAMED_HOURS})

# These are verbs or names too, and are dates only where the words around them say so.
_VERBS = word_set("may march mar sat sun wed")
_DOUBTFUL = _VERBS | word_set("april june august jan mon")
_BEFORE = word_set(
    "in on of last next this since until till by from to through early mid late every before after"
)
_AFTER_VERB = word_set("be have not i we you he she it they also")
_MORNING = ("am", "a.m", "a . m", "in the morning", "midnight")
_AFTERNOON = ("pm", "p.m", "p . m", "in the afternoon", "in the evening", "noon")
_HALVES = {tuple(half.split()): 12 * (half in _AFTERNOON) for half in (*_MORNING, *_AFTERNOON)}
_CLOCK_WORDS = {half[-1] for half in _HALVES} | {"o'clock", "past", "h"}
_AT = ("at", "until", "till")
_IN_DIGITS = re.compile(r"([0-9]{1,4})([-/.])([0-9]{1,2})\2([0-9]{1,4})")
_ON_A_CLOCK = re.compile(r"([0-9]{1,2})([:.])([0-5][0-9])(?::([0-5][0-9]))?")
_HOUR = 3600

Fields = tuple[int | None, ...]


@dataclass(frozen=True, slots=True)
class Moment:
    """A date or a time, at tokens `start` up to `end`."""

    start: int
    end: int
    kind: str
    # A date is (year, month, day), with None for what is not given, and a time is (seconds,).
    # "03/04/2020" and "7:30" have two readings.
    readings: tuple[Fields, ...]

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def equals(self, other: "Moment") -> bool:
        """Whether they can be one moment: "3 March" equals "3 March 2020"."""
        return any(
            all(x == y or x is None or y is None for x, y in zip(*pair, strict=True))
            for pair in self._against(other)
        )

    def is_same(self, other: "Moment") -> bool:
        """Whether they are two spellings of one moment, and neither tells more."""
        return any(mine == theirs for mine, theirs in self._against(other))

    def _against(self, other: "Moment") -> list[tuple[Fields, Fields]]:
        if self.kind != other.kind:
            return []
        if len(self.readings) == len(other.readings):  # both are read in the same way
            return list(zip(self.readings, other.readings, strict=True))
        return [(mine, theirs) for mine in self.readings for theirs in other.readings]

    def like(self, number: float) -> "Moment | None":
        """A bare number as the year, day or hour that it would be in this one's place."""
        if number % 1 or number < 0:
            return None
        whole, readings = int(number), self.readings
        if self.kind == CLOCK and whole <= 24:
            readings = _hours(whole, 0)
        elif self.kind == DATE and whole >= 1000 and readings[0][0]:
            readings = ((whole, None, None),)
        elif self.kind == DATE and whole <= 31 and readings[0][2]:
            readings = ((None, None, whole),)
        else:
            return None
        return Moment(self.start, self.end, self.kind, readings)


_Parsed = tuple[int, int, str, tuple[Fields, ...]]  # as in a Moment, but counted in atoms


def read_dates(text: str | Sequence[str]) -> list[Moment]:
    """Every date, day and time of day in a text, or in its tokens, in order."""
    return dates_among(Atoms(text))[0]


def dates_among(atoms: Atoms) -> tuple[list[Moment], set[int]]:
    """The moments, and the atoms that they take up."""
    named = [n for n, word in enumerate(atoms.words) if word in DATE_WORDS]
    moments, taken = [], set[int]()
    for read, places in ((_numbered, atoms.starts), (_named, named)):
        for at in places:
            if at not in taken and (parsed := read(atoms, at, taken)):
                first, end, kind, readings = parsed
                taken.update(range(first, end))
                moments.append(Moment(*atoms.tokens(first, end), kind, readings))
    return sorted(moments, key=lambda moment: moment.start), taken


def _named(atoms: Atoms, at: int, taken: set[int]) -> _Parsed | None:
    word = atoms.words[at]
    if word in _RELATIVE:
        further = atoms.words[at - 2] == "day" and atoms.words[at - 1] in ("before", "after")
        return at - 2 * further, at + 1, RELATIVE, ((_RELATIVE[word] * (1 + further),),)
    if word in _NAMED_HOURS:
        return at, at + 1, CLOCK, ((_NAMED_HOURS[word] * _HOUR,),)
    if word in _MONTHS:
        return _with_month(atoms, at, taken)
    return (at, at + 1, WEEKDAY, ((_WEEKDAYS[word],),)) if _is_sure(atoms, at) else None


def _is_sure(atoms: Atoms, at: int) -> bool:
    """Whether the name of a month or a day is one even with no number beside it."""
    word = atoms.words[at]
    if word not in _DOUBTFUL:
        return len(word) > 4 or word == "july" or atoms.cased[at].istitle()
    return atoms.words[at - 1] in _BEFORE and not _is_verb(atoms, at, at + 1)


def _is_verb(atoms: Atoms, at: int, end: int) -> bool:
    """Whether a month's name is a verb here, as in "5 may attend" but not in "on 5 may."."""
    if atoms.words[at] not in _VERBS:
        return False
    if atoms.cased[at].islower():
        return atoms.words[end].isalpha() and atoms.words[end] not in ("at", "and", "last", "this")
    return end == at + 1 and atoms.words[end] in _AFTER_VERB and atoms.cased[end].istitle()


def _with_month(atoms: Atoms, at: int, taken: set[int]) -> _Parsed | None:
    words = atoms.words
    first, end = at, at + 1
    if words[end] == "." and len(words[at]) <= 4 and words[end + 1][:1].isdigit():  # Jan. 5
        end += 1
    day = None
    for start in range(max(0, at - 3), at):  # (the) 3rd (of) March
        before = start not in taken and _day(atoms, start)
        if before and words[before[1] : at] in ([], ["of"], ["/"], ["."] * (start == at - 2)):
            day, first = before[0], start
            break
    after = end not in taken and _day(atoms, end + (words[end] == "the"))
    dashed = day is not None and atoms.joined(end) and len(words[end]) == 2  # 3-Mar-20
    # In "injured 12 March 3" the day follows; in "3 March 12 people died" it came first.
    if after and not dashed and (day is None or not words[after[1]].isalpha()):
        (day, end), first = after, at
    year = None
    place = end + (words[end] in (",", "of", "/"))
    if place not in taken and re.fullmatch(r"1[0-9]{3}|20[0-9]{2}", words[place]):
        year, end = int(words[place]), place + 1
    elif dashed and words[end].isdecimal():
        year, end = _full_year(words[end]), end + 1
    if not (year or (not _is_verb(atoms, at, end) if day else _is_sure(atoms, at))):
        return None
    first -= bool(day) and first < at and words[first - 1] == "the"
    return first, end, DATE, ((year, _MONTHS[words[at]], day),)


def _day(atoms: Atoms, at: int) -> tuple[int, int] | None:
    number = numeral_at(atoms, at)
    if not number or number.value % 1 or not 1 <= number.value <= 31 or number.digits:
        return None
    plain = number.form == "" and atoms.words[at].isdecimal()
    return (int(number.value), number.end) if plain or number.form == "ordinal" else None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 69 else 1900)


def _numbered(atoms: Atoms, at: int, taken: set[int]) -> _Parsed | None:
    written = _IN_DIGITS.fullmatch(atoms.words[at])
    if not written:
        word = atoms.words[at]
        timed = ":" in word or not _CLOCK_WORDS.isdisjoint(atoms.words[at + 1 : at + 6])
        spoken = word.isalpha() and atoms.words[at - 1] in _AT
        return _clock(atoms, at, taken) if timed or spoken or word == "quarter" else None
    x, mark, y, z = written.groups()
    if len(x) == 4:
        orders = [(int(x), int(y), int(z))]
    elif len(z) == 4 or (len(z) == 2 and mark != "."):  # 1.2.10 is a version
        orders = [(_full_year(z), int(y), int(x)), (_full_year(z), int(x), int(y))]
    else:
        return None
    valid = tuple([date for date in orders if 1 <= date[1] <= 12 and 1 <= date[2] <= 31])
    return (at, at + 1, DATE, valid) if valid else None


def _clock(atoms: Atoms, at: int, taken: set[int]) -> _Parsed | None:
    read = _hour_and_seconds(atoms, at)
    if read is None:
        return None
    hour, seconds, end, sure = read
    words = atoms.words
    if words[end] == "o'clock":
        end, sure = end + 1, True
    half = None
    for size in (1, 3):
        offset = _HALVES.get(tuple(words[end : end + size]))
        timed = sure or words[end] != "in" or words[at - 1] in _BEFORE or words[at - 1] == "at"
        if offset is not None and timed and hour <= (24 if sure else 12):
            half, end = offset, end + size
            break
    if not (sure or half is not None) or hour > 24:
        return None
    first = at - (words[at] == "quarter" and words[at - 1] == "a" and at - 1 not in taken)
    if half is not None and hour <= 12:
        return first, end, CLOCK, ((((hour % 12 + half) * _HOUR + seconds) % (24 * _HOUR),),)
    readings = _hours(hour, seconds)
    return first, end, CLOCK, readings[:1] if words[at][0] == "0" else readings


def _hours(hour: int, seconds: int) -> tuple[Fields, ...]:
    hours = (hour, hour + 12) if 1 <= hour <= 12 else (hour,)
    return tuple([((h * _HOUR + seconds) % (24 * _HOUR),) for h in hours])


def _hour_and_seconds(atoms: Atoms, at: int) -> tuple[int, int, int, bool] | None:
    """Read an hour and seconds, where they end, and whether they are a time without "pm"."""
    words = atoms.words
    if written := _ON_A_CLOCK.fullmatch(words[at]):
        seconds = 60 * int(written[3]) + int(written[4] or 0)
        return int(written[1]), seconds, at + 1, written[2] == ":"
    number = numeral_at(atoms, at)
    if not number or number.form or number.digits or not 0 <= number.value < 60:
        return None
    value, end = number.value, number.end
    after_at = words[at - 1] in _AT
    link = end + (words[end] == "minutes")
    if words[link] == "past" or (words[link] == "to" and words[at] == "quarter"):
        hour = numeral_at(atoms, link + 1)
        if hour and not hour.form and hour.value in range(1, 13):
            seconds = round(value * (_HOUR if value < 1 else 60))
            return int(hour.value), seconds if words[link] == "past" else -seconds, hour.end, True
    if value % 1:
        return None
    if words[end] == "h" and atoms.joined(end + 1) and re.fullmatch("[0-5][0-9]", words[end + 1]):
        return int(value), 60 * int(words[end + 1]), end + 2, True  # 15h30
    minutes = words[at].isalpha() and words[end].isalpha() and numeral_at(atoms, end)
    if minutes and not minutes.form and value <= 12 and minutes.value in range(10, 60):
        return int(value), 60 * int(minutes.value), minutes.end, after_at  # seven thirty
    return int(value), 0, end, False
