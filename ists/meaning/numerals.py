"""The quantities in a sentence, however they are spelt: 1,500, fifteen hundred, 1.5k."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose

from ists.meaning.units import CURRENCY_SIGNS, UNITS, Unit

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRSTS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_CARDINALS = {word: n for n, word in enumerate(_ONES.split())}
_CARDINALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_ORDINALS = {word: n for n, word in enumerate(_FIRSTS.split(), start=1)}
_ORDINALS |= {word[:-1] + "ieth": 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_ORDINALS |= {"hundredth": 100, "thousandth": 1000}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
_SCALES |= {"billion": 1e9, "trillion": 1e12, "k": 1e3, "mn": 1e6, "mln": 1e6, "bn": 1e9}
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4}
_PARTS |= {word + s: n for word, n in _ORDINALS.items() if n > 2 for s in ("", "s")}
_OTHERS = {"half": 0.5, "quarter": 0.25, "once": 1, "twice": 2, "thrice": 3, "single": 1, "nil": 0}
_OTHERS |= {"double": 2, "triple": 3, "doubled": 2, "tripled": 3, "couple": 2, "pair": 2}
_OTHERS |= {"dozens": 24, "hundreds": 200, "thousands": 2e3, "millions": 2e6, "billions": 2e9}
_OTHERS |= {"noon": 12, "midday": 12, "fortnight": 1, "decade": 1, "century": 1}
_OTHERS |= {word[:-1] + "ies": 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_OTHERS |= {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9}
# These are often no count at all, as in "the one who" and "at first".
_LOOSE = frozenset({"one", "first", "second", "a", "an", *_OTHERS}) - {"twice", "half"}
_STARTS = frozenset({*_CARDINALS, *_ORDINALS, *_OTHERS, *(s for s in _SCALES if len(s) > 3)})

_DIGITS = re.compile(r"-?(?:[0-9]+(?:,[0-9]+)*(?:\.[0-9]+)?|\.[0-9]+)(?:e-?[0-9]{1,2})?")
_ATOM = re.compile(rf"[0-9]+:[0-9][0-9]|(?<![0-9a-z]){_DIGITS.pattern}|[0-9]+|[a-z]+|[/¼-¾⅐-⅞]")
_NUMERIC = re.compile(r"-?\.?[0-9¼-¾⅐-⅞]")
_SUFFIXES = frozenset({"st", "nd", "rd", "th", "o'clock", "times", "fold"})


@dataclass(slots=True)
class Quantity:
    """A number and its unit, at tokens `start` up to `end`."""

    start: int
    end: int
    values: tuple[float, ...]  # every reading: "5m" is 5 and 5,000,000
    unit: Unit | None
    loose: bool

    def equals(self, other: "Quantity") -> bool:
        mine, theirs = self.unit, other.unit
        if mine and theirs and mine.dimension != theirs.dimension:
            return False
        if mine and theirs and mine.dimension == "clock":
            return self.values[0] == other.values[0]
        if not (mine and theirs) and not set(self.values).isdisjoint(other.values):
            return True
        scale = (mine.size if mine else 1) / (theirs.size if theirs else 1)
        # People round when they convert miles to kilometres, months to days or a third to 33%.
        rounded = mine and theirs and mine.system != theirs.system
        return any(
            isclose(x * scale, y, rel_tol=0.02 if rounded or _recurs(x) or _recurs(y) else 1e-12)
            for x in self.values
            for y in other.values
        )


def numeral_atoms(word: str) -> tuple[str, ...]:
    """The parts of a token that starts a number ("30", "day"); nothing for any other token."""
    word = word.lstrip("$£€")
    if _NUMERIC.match(word) or word.partition("-")[0].removesuffix("fold") in _STARTS:
        return tuple(_ATOM.findall(word.replace("fold", "-fold")))
    return ()


def quantities(words: Sequence[str], atoms: Sequence[tuple[str, ...]]) -> list[Quantity]:
    """Every quantity, in order, given each token in lower case and its `numeral_atoms`."""
    parts: list[str] = []
    owners: list[int] = []
    starts: list[int] = []
    for position, own in enumerate(atoms):
        if own:
            starts += range(len(parts), len(parts) + len(own))
            parts += own
            owners += [position] * len(own)
        else:
            if words[position] in ("a", "an"):
                starts.append(len(parts))
            parts.append(words[position])
            owners.append(position)
    parts += [""] * 5
    found: list[Quantity] = []
    done = 0
    for start in starts:
        if start >= done and (parsed := _quantity(parts, start)):
            first, done, values, unit = parsed
            loose = parts[start] in _LOOSE and (done == start + 1 or parts[start] in ("a", "an"))
            _add(found, Quantity(owners[first], owners[done - 1] + 1, values, unit, loose), words)
    return found


def _add(found: list[Quantity], new: Quantity, words: Sequence[str]) -> None:
    last = found[-1] if found else None
    between = list(words[last.end : new.start]) if last else None
    if last and between == ["("] and last.values == new.values:  # thirty (30) days
        last.end = min(new.end + 1, len(words))
        if last.end < len(words) and not last.unit and (unit := UNITS.get(words[last.end])):
            last.unit, last.end = unit, last.end + 1
        return
    if last and last.unit and between in ([], ["and"]) and (rest := _remainder(last.unit, new)):
        last.values, last.end, last.loose = (last.values[0] + rest,), new.end, False
        return
    if last and between in (["in"], ["out", "of"]) and 0 < last.values[0] < new.values[0] <= 100:
        share = last.values[0] / new.values[0]
        last.values += (share,)
        new.values += (share,)
    found.append(new)


def _remainder(unit: Unit, new: Quantity) -> float:
    """What "and a half" or "and fifty cents" adds to the quantity before it, in that one's unit."""
    if new.unit is None:
        return 0.5 if new.values == (0.5,) and new.loose else 0.0
    share = new.values[0] * new.unit.size / unit.size
    smaller = new.unit.dimension == unit.dimension and new.unit.size < unit.size
    return share if smaller and 0 < share < 1 and unit.dimension != "clock" else 0.0


def _quantity(
    parts: list[str], start: int
) -> tuple[int, int, tuple[float, ...], Unit | None] | None:
    word = parts[start]
    if word in ("a", "an"):
        following = parts[start + 1]
        if not (following in _SCALES or following in _PARTS or following in UNITS):
            return None
        if following in _ORDINALS and parts[start + 2] != "of":  # a third man, or up by a third
            return start + 1, start + 2, (_ORDINALS[following], 1 / _ORDINALS[following]), None
        value, end = 1.0, start + 1
    elif number := _number(parts, start):
        value, end = number
    else:
        return None
    value, end = _time_of_day(parts, start, value, end) or _fraction(parts, value, end)
    while parts[end].removesuffix("s") in _SCALES:
        value, end = value * _SCALES[parts[end].removesuffix("s")], end + 1
    first = start
    unit = UNITS.get(word) if word in _OTHERS else None
    if parts[start - 1] in CURRENCY_SIGNS:
        first, unit = start - 1, UNITS[parts[start - 1]]
    elif parts[start - 1] in ("minus", "negative") and (start < 2 or not _number(parts, start - 2)):
        first, value = start - 1, -value
    values: tuple[float, ...] = (value,)
    if parts[end] in ("m", "b") and (unit or parts[end + 1] in UNITS):
        values, end = (value * (1e6 if parts[end] == "m" else 1e9),), end + 1
    elif parts[end] == "m":
        values += (value * 1e6,)
    elif parts[end] == "s" and value % 10 == 0:  # the 1990s
        values, end = (value, value % 100), end + 1
    elif parts[end] in _SUFFIXES:
        end += 1
    if unit is None:
        unit, end = _unit(parts, end)
    if unit and unit.dimension == "clock":
        if re.fullmatch(r"[0-9]{1,2}\.[0-5][0-9]", word):  # 5.30 p.m.
            value = int(word[:-3]) + int(word[-2:]) / 60
        values, unit = (value % 12 + unit.size, value), Unit("clock", 1)
    return first, end, values, unit


def _number(parts: list[str], start: int) -> tuple[float, int] | None:
    word = parts[start]
    if ":" in word and word[0].isdigit():
        hours, _, minutes = word.partition(":")
        return (int(hours) + int(minutes) / 60, start + 1) if minutes.isdecimal() else None
    if _DIGITS.fullmatch(word):
        if re.fullmatch(r"-?[0-9]+,[0-9]{1,2}", word):  # a decimal comma
            word = word.replace(",", ".")
        end = start + 1
        while len(parts[start]) <= 3 and parts[end] == "000":  # 10 000
            word, end = word + "000", end + 1
        return float(word.replace(",", "")), end
    if len(word) == 1 and _NUMERIC.match(word):
        return unicodedata.numeric(word), start + 1
    if word in _OTHERS:
        skips_article = word == "half" and parts[start + 1] in ("a", "an")
        counted = parts[start + 2] in UNITS or parts[start + 2] in _SCALES
        return _OTHERS[word], start + 1 + (skips_article and counted)
    return _spelt(parts, start) if word in _STARTS else None


def _spelt(parts: list[str], start: int) -> tuple[float, int]:
    if parts[start] in _ORDINALS:
        return _ORDINALS[parts[start]], start + 1
    group, end = _below_hundred(parts, start) or (1.0, start)
    if 13 <= group <= 20 and (year := _below_hundred(parts, end)) and year[0] >= 10:
        return group * 100 + year[0], year[1]
    if parts[end] == "point" and parts[end + 1] in _CARDINALS:
        digits, end = "", end + 1
        while parts[end] in _CARDINALS:
            digits, end = digits + str(_CARDINALS[parts[end]]), end + 1
        return group + float(f".{digits}"), end
    return _scaled(parts, group, end)


def _scaled(parts: list[str], group: float, end: int) -> tuple[float, int]:
    """Go on from a first group: (two) hundred and five thousand six hundred."""
    total = 0.0
    while parts[end] in _SCALES:
        scale, end = _SCALES[parts[end]], end + 1
        group = (group or 1) * scale
        if scale >= 1000:
            total, group = total + group, 0
        goes_on = parts[end] == "and" or (parts[end] == "," and parts[end + 2] in _SCALES)
        if rest := _below_hundred(parts, end + goes_on):
            group, end = group + rest[0], rest[1]
    return total + group, end


def _below_hundred(parts: list[str], start: int) -> tuple[float, int] | None:
    value = _CARDINALS.get(parts[start])
    if value is None:
        return None
    ones = _CARDINALS.get(parts[start + 1]) or _ORDINALS.get(parts[start + 1], 0)
    return (value + ones, start + 2) if value >= 20 and 0 < ones < 10 else (value, start + 1)


def _time_of_day(parts: list[str], start: int, value: float, end: int) -> tuple[float, int] | None:
    """Seven thirty, half past seven and a quarter to eight, in hours."""
    if parts[start] == "a":
        value, end = _OTHERS.get(parts[end], 0), end + 1
    if parts[end] == "past" or (parts[end] == "to" and value == 0.25):
        hour = _number(parts, end + 1)
        part = (value if value < 1 else value / 60) * (1 if parts[end] == "past" else -1)
        return (hour[0] + part, hour[1]) if hour and hour[0] <= 12 else None
    minutes = _below_hundred(parts, end)
    if minutes and parts[start - 1] in ("at", "by", "until") and value <= 12 and minutes[0] >= 10:
        return value + minutes[0] / 60, minutes[1]
    return None


def _fraction(parts: list[str], value: float, end: int) -> tuple[float, int]:
    following = parts[end]
    if following in _PARTS and value < _PARTS[following]:
        of_a_unit = parts[end + 1] == "of" and parts[end + 2] in ("a", "an")
        skipped = 2 if of_a_unit and (parts[end + 3] in UNITS or parts[end + 3] in _SCALES) else 0
        return value / _PARTS[following], end + 1 + skipped
    if following == "and" and parts[end + 1] == "a" and parts[end + 2] in _PARTS:
        return value + 1 / _PARTS[parts[end + 2]], end + 3
    if following == "/" and parts[end + 1].isdecimal() and parts[end + 2] != "/":
        below = float(parts[end + 1])
        return (value / below, end + 2) if 0 < value < below <= 100 else (value, end)
    if len(following) == 1 and not following.isascii() and _NUMERIC.match(following):
        return value + unicodedata.numeric(following), end + 1
    if following == "^" and parts[end + 1].isdecimal() and len(parts[end + 1]) < 3 and value == 10:
        return 10.0 ** int(parts[end + 1]), end + 2
    if following == "hundred" and value == 1:  # a hundred and five
        return _scaled(parts, value, end)
    return value, end


def _unit(parts: list[str], end: int) -> tuple[Unit | None, int]:
    if unit := UNITS.get(f"{parts[end]} {parts[end + 1]}"):
        return unit, end + 2
    unit = UNITS.get(parts[end])
    return unit, end + (unit is not None)


def _recurs(value: float) -> bool:
    """True of thirds and the like, which decimals can only round."""
    return 0 < value < 1 and abs(value * 1e6 - round(value * 1e6)) > 1e-3
